// A trace is the same whether its frames are real or inlined, and whether it is taken in optimized code or after an exit.
Error.stackTraceLimit = 20;
const frames = (error) => error.stack.split("\n    at ").slice(1, -2);
const titles = (error) => frames(error).map((line) => line.replace(/ \(.*/, ""));

class Base {
  constructor(act, x) { this.result = act(x); }
}
class Derived extends Base {
  static make(act, x) { return new Derived(act, x).result; }
}
const holder = { act: null, x: null, get value() { return Derived.make(this.act, this.x); } };
const forward = (...all) => read(...all);
function read(act, x) { return Object.assign(holder, { act, x }).value; }
function outer(act, x) { return [x].map(function each(it) { return forward.call(null, act, it); })[0]; }
function caught(act, x) {
  try { return outer(act, x); } catch (error) { return error; }
}

const above = ["new Base", "new Derived", "Derived.make", "get value", "read", "forward", "each", "Array.map", "outer"];
for (const act of [
  function makes() { return new Error("made"); },
  function raises(x) { if (x === null) throw new Error("thrown"); },
  function fails(x) { return x.missing; },
]) {
  const first = caught(act, null);
  same(titles(first), [act.name, ...above]);
  for (let i = 0; i < 200; i++) caught(act, holder);
  for (let i = 0; i < 30; i++) same(frames(caught(act, null)), frames(first));
}
