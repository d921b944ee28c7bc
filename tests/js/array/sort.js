same([100, 9, -1, 0.5, "a", null, true].sort(), [-1, 0.5, 100, 9, "a", null, true]);
same(Object.entries(["b", undefined, , "a"].sort()), [["0", "a"], ["1", "b"], ["2", undefined]]);
same(["b", , "a"].toSorted(), ["a", "b", undefined]);
same(["€", "é", "z"].sort(), ["z", "é", "€"]);
same([3, 1, 2].sort(() => NaN), [3, 1, 2]);
same([3, 1, 2].sort((a, b) => (a < b ? "-1" : 0)), [1, 2, 3]);
same(Array.prototype.sort.call({ length: 3, 0: "b", 2: "a" }), { length: 3, 0: "a", 1: "b" });
throws(TypeError, () => [].sort(null));
throws(TypeError, () => [1, 2].sort(() => 1n));

let seed = 7;
for (const length of [2, 32, 33, 150]) {
  const rows = Array.from({ length }, (_, at) => ({ at, rank: (seed = (seed * 48271) % 2147483647) % 5 }));
  rows.sort((a, b) => a.rank - b.rank).reduce((a, b) => (eq(a.rank < b.rank || (a.rank === b.rank && a.at < b.at), true), b));
}

// A comparator that throws, or that changes the array, does not lose elements.
const numbers = [3, 1, 2];
throws(SyntaxError, () => numbers.sort(() => { throw new SyntaxError(); }));
same(numbers, [3, 1, 2]);
same(numbers.sort((a, b) => ((numbers.length = 0), a - b)), [1, 2, 3]);
