// Each method must treat a dense array, on its fast path, as it treats a proxy of one, on the specification's.
const positions = [undefined, -9, -1, 0, 2, 1.5];
const calls = [
  ["push"], ["push", 1, "b"], ["pop"], ["shift"], ["unshift"], ["unshift", 0.5, "b"], ["reverse"], ["toReversed"],
  ["splice"], ["splice", 1], ["splice", 1, 0, "x", "y"], ["splice", 1, 2], ["splice", 3, 1], ["splice", -1, 1, 7, 8, 9],
  ["toSpliced", 1, 1, "x", "y"], ["concat", [1, , 2], 3, {}], ["flat"], ["join", "-"], ["sort"], ["toSorted"],
  ["includes", undefined], ["includes", NaN], ["indexOf", NaN], ["indexOf", undefined], ["indexOf", -0],
  ["lastIndexOf", "a"], ["map", (x) => x], ["filter", (x, i) => i & 1], ["copyWithin", 1, 0], ["copyWithin", 0, 2, 4],
  ...positions.flatMap((at) => [["slice", at], ["slice", 1, at], ["fill", "f", at], ["lastIndexOf", 3, at]]),
];
const show = (value) => (Array.isArray(value) ? [value.length, Object.entries(value)] : value);
for (const make of [() => [], () => [3, 0, 2, 3, 1], () => ["a", , NaN, undefined, [1], ,]]) {
  for (const [name, ...rest] of calls) {
    const fast = make(), slow = make();
    same([name, show(fast[name](...rest)), show(fast)], [name, show(new Proxy(slow, {})[name](...rest)), show(slow)]);
  }
}
