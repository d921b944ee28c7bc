// The large inputs are too many for an engine to remember their text.
function formatting(scale, format) {
  return (size) => {
    const next = random(9), values = Array.from({ length: size }, () => next(1e9) / scale);
    return () => values.reduce((sum, value) => sum + format(value).length, 0);
  };
}

bench("number-integers", [8, 50000], formatting(1, (value) => `${value}`));
bench("number-doubles", [8, 50000], formatting(7000, (value) => String(value)));
bench("number-fixed", [8, 50000], formatting(7000, (value) => value.toFixed(2)));
bench("number-precision", [8, 50000], formatting(7000, (value) => value.toPrecision(6)));
bench("number-radix", [8, 50000], formatting(1, (value) => value.toString(16)));

bench("number-parse", [8, 50000], (size) => {
  const next = random(9), texts = Array.from({ length: size }, () => `${next(1e9) / 1000}`);
  return () => texts.reduce((sum, text) => sum + parseFloat(text) + Number(text) + parseInt(text, 10), 0);
});
