// Messages name the expression at fault.
const setup = "const a = { b: {}, f() { return this; } }, key = 'k', none = null;";
for (const [code, message] of [
  ["a.b.c()", "a.b.c is not a function"],
  ["a . f(1, ')')\n  // comment\n  .f(() => {})\n  .g()", "a.f(...).f(...).g is not a function"],
  ["a?.b[key]()", "a?.b[key] is not a function"],
  ["(0, a.g)()", "(0 , a.g) is not a function"],
  ["({}).g()", "(intermediate value).g is not a function"],
  ["new a.b()", "a.b is not a constructor"],
  ["new (class { #p; constructor() { this.#p(); } })()", "this.#p is not a function"],
  ["(class A { #m() {} static f() { a.#m(); } }).f()", "Receiver must be an instance of class A"],
  ["a.c.d", "Cannot read properties of undefined (reading 'd')"],
  ["none[key] = 1", "Cannot set properties of null (setting 'k')"],
  ["for (const x of a.b);", "a.b is not iterable"],
  ["[...a.f()]", "a.f(...) is not iterable"],
  ["(function* () { yield* a.b; })().next()", "a.b is not iterable"],
  ["const { x, y } = a.c", "Cannot destructure property 'x' of 'a.c' as it is undefined."],
  ["const {} = none", "Cannot destructure 'none' as it is null."],
  ["(({ x }) => x)()", "Cannot destructure property 'x' of 'undefined' as it is undefined."],
  ["[].map('name')", 'string "name" is not a function'],
]) {
  throws(TypeError, new Function(setup + code), message);
}

later(async () => {
  const load = async (a) => (await a).missing();
  eq(await load({}).catch((error) => error.message), "(intermediate value).missing is not a function");
});

// Sloppy functions have no `caller` to give, and only strict ones throw for it.
eq(function () {}.caller, undefined);
throws(TypeError, () => (() => {}).caller);
