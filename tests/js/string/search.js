// `narrow` has only Latin-1 characters, but is a slice of UTF-16 storage.
const narrow = ("€" + "ab".repeat(30) + "c").slice(1);
for (const text of ["ab".repeat(30) + "c", narrow]) {
  same([text.indexOf("abc"), text.indexOf("b", 2), text.indexOf("€"), text.indexOf("", 99)], [58, 3, -1, 61]);
  same([text.lastIndexOf("ab"), text.lastIndexOf("ab", 5), text.lastIndexOf("b", -1)], [58, 4, -1]);
  same([text.lastIndexOf("", NaN), text.lastIndexOf("aa"), text.indexOf(narrow.slice(30))], [61, -1, 30]);
  same([text.includes("bc"), text.includes("ab", 59)], [true, false]);
  same([text.startsWith("ba", 1), text.startsWith("", 99), text.startsWith("cd", 60)], [true, true, false]);
  same([text.endsWith("bc"), text.endsWith("ab", 2), text.endsWith("ab", 1)], [true, true, false]);
}

// The needle's bytes occur astride units long before the needle does.
const astride = "\u0100".repeat(40);
eq((astride + "\x01\x01").indexOf("\x01\x01"), 40);
eq(("\x01\x01" + astride).lastIndexOf("\x01\x01"), 0);

throws(TypeError, () => "".includes(/a/), "First argument to String.prototype.includes must not be a regular expression");
eq("/a/".startsWith(Object.assign(/a/, { [Symbol.match]: false })), true);
