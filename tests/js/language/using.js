// `using`, `await using` and the disposable stacks.
const log = [];
const resource = (name, error) => ({ [Symbol.dispose]() { log.push(name); if (error) throw error; } });
const slow = (name) => ({ async [Symbol.asyncDispose]() { await 0; log.push(name); } });
const caught = (body) => { try { body(); } catch (error) { return error; } };

function leave(how) {
  for (using _each of [resource("each")]) {
    using _a = resource("a"), _none = null;
    if (how === "early") continue;
    using _b = resource("b");
    if (how === "return") return log.push("value");
    if (how === "break") break;
  }
}
for (let i = 0; i < 30; i++) {
  ["early", "return", "break"].forEach(leave);
  eq(log.splice(0).join(" "), "a each value b a each b a each");
}
for (using _once = resource("loop"); log.length < 2; ) log.push("turn");
same(log.splice(0), ["turn", "turn", "loop"]);
eq(eval("{ 1; using _x = resource('x'); }"), 1);

const suspended = (function* () { using _held = resource("held"); yield; })();
suspended.next();
same([suspended.return(5), log.splice(0)], [{ value: 5, done: true }, ["x", "held"]]);

// Each later error wraps the earlier ones.
const error = caught(() => { using _a = resource("a", 3), _b = resource("b", 2); throw 1; });
same([error instanceof SuppressedError, error.error, error.suppressed.error, error.suppressed.suppressed], [true, 3, 2, 1]);
eq(caught(() => { using _c = resource("c", 4); return 1; }), 4);
throws(TypeError, () => { using _d = resource("d"), _bad = {}; }, "#<Object> has no [Symbol.dispose] method");
same(log.splice(0), ["b", "a", "c", "d"]);

const stack = new DisposableStack();
stack.use(resource("used", 2));
stack.adopt("adopted", (name) => log.push(name));
stack.defer(() => { throw 1; });
const moved = stack.move();
throws(ReferenceError, () => stack.use(null));
same([caught(() => { using _all = moved; }).suppressed, moved.disposed, log.splice(0)], [1, true, ["adopted", "used"]]);

later(async () => {
  {
    await using _a = slow("a"), _b = resource("b");
    await using all = new AsyncDisposableStack();
    all.use(slow("used"));
  }
  same(log.splice(0), ["used", "b", "a"]);

  // However many nullish resources there are, they await once.
  const finished = (async () => { { await using _a = null, _b = undefined; } log.push("after"); })();
  Promise.resolve().then(() => log.push("tick 1")).then(() => log.push("tick 2"));
  await finished;
  same(log.slice(0, 2), ["after", "tick 1"]);
});
