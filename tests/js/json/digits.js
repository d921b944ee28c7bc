// Digits are read four at a time and up to 19 fit a word, so every length counts, in text of both widths.
for (let whole = 1; whole < 36; whole++) {
  for (const decimals of [0, 1, 7, 8, 9, 15, 16, 17, 33]) {
    const run = (count) => "9182736450".repeat(4).slice(0, count);
    const text = run(whole) + (decimals > 0 ? `.${run(decimals)}` : "");
    eq(JSON.parse(text), Number(text));
    same(JSON.parse(`[-${text},"ū",${text}e-3]`), [-Number(text), "ū", Number(`${text}e-3`)]);
  }
}
for (const text of ["-0", "-0.0", "0.0000000000000000", "-999999999", "0.000000000000000001"]) eq(JSON.parse(text), Number(text));
for (const text of ["1/", "1:", "1.:", "1\u0131"]) throws(SyntaxError, () => JSON.parse(text));
