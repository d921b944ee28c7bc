// call, apply, bind, toString, and functions made from text.
function list(a, b, c) {
  "use strict";
  return [this, ...arguments];
}
same(list.call(1, 2), [1, 2]);
same(list.apply(1, { length: 2, 0: "a" }), [1, "a", undefined]);
same(list.call.call(list, 1, 2), [1, 2]);
throws(TypeError, () => list.apply(1, 2));

const bound = list.bind(1, 2);
same([bound.bind(3, 4)(5), bound.length, bound.name], [[1, 2, 4, 5], 2, "bound list"]);
class Point {
  constructor(x, y) {
    Object.assign(this, { x, y, isDirect: new.target === Point });
  }
}
const OnAxis = Point.bind(null, 0);
same({ ...new OnAxis(1) }, { x: 0, y: 1, isDirect: true });
eq(new Point() instanceof OnAxis, true);
throws(TypeError, () => list.bind.call({}), "Bind must be called on a function");

eq(String((a, /* é */ b) => a), "(a, /* é */ b) => a");
eq(String(Object.keys), "function keys() { [native code] }");
eq(String(Object.groupBy), "function groupBy() { [native code] }");
eq(String(bound), "function () { [native code] }");
same([Function.prototype(), Function.prototype.name], [undefined, ""]);
throws(TypeError, () => list.caller);

const sum = Function("a", "b = 2", "return a + b // end");
same([sum(1), sum.name, String(sum)], [3, "anonymous", "function anonymous(a,b = 2\n) {\nreturn a + b // end\n}"]);
throws(SyntaxError, () => Function("/*", "*/){"));
throws(SyntaxError, () => Function("}, function () {"));
class Callable extends Function {}
eq(new Callable("return 1") instanceof Callable, true);
same([...function* () {}.constructor("a", "yield a")(7)], [7]);
later(async () => eq(await (async () => {}).constructor("return await 8")(), 8));
