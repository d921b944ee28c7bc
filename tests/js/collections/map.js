const text = "a long enough string to be a rope", object = {}, symbol = Symbol();
const keys = [0, 1.5, NaN, "1", 1, text, 2n ** 70n, null, undefined, true, object, symbol];
const map = new Map(keys.map((key, index) => [key, index]));
const equalKeys = [-0, 3 / 2, 0 / 0, String(1), 0.5 + 0.5, text.slice(0, 25) + text.slice(25), 4n ** 35n, ...keys.slice(7)];
equalKeys.forEach((key, index) => eq(map.get(key), index));
same([map.size, map.has({}), map.get("2")], [keys.length, false, undefined]);
eq([...new Map([[-0, 1]]).keys()][0], 0);
eq(map.set(0, "zero"), map);
same([map.delete(1.5), map.delete(1.5)], [true, false]);
same([...map.set(1.5, "last").values()].filter((value) => typeof value === "string"), ["zero", "last"]);
same([...new Map(new Map([[1, 2]]))], [[1, 2]]);
eq(Map.prototype[Symbol.iterator], Map.prototype.entries);

eq(map.getOrInsert("1", "unused"), 3);
eq(map.getOrInsertComputed("new", (key) => (map.set(key, 1), 2)), 2);
eq(map.get("new"), 2);
same([...Map.groupBy([1, 2, 3], (x, index) => index % 2)], [[0, [1, 3]], [1, [2]]]);

throws(TypeError, () => Map(), "Constructor Map requires 'new'");
throws(TypeError, () => new Map([1]), "Iterator value 1 is not an entry object");
throws(TypeError, () => map.get.call(new Set()), "Method Map.prototype.get called on incompatible receiver #<Set>");
class Doubling extends Map { set(key, value) { return super.set(key, value * 2); } }
eq(new Doubling([[1, 2]]).get(1), 4);
