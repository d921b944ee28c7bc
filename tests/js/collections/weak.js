const keys = Array.from({ length: 40 }, (_, index) => (index % 2 ? {} : Symbol()));
const map = new WeakMap(keys.map((key, index) => [key, { index }])), set = new WeakSet(keys);
for (let i = 0; i < 100; i++) map.set({}, keys[0]);
keys.forEach((key, index) => same([map.get(key).index, set.has(key)], [index, true]));
same([map.delete(keys[0]), map.delete(keys[0]), set.delete(keys[0]), set.has(keys[0])], [true, false, true, false]);
same([map.get(1), map.has("a"), set.delete(null)], [undefined, false, false]);
eq(map.getOrInsert(keys[0], 1), map.getOrInsertComputed(keys[0], () => 2));
for (const key of [1, "a", null, Symbol.for("registered")]) {
  throws(TypeError, () => map.set(key, 1));
  throws(TypeError, () => set.add(key));
}
throws(TypeError, () => map.has.call(new Map(), {}));
