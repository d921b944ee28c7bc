// Each of these starts like an expression, and is read again once it turns out to be something else.
(function () {
  var a, b, o = {};
  [a, { b = 2 }, [o].at(0).c, { d: o.d }.d = 0] = [1, {}, 3];
  same([a, b, o], [1, 2, { c: 3 }]);
  ({ __proto__: a, __proto__: b } = o);
  eq(a, Object.prototype);
  for ([a, b = () => a] of [[4]]) eq(b(), 4);
  for ({ length: a } in { xyz: 0 }) eq(a, 3);
  for ([a] = [5]; a < 6; a++) eq(a, 5);

  eq(((x = (y = () => a) => y) => x)()()(), 6);
  eq(((x, { y } = { y: x }, ...z) => y + z.length)(1), 1);
  eq(((x = eval("var a = 7")) => a)(), 7);
  eq(a, 6);

  var async = x => x + 1, of = 1, let = 2;
  eq(async(of, let), 2);
  eq((async => async)(3), 3);
  eq(typeof (async (x) => x)().then, "function");

  [a = function () {}, (b) = function () {}] = [];
  same([a.name, b.name], ["a", ""]);
  a = null;
  a ??= class {};
  eq(a.name, "a");
})();

var nested = "(a = ".repeat(40) + "1" + ") => a".repeat(40);
eq(typeof eval(nested), "function");
