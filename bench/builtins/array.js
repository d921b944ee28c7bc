function numbers(count) {
  const next = random(5);
  return Array.from({ length: count }, () => next(1000000));
}

bench("array-callbacks", [8, 100000], (size) => {
  const items = numbers(size);
  return () => items.map((item) => item + 1).filter((item) => item % 3).reduce((sum, item) => sum + item, 0);
});

bench("array-copy", [8, 100000], (size) => {
  const items = words(size);
  return () => [...items.slice(1).concat(items), "end"].reverse().length;
});

bench("array-search", [8, 100000], (size) => {
  const items = numbers(size), names = words(size);
  return () => items.indexOf(items.at(-1)) + items.includes(-1) + names.indexOf("missing");
});

bench("array-join", [8, 100000], (size) => {
  const items = numbers(size), names = words(size);
  return () => items.join().length + names.join(" ").length;
});

bench("array-splice", [8, 2000], (size) => {
  const items = numbers(size);
  return () => {
    const list = [];
    for (const item of items) list.splice(list.length >> 1, 0, item);
    while (list.length > 2) list.push(list.shift() ^ list.shift());
    return list[0];
  };
});

bench("array-from-flat", [8, 20000], (size) => {
  const rows = numbers(size).map((item) => [item, item + 1]);
  return () => rows.flat().length + Array.from({ length: size }, (_, index) => index).length + new Array(size).fill(0).length;
});

bench("sort-numbers", [10, 50000], (size) => {
  const items = numbers(size);
  return () => items.slice().sort((a, b) => a - b)[size >> 1];
});

bench("sort-strings", [10, 50000], (size) => {
  const names = words(size);
  return () => names.slice().sort()[size >> 1].length;
});

bench("sort-objects", [10, 20000], (size) => {
  const rows = records(size);
  return () => rows.toSorted((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))[size >> 1].id;
});

bench("sort-typed", [10, 100000], (size) => {
  const items = Float64Array.from(numbers(size));
  return () => items.slice().sort()[size >> 1];
});
