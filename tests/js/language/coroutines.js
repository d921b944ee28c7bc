function* sums(a) {
  var unset;
  const list = [a, yield 1, Math.max(yield 2, yield 3)];
  return [list, unset];
}
const sum = sums("a");
same([sum.next(), sum.next("b"), sum.next(5), sum.next(4)].map((it) => it.value), [1, 2, 3, [["a", "b", 5], undefined]]);
throws(TypeError, () => (function* ({ a }) {})());

const log = [];
function* inner() {
  try {
    log.push(yield "inner");
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    log.push("finally");
  }
  return "result";
}
function* outer() {
  for (let i = 0; i < 2; i++) log.push([yield* inner(), (() => i)()].join());
}
const delegating = outer();
same([delegating.next(), delegating.next("sent"), delegating.throw("e"), delegating.return("r")], [
  { value: "inner", done: false }, { value: "inner", done: false }, { value: "caught e", done: false }, { value: "r", done: true },
]);
same(log.splice(0), ["sent", "finally", "result,0", "finally"]);

// `return()` closes an iterator that a pattern has open.
const pattern = (function* () { const [a, b = yield] = (function* () { try { yield; yield; } finally { log.push("closed"); } })(); })();
pattern.next();
same(pattern.return(1), { value: 1, done: true });
same(log.splice(0), ["closed"]);

later(async () => {
  eq((await 1) + (await Promise.resolve(2)), 3);
  eq(await (async ({ a }) => a)().catch((error) => error.name), "TypeError");
  eq(await (async () => { try { await Promise.reject(1); } catch (e) { return e + 1; } finally { await 0; } })(), 2);

  async function* numbers() {
    try {
      yield Promise.resolve(1);
      yield* [2, Promise.resolve(3)];
      yield 4;
    } finally {
      log.push(await "closed");
    }
  }
  const seen = [];
  for await (const number of numbers()) if (seen.push(number) === 3) break;
  same(seen, [1, 2, 3]);
  eq(await (async () => { for await (const number of numbers()) return number; })(), 1);
  eq(await (async () => { for await (const _ of numbers()) throw "body"; })().catch((error) => error), "body");
  const nested = (async function* () { yield* numbers(); })();
  await nested.next();
  same(await nested.return(Promise.resolve("r")), { value: "r", done: true });
  eq(log.length, 4);
});
