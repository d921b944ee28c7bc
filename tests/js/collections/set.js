const set = (text) => new Set(text), text = (set) => [...set].join("");
eq(text(set("abca").add("d")), "abcd");
eq([...new Set([-0])][0], 0);
eq(Set.prototype.keys, Set.prototype.values);

// Each method takes one way when the receiver is the smaller set, and another when it is the larger.
const methods = ["union", "intersection", "difference", "symmetricDifference"];
same(methods.map((name) => text(set("abc")[name](set("dcbe")))), ["abcde", "bc", "a", "ade"]);
same(methods.map((name) => text(set("abcd")[name](set("ecb")))), ["abcde", "cb", "ad", "ade"]);
const tests = ["isSubsetOf", "isSupersetOf", "isDisjointFrom"];
same(tests.map((name) => set("ab")[name](set("abc"))), [true, false, false]);
same(tests.map((name) => set("abc")[name](set("ca"))), [false, true, false]);
same(tests.map((name) => set("abc")[name](new Map([["x", "a"]]))), [false, false, true]);

let closed = 0;
const endless = { size: 0, has() {}, keys: () => ({ next: () => ({ value: "x" }), return: () => ({ closed: closed++ }) }) };
same([set("a").isSupersetOf(endless), set("x").isDisjointFrom(endless), closed], [false, false, 2]);
throws(TypeError, () => set("a").union(["b"]));
throws(RangeError, () => set("a").union({ ...endless, size: -1 }));
