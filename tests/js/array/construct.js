same(Array(), []);
same(Array(1, "b"), [1, "b"]);
same(new Array("3"), ["3"]);
eq(Array(3).length, 3);
eq(0 in Array(3), false);
eq(new Array(2 ** 32 - 1).length, 2 ** 32 - 1);
for (const length of [-1, 1.5, NaN, 2 ** 32]) throws(RangeError, () => Array(length), "Invalid array length");

eq(Array.isArray([]), true);
eq(Array.isArray(new Proxy([], {})), true);
eq(Array.isArray({ length: 0 }), false);
eq(Array.isArray(Array.prototype), true);

same(Array.of(3), [3]);
same(Array.from([1, , 3]), [1, undefined, 3]);
same(Array.from("a😀"), ["a", "😀"]);
same(Array.from(new Set([1, 2]), function (x, i) { return x * this.k + i; }, { k: 10 }), [10, 21]);
same(Array.from({ length: 2, 0: "a" }, (x, i) => x ?? i), ["a", 1]);
same(Array.from(5), []);
throws(TypeError, () => Array.from(null));
throws(TypeError, () => Array.from([], null));

let closed = 0;
const endless = { [Symbol.iterator]: () => ({ next: () => ({}), return: () => closed++ }) };
throws(SyntaxError, () => Array.from(endless, () => { throw new SyntaxError(); }));
eq(closed, 1);

class List extends Array {}
for (const list of [new List(1, 2), List.of(1, 2), List.from([1, 2]), List.from({ length: 2, 0: 1, 1: 2 })]) {
  eq(list instanceof List, true);
  eq(list.push(3), 3);
  eq(list.join(), "1,2,3");
}

later(async () => {
  async function* twice() { yield 1; yield 2; }
  same(await Array.fromAsync(twice(), async (x, i) => x * 10 + i), [10, 21]);
  same(await Array.fromAsync([Promise.resolve(1), 2]), [1, 2]);
  same(await Array.fromAsync({ length: 1, 0: Promise.resolve("a") }), ["a"]);
  eq((await List.fromAsync([])) instanceof List, true);
  eq(await Array.fromAsync(null).catch((error) => error instanceof TypeError), true);
});
