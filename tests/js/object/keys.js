// Listing properties: the order, and what happens when the object changes meanwhile.
const symbol = Symbol("s");
const object = { b: 1, 2: "two", [symbol]: 3, a: 2, 1: "one" };
Object.defineProperty(object, "hidden", { value: 4 });
same(Object.keys(object), ["1", "2", "b", "a"]);
same(Object.values(object), ["one", "two", 1, 2]);
same(Object.entries(object), [["1", "one"], ["2", "two"], ["b", 1], ["a", 2]]);
same(Object.getOwnPropertyNames(object), ["1", "2", "b", "a", "hidden"]);
same(Object.getOwnPropertySymbols(object), [symbol]);
same(Reflect.ownKeys(object), ["1", "2", "b", "a", "hidden", symbol]);
same(Object.keys("ab"), ["0", "1"]);
same(Object.getOwnPropertyNames([5]), ["0", "length"]);
throws(TypeError, () => Object.keys(null), "Cannot convert undefined or null to object");

// Objects of one shape share their key list, which a caller must not be able to change.
Object.keys({ x: 1, y: 2 }).reverse();
same(Object.keys({ x: 1, y: 2 }), ["x", "y"]);

const shrinking = () => ({ get a() { delete this.b; this.d = 4; return 1; }, b: 2, c: 3 });
same(Object.values(shrinking()), [1, 3]);
same(Object.assign({}, shrinking()), { a: 1, c: 3 });

const log = [];
const target = Object.assign({ set a(value) { log.push(value); } }, null, "x", { a: 1, [symbol]: 2 });
same([log, target[0], target[symbol]], [[1], "x", 2]);
throws(TypeError, () => Object.assign(Object.freeze({ a: 1 }), { a: 2 }));

same(Object.fromEntries([["a", 1], [0, 2], ["a", 3]]), { 0: 2, a: 3 });
eq(Object.hasOwn(Object.fromEntries([["__proto__", 1]]), "__proto__"), true);
throws(TypeError, () => Object.fromEntries([1]), "Iterator value 1 is not an entry object");

const groups = Object.groupBy([1, 2, 3, 4], (n, index) => (index === 3 ? "constructor" : n % 2));
eq(Object.getPrototypeOf(groups), null);
same(Object.entries(groups), [["0", [2]], ["1", [1, 3]], ["constructor", [4]]]);
throws(TypeError, () => Object.groupBy([], 1));
