// A cache must notice every change that alters what an access means.
const warm = (f, ...args) => {
  let result;
  for (let i = 0; i < 30; i++) result = f(...args);
  return result;
};

// Each state of a site: 1, 3 and 9 shapes, with own, overflow, inherited, accessor and missing properties.
const padded = {};
for (const key of "abcdefgh") padded[key] = 0;
padded.x = 2;
const dictionary = { a: 0, x: 6 };
delete dictionary.a;
const receivers = [
  { x: 1 }, padded, Object.create({ x: 3 }), { get x() { return 4; } }, Object.create({ get x() { return 5; } }),
  dictionary, new Proxy({}, { get: () => 7 }), "text", 1.5,
];
for (const count of [1, 3, 9]) {
  const [named, keyed] = [new Function("o", "return o.x"), new Function("o, k", "return o[k]")];
  const [some, want] = [receivers.slice(0, count), [1, 2, 3, 4, 5, 6, 7, undefined, undefined].slice(0, count)];
  same(warm(() => some.map(named)), want);
  same(warm(() => some.map((o) => keyed(o, "x"))), want);
  throws(TypeError, () => named(undefined), "Cannot read properties of undefined (reading 'x')");
  throws(TypeError, () => keyed(null, "x"));
}

// Changes along the prototype chain.
const top = { m: "top" }, middle = Object.create(top), leaf = Object.create(middle);
for (const [name, read] of [["m", (o) => o.m], ["m", (o) => o["m".toString()]]]) {
  eq(warm(read, leaf), "top");
  middle[name] = "middle";
  eq(warm(read, leaf), "middle");
  Object.defineProperty(middle, name, { get: () => "getter" });
  eq(warm(read, leaf), "getter");
  delete middle[name];
  eq(warm(read, leaf), "top");
  Object.setPrototypeOf(middle, null);
  eq(warm(read, leaf), undefined);
  Object.setPrototypeOf(middle, top);
}

// A store that adds a property, until the prototype gets a say.
function Point() { this.p = 1; }
eq(warm(() => new Point()).p, 1);
let seen;
Object.defineProperty(Point.prototype, "p", { set(value) { seen = value; }, configurable: true });
same([Object.keys(warm(() => new Point())), seen], [[], 1]);
Object.defineProperty(Point.prototype, "p", { value: 9, writable: false });
eq(warm(() => new Point()).p, 9);
Point.prototype = { tag: "new" };
eq(new Point().tag, "new");
eq(warm(() => new Point() instanceof Point), true);
Object.defineProperty(Point, Symbol.hasInstance, { value: () => false });
eq(warm(() => new Point() instanceof Point), false);

// Instances that were made while their constructor was learning their size, and ones that outgrow it.
function Wide(n) { for (let i = 0; i < n; i++) this["f" + i] = i; }
const wides = Array.from({ length: 40 }, (_, i) => new Wide(i < 20 ? 2 : i));
same(wides.map((o) => Object.values(o).at(-1)), wides.map((_, i) => (i < 20 ? 1 : i - 1)));

// Globals.
globalThis.g = 1;
const readGlobal = () => (typeof g === "undefined" ? "none" : g), writeGlobal = (value) => { g = value; };
warm(writeGlobal, 2);
eq(warm(readGlobal), 2);
Object.defineProperty(globalThis, "g", { writable: false });
writeGlobal(3);
eq(warm(readGlobal), 2);
delete globalThis.g;
eq(warm(readGlobal), "none");

// Elements.
const at = (a, i) => a[i], put = (a, i, value) => { a[i] = value; };
warm(put, [0], 0, 1);
const frozen = Object.freeze([1]);
put(frozen, 0, 2);
put(frozen, 1, 2);
same(frozen, [1]);
eq(warm(at, [0], 5), undefined);
Object.defineProperty(Array.prototype, 5, { get: () => "inherited", set(value) { seen = value; }, configurable: true });
put([0, 1, 2, 3, 4], 5, "intercepted");
same([at([0], 5), seen], ["inherited", "intercepted"]);
delete Array.prototype[5];

// Keys that double must not stay dense.
const flags = Array.from({ length: 8 }, () => ({}));
for (const table of flags) for (let bit = 0; bit < 31; bit++) table[1 << bit] = bit;
same([Object.keys(flags[0]).length, flags[7][1 << 27]], [31, 27]);
