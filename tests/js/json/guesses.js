// A key is guessed from the one before, and an indent from the first member's. Wrong guesses change nothing.
const keys = ["", "a", "ab", "abc", "a\xff", "a\u0100", 'a"', "a\\", "7", "fifteen letters", "fifteen letters!"];
for (const first of keys) {
  for (const second of keys) {
    for (const wide of ["", "ū"]) {
      const value = [{ x: 1, [first]: wide }, { x: 2, [second]: 3 }];
      same(JSON.parse(JSON.stringify(value)), value);
    }
  }
}
same(JSON.parse('{\n    "a": 1,"b": 2,\n "c": 3,\n        "d": 4,\n    "e": 5}'), { a: 1, b: 2, c: 3, d: 4, e: 5 });
for (const text of ['{"x":1,"ab', '{"x":1,"', '{  "x":1,  ', '{  "x":1, ']) {
  JSON.parse('{"x":1,"ab":2}');
  throws(SyntaxError, () => JSON.parse(text));
}
