// Each function of Reflect reaches the trap of the same name, and the traps are held to their invariants.
const log = [];
const spy = new Proxy({}, { get: (_, trap) => (...args) => (log.push(trap), Reflect[trap](...args)) });
const proxy = new Proxy(function () { return 1; }, spy);
for (const [trap, args, want] of [
  ["defineProperty", ["a", { value: 2, configurable: true }], true], ["has", ["a"], true], ["get", ["a"], 2],
  ["set", ["a", 3], false], ["deleteProperty", ["a"], true], ["getOwnPropertyDescriptor", ["a"], undefined],
  ["apply", [null, []], 1], ["setPrototypeOf", [null], true], ["getPrototypeOf", [], null],
  ["preventExtensions", [], true], ["isExtensible", [], false],
]) {
  eq(Reflect[trap](proxy, ...args), want);
  same(log.splice(0), [trap]);
  throws(TypeError, () => Reflect[trap](1, ...args));
}
new proxy();
same(log.splice(0), ["construct", "get"]);
Object.keys(new Proxy({ a: 1 }, spy));
same(log, ["ownKeys", "getOwnPropertyDescriptor"]);

const frozen = Object.freeze({ a: 1 });
throws(TypeError, () => new Proxy(frozen, { get: () => 2 }).a);
throws(TypeError, () => "a" in new Proxy(frozen, { has: () => false }));
throws(TypeError, () => Object.keys(new Proxy(frozen, { ownKeys: () => [] })));
throws(TypeError, () => Object.keys(new Proxy({}, { ownKeys: () => ["a", "a"] })));
throws(TypeError, () => Proxy({}, {}), "Constructor Proxy requires 'new'");

const revocable = Proxy.revocable({}, {});
revocable.revoke();
revocable.revoke();
throws(TypeError, () => revocable.proxy.a, "Cannot perform 'get' on a proxy that has been revoked");

// A receiver or a new.target counts when it is passed, even as undefined.
const self = { get value() { "use strict"; return this; } };
same([Reflect.get(self, "value") === self, Reflect.get(self, "value", undefined)], [true, undefined]);
eq(Object.getPrototypeOf(Reflect.construct(Object, [], Array)), Array.prototype);
throws(TypeError, () => Reflect.construct(Object, [], undefined));
same(Reflect.apply(Array.of, undefined, [1, , 3]), [1, undefined, 3]);
