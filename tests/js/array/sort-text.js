// The default order must agree with a comparator that spells it out, and be as stable.
const byText = (a, b) => (`${a}` < `${b}` ? -1 : +(`${a}` > `${b}`));
let seed = 1;
const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
for (const pieces of [["a", "b", "\0", "\xff", "", "0123456789"], ["a", "\u0100", "\0", "\uffff", "abcde"]]) {
  const items = Array.from({ length: 150 }, () => pick(pieces) + pick(pieces) + pick(pieces) + pick(pieces));
  same(items.toSorted(), items.toSorted(byText));
}
same([10, "9", 9, -0, 1e21, "10", 0, 0.5].sort(), [-0, 0, 0.5, 10, "10", 1e21, "9", 9]);
same([2, { toString: () => "1" }, null].sort().map(String), ["1", "2", "null"]);
