bench("map-strings", [8, 100000], (size) => {
  const keys = words(size);
  return () => {
    const counts = new Map();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.size;
  };
});

bench("map-churn", [8, 100000], (size) => () => {
  const cache = new Map();
  for (let key = 0; key < size; key++) cache.set(key * 7, key);
  for (let key = 0; key < size; key += 2) cache.delete(key * 7);
  return cache.size;
});

bench("map-iterate", [8, 100000], (size) => {
  const map = new Map(words(size).map((word, index) => [index, word]));
  return () => {
    let sum = 0;
    for (const [key, value] of map) sum += key + value.length;
    map.forEach((value) => (sum += value.length));
    return sum + [...map.keys()].length;
  };
});

bench("set-unique", [8, 100000], (size) => {
  const items = words(size);
  return () => [...new Set(items)].length;
});

bench("set-algebra", [8, 50000], (size) => {
  const [a, b] = [new Set(words(size, 1)), new Set(words(size, 2))];
  return () => a.union(b).size + a.intersection(b).size + a.difference(b).size;
});

bench("weak-map", [8, 50000], (size) => {
  const keys = Array.from({ length: size }, (_, id) => ({ id }));
  return () => {
    const map = new WeakMap();
    for (const key of keys) map.set(key, key.id);
    return keys.reduce((sum, key) => sum + map.get(key), 0);
  };
});
