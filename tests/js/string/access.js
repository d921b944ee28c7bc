// Positions are truncated and clamped, each method in its own way.
const s = "abcdef";
same([s.at(-1), s.at(6), s.at(-7), s.at("1.9"), s.at(-Infinity)], ["f", undefined, undefined, "b", undefined]);
same([s.charAt(), s.charAt(-0.5), s.charAt(-1), s.charAt(2 ** 32)], ["a", "a", "", ""]);
same([s.charCodeAt(1), s.charCodeAt(6), s.charCodeAt(NaN)], [98, NaN, 97]);
same([0, 1, 2, 3].map((i) => "😀\ud83d".codePointAt(i)), [0x1f600, 0xde00, 0xd83d, undefined]);
same([s.slice(-2), s.slice(4, 2), s.slice(1, -1), s.slice(-Infinity, 2 ** 40)], ["ef", "", "bcde", s]);
same([s.substring(4, 2), s.substring(-1, 2), s.substring(NaN), s.substring(2, null)], ["cd", "ab", s, "ab"]);
same([s.substr(-3, 2), s.substr(2), s.substr(2, -1), s.substr(9, 1)], ["de", "cdef", "", ""]);

const padded = "\ufeff\u2028 a b\u00a0\t";
same([padded.trim(), padded.trimStart(), padded.trimEnd()], ["a b", "a b\u00a0\t", "\ufeff\u2028 a b"]);
same(["  ".trim(), "\u180e".trim()], ["", "\u180e"]);
eq("".trimLeft, "".trimStart);

same([..."a😀\ud83d"], ["a", "😀", "\ud83d"]);
eq(String.prototype.slice.call(12345, 1, 3), "23");
throws(TypeError, () => "".slice.call(null), "String.prototype.slice called on null or undefined");
throws(TypeError, () => "".valueOf.call({}), "String.prototype.valueOf requires that 'this' be a String");
