// The format of `stack`, and the call sites of `Error.prepareStackTrace`.
const titles = (error, count) => error.stack.split("\n    at ").slice(1, count + 1).map((line) => line.replace(/ \(.*/, ""));
const caught = (body) => { try { body(); } catch (error) { return error; } };
const fail = () => { throw new Error("x"); };

function Old() { this.run(); }
Old.prototype.run = function () { aliased.alias(); };
const aliased = { alias: function real() { [0].forEach(function each() { fail(); }); } };
class Modern {
  static make() { return new Modern().value; }
  get value() { return new Old(); }
}
for (let i = 0; i < 30; i++) {
  const expected = ["fail", "each", "Array.forEach", "Object.real [as alias]", "Old.run", "new Old", "get value", "Modern.make"];
  same(titles(caught(() => Modern.make()), 8), expected);
}
same(titles(caught(() => [2, 1].sort(fail)), 2), ["fail", "Array.sort"]);
const evaluated = caught(function maker() { eval("\n  null.x"); }).stack.split("\n")[1];
eq(/^ {4}at eval \(eval at maker \(.*stack\.js:\d+:\d+\), <anonymous>:2:8\)$/.test(evaluated), true);

// Columns count UTF-16 code units, on lines of any length.
eq(caught(() => eval(`"${"é😀".repeat(500)}"; null.x`)).stack.includes("<anonymous>:1:1510)"), true);

// It is formatted once, when it is first read, and heirs and frozen errors have it too.
const renamed = Object.freeze(Object.assign(new Error("a"), { name: "Renamed" }));
eq(Object.create(renamed).stack.split("\n")[0], "Renamed: a");
same([Reflect.ownKeys(renamed), { ...renamed }], [["stack", "message", "name"], { name: "Renamed" }]);
throws(TypeError, () => Error.captureStackTrace(renamed));
Error.stackTraceLimit = "none";
eq(new Error().stack, undefined);
Error.stackTraceLimit = 10;

const early = new Error();
Error.prepareStackTrace = (error, sites) => ({ error, sites, nested: new Error("inner").stack });
same([early.stack.error === early, early.stack === early.stack, typeof early.stack.nested], [true, true, "string"]);
const { sites: [, , builtin, method, , constructor] } = caught(function sloppy() { new Old(); }).stack;
same([builtin.getFileName(), builtin.getLineNumber(), builtin.getThis(), String(builtin)], [null, null, undefined, "Array.forEach (<anonymous>)"]);
same([method.getTypeName(), method.getFunctionName(), method.getMethodName(), method.getLineNumber()], ["Object", "real", "alias", 8]);
same([method.getThis() === aliased, method.isToplevel(), constructor.isConstructor(), constructor.getColumnNumber()], [true, false, true, 23]);
const secret = caught(function sloppy() { (function () { "use strict"; fail(); })(); }).stack.sites;
same(secret.slice(0, 3).map((site) => site.getFunction()), [fail, undefined, undefined]);
throws(TypeError, () => method.getThis.call({}));
Error.prepareStackTrace = fail;
throws(Error, () => new TypeError().stack, "x");
delete Error.prepareStackTrace;

async function leaf() { await 0; fail(); }
const service = { async load() { await Promise.all([1, leaf()]); } };
async function* produce() { yield await service.load().then((value) => value); }
async function consume() { for await (const _ of produce()); }
later(async () => {
  const expected = ["fail", "leaf", "async Promise.all", "async Object.load", "async produce", "async consume"];
  same(titles(await consume().catch((error) => error), 6), expected);

  // Promises that wait for each other do not hang a trace.
  const { promise, resolve } = Promise.withResolvers();
  promise.then((value) => value).then(resolve);
  Promise.resolve().then(() => eq(typeof new Error().stack, "string")).then(resolve);
  await 0;
});
