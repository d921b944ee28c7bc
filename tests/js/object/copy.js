// A copy between two shapes is remembered. Each case runs often enough to use that, and then changes something.
const source = () => ({ a: 1, b: {}, c: "x", d: 4, e: 5, f: 6, g: 7 });
for (let i = 0; i < 3; i++) {
  same(Object.entries({ z: 0, ...source(), y: i }), [["z", 0], ...Object.entries(source()), ["y", i]]);
  same(Object.assign({}, source(), { a: i }), { ...source(), a: i });
  same({ ...Object.assign(source(), i === 2 ? { 0: "element" } : {}) }[0], i === 2 ? "element" : undefined);
}

const seen = [];
Object.defineProperty(Object.prototype, "c", { set(value) { seen.push(value); }, configurable: true });
for (let i = 0; i < 2; i++) same([Object.hasOwn({ ...source() }, "c"), Object.hasOwn(Object.assign({}, source()), "c")], [true, false]);
same(seen, ["x", "x"]);
delete Object.prototype.c;

let reads = 0;
const withGetter = { get a() { return ++reads; } };
same([{ ...withGetter }, { ...withGetter }, Object.values(withGetter)], [{ a: 1 }, { a: 2 }, [3]]);
throws(TypeError, () => Object.assign(Object.preventExtensions({}), source()));

// Defining a property that is there makes it plain, whatever it was.
class Fields extends function (object) { return object; } { a = 2; }
for (const enumerable of [true, true, true, false, false]) {
  same(new Fields(Object.defineProperty({}, "a", { value: 1, writable: true, configurable: true, enumerable })), { a: 2 });
  same({ ...source(), a: enumerable, g: 0 }, Object.assign(source(), { a: enumerable, g: 0 }));
}
