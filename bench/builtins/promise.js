bench("promise-then", [8, 50000], (size) => () => {
  let promise = Promise.resolve(0);
  for (let step = 0; step < size; step++) promise = promise.then((value) => value + 1);
  return promise;
});

bench("promise-all", [8, 50000], (size) => async () => {
  const promises = Array.from({ length: size }, (_, index) => new Promise((resolve) => resolve(index)));
  return (await Promise.all(promises)).length;
});

bench("await", [8, 50000], (size) => {
  const increment = async (value) => value + 1;
  return async () => {
    let value = 0;
    while (value < size) value = await increment(value);
    return value;
  };
});

bench("for-await", [8, 20000], (size) => {
  async function* count() {
    for (let value = 0; value < size; value++) yield value;
  }
  return async () => {
    let sum = 0;
    for await (const value of count()) sum += value;
    return sum;
  };
});
