// all, allSettled, any and race.
const slow = (value) => Promise.resolve().then().then(() => value);
const reasonOf = (promise) => promise.then(() => "fulfilled", (reason) => reason);
later(async () => {
  same(await Promise.all([slow(1), 2, { then: (resolve) => resolve(3) }, 4, 5]), [1, 2, 3, 4, 5]);
  same(await Promise.all([]), []);
  eq(await reasonOf(Promise.all([slow(1), Promise.reject(2)])), 2);
  eq((await reasonOf(Promise.all(1))).name, "TypeError");
  same(await Promise.allSettled([slow(1), Promise.reject(2)]),
    [{ status: "fulfilled", value: 1 }, { status: "rejected", reason: 2 }]);
  eq(await Promise.any([Promise.reject(1), slow(2)]), 2);
  const error = await reasonOf(Promise.any([Promise.reject(1), Promise.reject(2)]));
  same([String(error), error.errors], ["AggregateError: All promises were rejected", [1, 2]]);
  eq(await Promise.race([slow(1), 2]), 2);

  // With `resolve` out of the way a thenable gets the element functions themselves. Only its first call counts.
  class Direct extends Promise {
    static resolve = (value) => value;
  }
  const fickle = { then(resolve, reject) { resolve(1); reject(2); resolve(3); } };
  same((await Direct.allSettled([fickle, slow(4)])).map(({ value }) => value), [1, 4]);
});
