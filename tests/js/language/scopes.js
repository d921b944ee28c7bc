throws(ReferenceError, () => { x; let x; }, "Cannot access 'x' before initialization");
throws(ReferenceError, () => { x = 1; let x; });
throws(ReferenceError, () => { typeof x; const x = 1; });
throws(ReferenceError, () => { for (const x of [x]); });
throws(ReferenceError, () => { for (let i = 0; i < 2; i++) { if (i) x; let x = 1; } });
throws(ReferenceError, () => { switch (1) { case 0: let x; case 1: x; } });
throws(ReferenceError, () => ((a = b, b) => {})());
throws(TypeError, () => { const x = 1; x++; }, "Assignment to constant variable.");
eq((function f() { f = 1; return typeof f; })(), "function");
throws(TypeError, function f() { "use strict"; f = 1; });

// Parameters and `arguments`.
same((function (a, b) { a = 3; arguments[1] = 4; return [arguments[0], b]; })(1, 2), [3, 4]);
same((function (a, a) { a = 3; return [...arguments]; })(1, 2), [1, 3]);
eq((function (a, a) { return a; })(1, 2), 2);
eq((function (a) { "use strict"; a = 3; return arguments[0]; })(1), 1);
same((function (a = (arguments[1] = 0), ...rest) { return [rest, arguments.length]; })(undefined, 2, 3), [[2, 3], 3]);
same((function (a, read = () => a) { var a; const was = a; a = 2; return [was, read()]; })(1), [1, 1]);
same((({ a, b: [c = 2, , ...d] = [], ...e }, ...[f]) => [a, c, d, e, f])({ a: 1, b: [, 0, 3], 7: 4 }, 5), [1, 2, [3], { 7: 4 }, 5]);
throws(TypeError, () => { const {} = null; });
eq((function () { return typeof this; }).call(1), "object");
eq((function () { "use strict"; return (() => this)(); }).call(1), 1);

// Functions in blocks.
same((function () { const before = f; { f = 1; function f() {} f = 2; } return [before, f]; })(), [undefined, 1]);
eq((function () { let f = 1; { function f() {} } return f; })(), 1);

// `eval` and `with`.
eq((function (a) { eval("var b = a + 1; function c() { return b; }"); return c(); })(1), 2);
same((function () { eval("var b = 1"); return [delete b, typeof b]; })(), [true, "undefined"]);
eq((function () { "use strict"; eval("var b = 1"); return typeof b; })(), "undefined");
eq((function () { return eval("() => this.k + arguments[0]")(); }).call({ k: 1 }, 2), 3);
eq((function (eval) { return eval("x", ...["y"]); })((a, b) => a + b), "xy");
eq((function (x) { return eval(...["x"]); })(1), 1);
eq((function (Math) { return (0, eval)("typeof Math"); })(1), "object");
(function () {
  var a = 1, b = 1;
  const scope = { a: 2, b: 2, self() { return this; }, [Symbol.unscopables]: { b: true } };
  with (scope) {
    eq(self(), scope);
    a += b;
    b++;
  }
  same([a, b, scope.a], [1, 2, 3]);
})();

// Literals.
const key = Symbol("s");
const literal = { a: 1, 0: 2, a: 3, [key]: () => {}, get ["g"]() { return super.p; }, ...{ b: 4 }, __proto__: { p: 5 } };
same(literal, { 0: 2, a: 3, g: 5, b: 4 });
eq(literal[key].name, "[s]");
eq(Object.getOwnPropertyDescriptor(literal, "g").get.name, "get g");
same(Object.keys([1, , ...[2, 3], ,]), ["0", "2", "3"]);
const site = () => ((strings, ...values) => [strings, values])`a${1}\u${2}`;
eq(site()[0], site()[0]);
same(site(), [Object.assign(["a", undefined, ""]), [1, 2]]);
eq(`${1}${2}-${3}`, "12-3");
