// Namespaces look writable, and refuse every change.
import * as barrel from "./fixtures/barrel.mjs";

// `last` is ambiguous, and `export *` leaves out `default`.
const names = ["7", "count", "increment", "limit", "only", "renamed", "self", "the count", "viaEval", "viaPatterns"];
same(Reflect.ownKeys(barrel), [...names, Symbol.toStringTag]);
same([Object.getPrototypeOf(barrel), Object.isSealed(barrel), Object.isFrozen(barrel)], [null, true, false]);
eq(barrel.self.self, barrel);
same(Object.getOwnPropertyDescriptor(barrel, "limit"), { value: 3, writable: true, enumerable: true, configurable: false });

const heir = Object.create(barrel);
for (let i = 0; i < 50; i++) {
  eq(heir.count, i);
  barrel.increment();
  for (const object of [barrel, heir]) {
    throws(TypeError, () => { object.count = 1; });
    throws(TypeError, () => { object.other = 1; });
  }
}
same([3, 4].map((value) => Reflect.defineProperty(barrel, "limit", { value })), [true, false]);
same(["limit", "other"].map((key) => Reflect.deleteProperty(barrel, key)), [false, true]);
throws(TypeError, () => Object.freeze(barrel));
