const { parse } = JSON;
same(parse(' [0, -0, 12, -1.5e3, 1E-2, 123456789012345678, 1e999, true, false, null, "", [], {}]\r\n\t'),
  [0, -0, 12, -1500, 0.01, 123456789012345680, Infinity, true, false, null, "", [], {}]);
eq(parse(String.raw`"a\"\\\/\b\f\n\r\t\u00e9\ud800z"`), 'a"\\/\b\f\n\r\té\ud800z');
same(parse('{"€": "a string that is longer than one block €", "\\u20ac2": 1}'), { "€": "a string that is longer than one block €", "€2": 1 });

// Objects with the keys of an earlier one, and objects that only seem to have them.
same(parse('[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7,"a":8},{"a":7,"a":9},{"1":0,"a":1},{"axa":1},{"aya":2}]').map(Object.entries),
  [[["a", 1], ["b", 2]], [["a", 3], ["b", 4]], [["b", 5], ["a", 6]], [["a", 8]], [["a", 9]], [["1", 0], ["a", 1]], [["axa", 1]], [["aya", 2]]]);
same(Object.keys(parse('{"__proto__": null, "": 1}')), ["__proto__", ""]);
eq(parse(`{${Array.from({ length: 150 }, (_, i) => `"k${i}":${i}`)}}`).k149, 149);

const at = (problem, position) => `${problem} at position ${position} (line 1 column ${position + 1})`;
for (const [source, message] of [
  ["", "Unexpected end of JSON input"],
  ["[1,", "Unexpected end of JSON input"],
  ["tru", "Unexpected end of JSON input"],
  [undefined, '"undefined" is not valid JSON'],
  ["[1,]", `Unexpected token ']', "[1,]" is not valid JSON`],
  [`["${"a".repeat(30)}", x, "${"b".repeat(30)}"]`, `Unexpected token 'x', ..."aaaaaaa", x, "bbbbbb"... is not valid JSON`],
  ["[1 2]", at("Expected ',' or ']' after array element in JSON", 3)],
  ["{a:1}", at("Expected property name or '}' in JSON", 1)],
  ['{"a":1,}', at("Expected double-quoted property name in JSON", 7)],
  ['{"a" 1}', at("Expected ':' after property name in JSON", 5)],
  ['{"a":1', at("Expected ',' or '}' after property value in JSON", 6)],
  ["01", at("Unexpected number in JSON", 1)],
  ["-", at("No number after minus sign in JSON", 1)],
  ["1.e", at("Unterminated fractional number in JSON", 2)],
  ["1e+", at("Exponent part is missing a number in JSON", 3)],
  ['"a', at("Unterminated string in JSON", 2)],
  ['"\t"', at("Bad control character in string literal in JSON", 1)],
  ['"\\x"', at("Bad escaped character in JSON", 2)],
  ['"\\u12"', at("Bad Unicode escape in JSON", 5)],
  ["1\r\n \0", "Unexpected non-whitespace character after JSON at position 4 (line 2 column 2)"],
]) throws(SyntaxError, () => parse(source), message);

const visits = [];
same(parse('{"a": [1.0, "x"], "b": 2, "c": 3}', function (key, value, { source }) {
  visits.push([key, source]);
  if (key === "b") this.c = 4;
  return key === "b" ? undefined : value;
}), { a: [1, "x"], c: 4 });
same(visits, [["0", "1.0"], ["1", '"x"'], ["a", undefined], ["b", "2"], ["c", undefined], ["", undefined]]);
