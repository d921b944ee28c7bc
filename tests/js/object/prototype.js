// Prototype chains, and Object.prototype.toString.
const parent = {};
const child = Object.create(parent);
same([child.__proto__ === parent, parent.isPrototypeOf(child), child.isPrototypeOf(parent)], [true, true, false]);
throws(TypeError, () => (parent.__proto__ = child), "Cyclic __proto__ value");
throws(TypeError, () => Object.setPrototypeOf(Object.freeze({}), null), "#<Object> is not extensible");
throws(TypeError, () => Object.setPrototypeOf(Object.prototype, Object.create(null)));
throws(TypeError, () => Object.create(1), "Object prototype may only be an Object or null: 1");
child.__proto__ = 1;
eq(Object.getPrototypeOf(child), parent);
eq(Object.getPrototypeOf(1), Number.prototype);

class Derived extends Object {}
eq(new Derived(parent) instanceof Derived, true);
same([Object(parent) === parent, typeof Object(1), Object(null)], [true, "object", {}]);

const tag = (value) => Object.prototype.toString.call(value).slice(8, -1);
const values = [undefined, null, true, 1, "", [], {}, tag, new Error(), new Date(0), /x/, Symbol(), 1n, new Map()];
eq(values.map(tag).join(), "Undefined,Null,Boolean,Number,String,Array,Object,Function,Error,Date,RegExp,Symbol,BigInt,Map");
eq(tag((function () { return arguments; })()), "Arguments");
same([new Proxy([], {}), new Proxy(tag, {}), new Proxy(new Date(0), {})].map(tag), ["Array", "Function", "Object"]);
same([{ [Symbol.toStringTag]: "é€" }, { [Symbol.toStringTag]: 1 }].map(tag), ["é€", "Object"]);
