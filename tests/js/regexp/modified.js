// The fast paths give way as soon as a script could tell, even in the middle of a call.
const prototype = RegExp.prototype;
function withProperty(key, descriptor, run) {
  const original = Object.getOwnPropertyDescriptor(prototype, key);
  eq("aa".replace(/a/g, "b"), "bb");
  Object.defineProperty(prototype, key, descriptor);
  run();
  Object.defineProperty(prototype, key, original);
  eq("aa".replace(/a/g, "b"), "bb");
}

withProperty("exec", { value: () => null }, () => {
  same([/a/.test("a"), "a".match(/a/g), "a".search(/a/), "a".replace(/a/, "b")], [false, null, -1, "a"]);
  same(["bab".split(/a/), [..."a".matchAll(/a/g)]], [["bab"], []]);
});
withProperty("global", { get: () => false }, () => same(["aa".replace(/a/g, "b"), /a/g.flags], ["ba", ""]));
withProperty(Symbol.split, { value: () => 1 }, () => eq("a".split(/a/), 1));
withProperty("constructor", { value: { [Symbol.species]: function () { return /b/y; } } }, () => {
  same("abc".split(/a/), ["a", "c"]);
});

const late = /a/;
eq("a".replace(late, { toString: () => ((late.exec = () => null), "b") }), "a");

// A script's `exec` may report matches that overlap, go backward or run past the end.
const results = [{ index: 2, 0: "cd" }, { index: 0, 0: "a" }, { index: 5, 0: "long" }, null];
eq("abcdef".replace(Object.assign(/./g, { exec: () => results.shift() }), "[$&$']"), "ab[cdef]e[long]");
throws(TypeError, () => Object.assign(/a/, { exec: () => 1 }).test("a"));
