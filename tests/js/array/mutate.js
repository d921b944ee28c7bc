const queue = [];
for (let i = 0; i < 40; i++) eq(i % 2 ? queue.push({ i }) : queue.unshift({ i }), i + 1);
eq(queue.shift().i, 38);
eq(queue.pop().i, 39);
same(queue.splice(2, 34).length, 34);
same(queue.map((item) => item.i), [36, 34, 35, 37]);

const letters = ["a", "b", "c", "d"];
same(letters.splice(1, 1, "x", "y"), ["b"]);
same(letters, ["a", "x", "y", "c", "d"]);
same(letters.copyWithin(1, 0, 3), ["a", "a", "x", "y", "d"]);
same(letters.fill(0, -2).reverse(), [0, 0, "x", "a", "a"]);
same(Array(3).fill({}).fill(1.5, 1), [{}, 1.5, 1.5]);
eq([].pop(), undefined);
eq([,].shift(), undefined);

const like = { length: 2, 1: "b" };
eq(Array.prototype.unshift.call(like, "z"), 3);
same(like, { length: 3, 0: "z", 2: "b" });
throws(TypeError, () => Array.prototype.push.call({ length: 2 ** 53 - 1 }, 0));
throws(RangeError, () => Array(2 ** 32 - 1).push(0));

for (const name of ["push", "pop", "shift", "unshift", "reverse", "sort", "fill", "splice"]) {
  throws(TypeError, () => Object.freeze([2, 1])[name]());
}
throws(TypeError, () => Object.seal([1]).pop());
throws(TypeError, () => Object.defineProperty([], "length", { writable: false }).push(1));

// An argument's conversion may change the array after its length was read.
const shrinking = (array, value) => ({ valueOf: () => ((array.length = 1), value) });
let array = [1, 2, 3];
same(array.fill(0, shrinking(array, 1)), [1, 0, 0]);
array = [1, 2, 3];
same(Object.keys(array.slice(shrinking(array, 0))), ["0"]);
array = [1, 2, 3];
eq(array.splice(shrinking(array, 0), 2).length, 2);
array = [1, 2, 3];
eq(array.includes(undefined, shrinking(array, 0)), true);
array = [1, 2, 3];
eq(array.indexOf(3, shrinking(array, 0)), -1);
