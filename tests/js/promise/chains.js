// The constructor, then, catch and finally, and the order of jobs.
throws(TypeError, () => new Promise(1), "Promise resolver 1 is not a function");
const fail = (reason) => { throw reason; };
const outcome = (promise) => promise.then((value) => ["value", value], (reason) => ["reason", reason]);
later(async () => {
  same(await outcome(new Promise(() => fail(1))), ["reason", 1]);
  same(await outcome(new Promise((resolve) => fail(resolve(1)))), ["value", 1]);
  same(await outcome(Promise.reject(1).then(fail).catch((n) => n + 1)), ["value", 2]);
  same(await outcome(Promise.resolve(1).finally(() => 2)), ["value", 1]);
  same(await outcome(Promise.reject(1).finally(() => 2)), ["reason", 1]);
  same(await outcome(Promise.resolve(1).finally(() => Promise.reject(2))), ["reason", 2]);
  same(await outcome(Promise.try((a, b) => a + b, 1, 2)), ["value", 3]);
  same(await outcome(Promise.try(fail, 1)), ["reason", 1]);

  const { promise, resolve } = Promise.withResolvers();
  resolve(promise);
  eq((await outcome(promise))[1].name, "TypeError");

  class Sub extends Promise {}
  const sub = Sub.resolve(1);
  same([Sub.resolve(sub) === sub, Promise.resolve(sub) === sub, sub.then() instanceof Sub], [true, false, true]);
  eq(await sub.then((n) => n + 1), 2);

  // Adopting a promise takes two jobs more than a plain value does.
  const log = [];
  const note = (text) => () => log.push(text);
  new Promise((resolve) => resolve(Promise.resolve())).then(note("adopted"));
  await Promise.resolve().then(note(1)).then(note(2)).then(note(3));
  same(log, [1, 2, "adopted", 3]);
});
