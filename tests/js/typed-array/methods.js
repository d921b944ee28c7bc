const ints = () => Int16Array.of(3, -1, 2, 10);
const has = (array, values) => same([...array], values);

has(ints().fill(7, 1, -1), [3, 7, 7, 10]);
has(ints().copyWithin(1, 0), [3, 3, -1, 2]);
has(ints().slice(-3, 3), [-1, 2]);
has(ints().subarray(1).subarray(1).reverse(), [10, 2]);
has(ints().with(-1, 0), [3, -1, 2, 0]);
has(ints().filter((x) => x > 2).map((x, i) => x + i), [3, 11]);
has(ints().entries(), [[0, 3], [1, -1], [2, 2], [3, 10]]);
same([ints().at(-1), ints().join(""), String(ints()), ints().findLastIndex((x) => x < 3)], [10, "3-1210", "3,-1,2,10", 2]);
same([ints().reduce((a, b) => a - b), ints().reduceRight((a, b) => a + b, "")], [-8, "102-13"]);

has(ints().sort(), [-1, 2, 3, 10]);
has(ints().toSorted((a, b) => b - a), [10, 3, 2, -1]);
has(BigInt64Array.of(1n, -5n).sort(), [-5n, 1n]);
for (const Floats of [Float32Array, Float64Array]) {
  const floats = Floats.of(NaN, 0, -0, Infinity, -2, -0.5);
  has(floats.toSorted(), [-2, -0.5, -0, 0, Infinity, NaN]);
  same([floats.includes(NaN), floats.indexOf(NaN), floats.indexOf(-0), floats.lastIndexOf(0)], [true, -1, 1, 2]);
}
same([-1, 65535, 2.5, "2", 2n].map((x) => ints().indexOf(x)), [1, -1, -1, -1, -1]);
eq(Float32Array.of(0.1).includes(0.1), false);

// `set` reads all of an overlapping source before it writes.
const bytes = Uint8Array.of(1, 2, 3, 4);
const halves = new Uint16Array(bytes.buffer);
halves.set(bytes.subarray(0, 2));
has(halves, [1, 2]);
bytes.set([9, "8"], 2);
has(bytes, [1, 0, 9, 8]);
throws(RangeError, () => bytes.set([1, 2], 3), "offset is out of bounds");
