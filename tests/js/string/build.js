same([String(), String(undefined), String(Symbol("s")), String(Symbol())], ["", "undefined", "Symbol(s)", "Symbol()"]);
throws(TypeError, () => new String(Symbol()));
same(Object.keys(new (class extends String {})("ab")), ["0", "1"]);

same([String.fromCharCode(), String.fromCharCode(0x10041), String.fromCharCode(97, "8364")], ["", "A", "a€"]);
eq(String.fromCodePoint(97, 0x1f600, 0xd800), "a😀\ud800");
for (const bad of [-1, 1.5, NaN, 0x110000]) {
  throws(RangeError, () => String.fromCodePoint(bad), `Invalid code point ${bad}`);
}
eq(String.raw`a\n${1}b${2}`, "a\\n1b2");
eq(String.raw({ raw: "xyz" }, 1), "x1yz");
eq("a".concat(1, null, ["b"]), "a1nullb");

same(["ab".repeat(0), "ab".repeat(2.9), "".repeat(2 ** 40)], ["", "abab", ""]);
eq("a€".repeat(37), Array(38).join("a€"));
throws(RangeError, () => "".repeat(-1), "Invalid count value: -1");
throws(RangeError, () => "ab".repeat(2 ** 30), "Invalid string length");
same(["a".padStart(6, "xy"), "a".padEnd(3), "a".padEnd(2 ** 40, ""), "abc".padEnd(2)], ["xyxyxa", "a  ", "a", "abc"]);
throws(RangeError, () => "a".padEnd(2 ** 40), "Invalid string length");

eq("x".bold(), "<b>x</b>");
eq("x".link('a"$&'), '<a href="a&quot;$&">x</a>');
