// Everyday patterns keep a choice for each repetition. None may run out of room, or say "no match" instead.
const N = 300000;
eq(/'(?:\\.|[^'\\])*'/.exec(`x'${"a\\'".repeat(N)}'`)[0].length, 3 * N + 2);
eq(`<!--${"a\n".repeat(N)}-->end`.replace(/<!--(?:.|\n)*?-->/, ""), "end");
const groups = /^(?:[\da-f]{2})*(?:;\u20ac)?$/u;
same([groups.test("0f".repeat(N) + ";\u20ac"), groups.test("0f".repeat(N) + "f")], [true, false]);

let deep = [1].values();
for (let i = 0; i < N; i++) deep = deep.map((n) => n);
throws(RangeError, () => deep.next());
