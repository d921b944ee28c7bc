// Text is read sixteen units at a time, so each special unit is tried at each place around that boundary.
for (const special of ['"', "\\", "\n", "\xff", "\u0122", "\ud800", "\ud83d\ude00"]) {
  for (const length of [0, 1, 14, 15, 16, 17, 23, 24, 32]) {
    const text = "k".repeat(length) + special, value = { [text]: text, [`${special}${text}k`]: [text.slice(0, length)] };
    same(JSON.parse(JSON.stringify(value, null, length % 5)), value);
  }
}
same(Object.keys(JSON.parse('{"\xff":1,"\u0100":2,"\u0101":3}')), ["\xff", "\u0100", "\u0101"]);
eq(JSON.stringify("a\udc00\ud83d\ude00\ud83d"), '"a\\udc00\ud83d\ude00\\ud83d"');
same(JSON.parse(`${" ".repeat(40)}[-0,0.1,123456789012345,1234567890123456789,0.000000000000123,1E2]`), [-0, 0.1, 123456789012345, 1234567890123456800, 1.23e-13, 100]);
for (const text of ["[1,]", '{"a"', '{"a":1,}', '"abc', "1.", "-", "01", "[1 2]", '{"a\0":1}']) throws(SyntaxError, () => JSON.parse(text));
