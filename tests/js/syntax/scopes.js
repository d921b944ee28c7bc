// A variable is found through lazy functions, whichever of them have scopes of their own.
eq((a => () => b => { { let c = 3; return () => () => a + b + c; } })(1)()(2)()(), 6);

(function deadZones() {
  throws(ReferenceError, early);
  let x = 1;
  function early() { return x; }
  eq(early(), 1);
  throws(ReferenceError, () => { switch (1) { case 0: let y; case 1: (() => y)(); } });
  throws(ReferenceError, () => { for (let z of [() => z][0]()); });
  throws(ReferenceError, () => ((a = b, b) => 0)());
  throws(ReferenceError, () => { const c = (() => c)(); });
  throws(ReferenceError, () => { for (var i = 0; i < 2; i++) { if (i) v; let v; } });
})();

(function blockFunctions(p) {
  eq(hoisted, undefined);
  { function hoisted() {} function p() {} }
  { let hidden; { function hidden() {} } }
  try { throw 0; } catch (caught) { { function caught() {} } }
  same([typeof hoisted, p, typeof hidden, typeof caught], ["function", 1, "undefined", "function"]);
})(1);

(function parameterScope(a, get = () => a) {
  var a;
  eq(a, 1);
  a = 2;
  eq(get(), 1);
})(1);

(function evalVariables() {
  var outer = "outer";
  eq((function () { var get = () => outer; eval("var outer = 'inner'"); return get(); })(), "inner");
  eq((function own() { eval("var own = 1"); return own; })(), 1);
  eq((function () { "use strict"; eval("var outer = 1"); return outer; })(), "outer");
  eq((function (a) { eval("function a() {}"); return typeof arguments[0]; })(1), "function");
  eq((function () { eval("eval('var deep = 1')"); return deep; })(), 1);
  throws(SyntaxError, () => { let l; { eval("var l"); } });
  throws(SyntaxError, (a = eval("var a")) => 0);
  with ({ outer: "with" }) eq((() => { let own = 1; with ({}) return own + eval("outer"); })(), "1with");
})();

(function mappedArguments() {
  eq((function (a) { a = 2; return arguments[0]; })(1), 2);
  eq((function (a) { (() => a++)(); return arguments[0]; })(1), 2);
  eq((function (a) { [arguments[0]] = [2]; return a; })(1), 2);
  eq((function (a) { arguments[1](); return a; })(1, function () { this[0] = 2; }), 2);
  eq((function (a) { (() => arguments[0]++)(); return a; })(1), 2);
  eq((function (a, b = 0) { a = 2; return arguments[0]; })(1), 1);
})();

class Base { static key = "k"; get name() { return "base"; } }
class Derived extends Base {
  #own = 1;
  get #both() { return this.#own; }
  set #both(value) { this.#own = value; }
  [Base.key] = eval("super.name");
  constructor() {
    // The `super()` in the key belongs to this constructor, not to the inner class.
    class Inner { [(eval("super()"), "x")] = 0; }
    (() => this.#both++)();
  }
  static read(object) { return eval("object.#both"); }
}
same([{ ...new Derived() }, Derived.read(new Derived())], [{ k: "base" }, 2]);
