const match = /(?<y>\d+)-(?<m>\d+)(x)?/d.exec("on 2024-05");
same([...match], ["2024-05", "2024", "05", undefined]);
same(Object.keys(match), ["0", "1", "2", "3", "index", "input", "groups", "indices"]);
same([match.index, match.input, { ...match.groups }], [3, "on 2024-05", { y: "2024", m: "05" }]);
eq(Object.getPrototypeOf(match.groups), null);
same([...match.indices], [[3, 10], [3, 7], [8, 10], undefined]);
eq(match.indices.groups.m, match.indices[2]);
eq(/(?<n>a)|(?<n>b)/.exec("b").groups.n, "b");
eq(new RegExp("(.)".repeat(20)).exec("abcdefghijklmnopqrst")[20], "t");

const steps = (regexp, text) => [1, 2, 3].map(() => `${regexp.test(text)} ${regexp.lastIndex}`);
same(steps(/a/g, "aba"), ["true 1", "true 3", "false 0"]);
same(steps(/a/y, "aba"), ["true 1", "false 0", "true 1"]);
same(steps(Object.assign(/a/, { lastIndex: 9 }), "a"), ["true 9", "true 9", "true 9"]);
same(steps(Object.assign(/a/g, { lastIndex: 2 ** 32, extra: 1 }), "a"), ["false 0", "true 1", "false 0"]);
eq(Object.freeze(/a/).test("a"), true);
throws(TypeError, () => Object.freeze(/a/g).test("a"));

// Each evaluation of a literal is a new object, which `compile` changes alone.
const literal = () => /a/g;
const changed = literal();
changed.lastIndex = { valueOf: () => (changed.compile("b"), 0) };
same([changed.test("b"), literal().source, literal().lastIndex], [true, "a", 0]);
