bench("json-parse", [2, 10000], (size) => {
  const text = JSON.stringify(records(size));
  return () => JSON.parse(text).at(-1).about.length;
});

bench("json-parse-indented", [2, 10000], (size) => {
  const text = JSON.stringify(records(size), null, 2).replaceAll("qui", "qū");
  return () => JSON.parse(text).at(-1).about.length;
});

bench("json-parse-numbers", [10, 100000], (size) => {
  const next = random(3), text = JSON.stringify(Array.from({ length: size }, () => [next(1e9) / 1e7, -next(1e9) / 7, next(5000)]));
  return () => JSON.parse(text).at(-1)[1];
});

bench("json-stringify", [2, 10000], (size) => {
  const data = records(size);
  return () => JSON.stringify(data).length;
});

bench("json-stringify-indented", [2, 10000], (size) => {
  const data = records(size);
  return () => JSON.stringify(data, null, 2).length;
});
