class Base {
  static count = 0;
  static { this.count = 10; }
  id = ++Base.count;
  constructor(...values) { this.values = values; this.made = new.target.name; }
  get first() { return this.values[0]; }
  set first(value) { this.values[0] = value; }
  describe() { return "base"; }
  static make() { return new this(1); }
}
class Plain extends Base {}
class Derived extends Base {
  #secret = this.id * 2;
  ["com" + "puted"] = () => {};
  constructor(a) {
    const call = () => super(a, ...[2]);
    throws(ReferenceError, () => this);
    call();
    throws(ReferenceError, call, "Super constructor may only be called once");
  }
  describe() { super.first += 5; return `${super.describe()} ${this.#secret}`; }
  static make() { return super.make(); }
}
same(new Plain(1, 2), { id: 11, values: [1, 2], made: "Plain" });
const derived = Derived.make();
eq(derived.describe(), "base 24");
same(derived.values, [6, 2]);
eq(derived.computed.name, "computed");
same(Object.keys(Base.prototype), []);
throws(TypeError, () => Base(), "Class constructor Base cannot be invoked without 'new'");
throws(TypeError, () => class extends 1 {});
throws(ReferenceError, () => class A extends A {});
eq({ ["k"]: class { static seen = this.name; } }.k.seen, "k");

// A derived constructor's result is checked after its handlers have been left.
throws(TypeError, () => new (class extends Base { constructor() { try { return 1; } catch { super(); } } })());
throws(ReferenceError, () => new (class extends Base { constructor() {} })());
eq(new (class extends Base { constructor() { try { return; } finally { super(3); } } })().first, 3);
eq(new (class extends null { constructor() { return Math; } })(), Math);

class Private {
  #value = 1;
  static #shared() { return "shared"; }
  #method() { return this.#value; }
  get #both() { return this.#value; }
  set #both(value) { this.#value = value; }
  get #readOnly() { return 0; }
  static has(it) { return [#value in it, #method in it]; }
  static test(it) {
    it.#both += 2;
    it.#value++;
    [it.#value] = [it.#value * 2];
    throws(TypeError, () => (it.#method = 0));
    throws(TypeError, () => (it.#readOnly = 0));
    return [it?.#method(), Private.#shared(), eval("it.#value")];
  }
}
same(Private.test(new Private()), [8, "shared", 8]);
throws(TypeError, () => Private.test({}));
same([Private.has(new Private()), Private.has({})], [[true, true], [false, false]]);

// `super[key]` finds where to search before it converts the key.
const shifting = { __proto__: { p: 1 }, step(key) { return ++super[key]; } };
eq(shifting.step({ toString: () => (Object.setPrototypeOf(shifting, { p: -1 }), "p") }), 2);
