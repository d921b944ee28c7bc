// Descriptors and integrity levels.
const describe = Object.getOwnPropertyDescriptor;
const object = Object.defineProperty({}, "a", { value: 1 });
same(describe(object, "a"), { value: 1, writable: false, enumerable: false, configurable: false });
Object.defineProperty(object, "a", { value: 1 });
throws(TypeError, () => Object.defineProperty(object, "a", { value: 2 }), "Cannot redefine property: a");
throws(TypeError, () => Object.defineProperty(1, "a", {}), "Object.defineProperty called on non-object");

const get = () => 5;
const made = Object.create(null, { x: { get, enumerable: true }, 0: { value: undefined, writable: true } });
same(Object.getOwnPropertyDescriptors(made), {
  0: { value: undefined, writable: true, enumerable: false, configurable: false },
  x: { get, set: undefined, enumerable: true, configurable: false },
});

// A bad descriptor is found before any property is defined.
const untouched = {};
throws(TypeError, () => Object.defineProperties(untouched, { a: { value: 1 }, b: { get: 1 } }));
eq("a" in untouched, false);

const legacy = {};
legacy.__defineGetter__("x", get);
same([legacy.x, Object.create(legacy).__lookupGetter__("x"), legacy.__lookupSetter__("x")], [5, get, undefined]);
same([legacy.propertyIsEnumerable("x"), legacy.hasOwnProperty("x"), legacy.hasOwnProperty("valueOf")], [true, true, false]);

const levels = (value) => [Object.isExtensible(value), Object.isSealed(value), Object.isFrozen(value)];
for (const make of [() => ({ a: 1 }), () => [1], () => function () {}]) {
  same(levels(make()), [true, false, false]);
  same(levels(Object.preventExtensions(make())), [false, false, false]);
  same(levels(Object.freeze(make())), [false, true, true]);
}
same(levels(Object.seal([1])), [false, true, false]);
same(levels(Object.freeze(1)), [false, true, true]);
