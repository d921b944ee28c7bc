// Error objects and their stack traces.
for (const Type of [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]) {
  const error = Type(1, { cause: undefined });
  same([String(error), Object.getPrototypeOf(Type), Error.isError(error)], [`${Type.name}: 1`, Error, true]);
  same([Object.getOwnPropertyNames(error), Object.keys(error)], [["stack", "message", "cause"], []]);
}
same(Object.getOwnPropertyNames(new Error(undefined, {})), ["stack"]);
eq(Error.isError(Object.create(Error.prototype)), false);
same(new AggregateError(new Set([1, 2]), "both").errors, [1, 2]);
same([{}, { name: "", message: "m" }, { message: "" }].map((it) => Error.prototype.toString.call(it)), ["Error", "m", "Error"]);

const frames = (error) => error.stack.split("\n").slice(1).map((line) => line.trim().split(" ")[1]);
const inner = (make) => make();
const outer = (make) => inner(make);
class Custom extends Error {}
const custom = outer(function make() { return new Custom("text"); });
eq(custom instanceof Custom, true);
eq(custom.stack.split("\n")[0], "Error: text");
same(frames(custom).slice(0, 3), ["make", "inner", "outer"]);

const holder = {};
outer(() => Error.captureStackTrace(holder, inner));
eq(frames(holder)[0], "outer");
holder.stack = "replaced";
eq(holder.stack, "replaced");
throws(TypeError, () => Error.captureStackTrace(1));

const deep = (n) => (n ? deep(n - 1) : new Error());
eq(frames(deep(20)).length, 10);
Error.stackTraceLimit = 1;
same(frames(deep(20)), ["deep"]);
Error.stackTraceLimit = 10;
