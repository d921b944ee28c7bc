// Digits are read sixteen at a time, so every length around that counts, in text of both widths.
for (let whole = 1; whole < 36; whole++) {
  for (const decimals of [0, 1, 7, 8, 9, 15, 16, 17, 33]) {
    const run = (count) => "9182736450".repeat(4).slice(0, count);
    const text = run(whole) + (decimals > 0 ? `.${run(decimals)}` : "");
    eq(JSON.parse(text), Number(text));
    same(JSON.parse(`[-${text},"ū",${text}e-3]`), [-Number(text), "ū", Number(`${text}e-3`)]);
  }
}
for (const text of ["1/", "1:", "1.:", "1\u0131"]) throws(SyntaxError, () => JSON.parse(text));
