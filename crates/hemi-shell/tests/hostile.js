// Calls every builtin with each of some hostile values, from the call numbered `FIRST` on. It prints each number before
// the call, so that a run that is terminated can be taken up after it.
/* global FIRST, print */
const calls = [], seen = new Set(), TypedArray = Object.getPrototypeOf(Int8Array);

function collect(owner, path) {
  if (Object(owner) !== owner || seen.has(owner)) return;
  seen.add(owner);
  for (const key of Reflect.ownKeys(owner)) {
    const isHosts = owner === globalThis && !/^[A-Z]|URI|escape|parse|eval|^is/.test(key);
    if (isHosts || key === "constructor") continue;
    const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key), name = `${path}.${String(key)}`;
    for (const member of [value, get, set]) {
      if (typeof member === "function" && !seen.has(member)) calls.push({ name, member, owner });
      collect(member, name);
    }
  }
}
collect(globalThis, "");
collect(TypedArray, ".TypedArray");

// No script runs in its steps, so only the builtin that takes them can poll.
const endless = (value) => ({ __proto__: Iterator.prototype, next: Object.bind(null, { done: false, value }) });
const hostile = Object.entries({
  arrayLike: () => ({ length: 2 ** 53 - 1, raw: { length: 2 ** 53 - 1 }, size: 2 ** 53, has: Object.is, keys: endless }),
  sparse: () => new Array(2 ** 32 - 1),
  entries: () => endless(["a", "b"]),
  strings: () => endless("en"),
  text: () => "\u00df\u0301\ufdfa,\"".repeat(2e4),
  bytes: () => new Uint8Array(1e5),
  proxies: () => Array.from({ length: 3000 }).reduce((target) => new Proxy(target, {}), function () {}),
  number: () => 2 ** 31 - 1,
});

function receiverFor(owner) {
  if (owner === TypedArray.prototype) return new Uint8Array(9);
  if (owner === String.prototype) return "a";
  const Class = owner.constructor;
  for (const args of Class?.prototype === owner ? [[], [1], [2020, 1, 1], [1n, "UTC"], ["en", { type: "region" }]] : []) {
    try { return new Class(...args); } catch {}
  }
  return owner;
}

const attempt = (action) => { try { action(); } catch {} };
for (let index = FIRST; index < calls.length * hostile.length; index++) {
  const { name, member, owner } = calls[Math.floor(index / hostile.length)], [kind, make] = hostile[index % hostile.length];
  print(index, name, kind);
  const value = make();
  attempt(() => member.call(receiverFor(owner), value, value, value));
  attempt(() => new member(value, value));
  attempt(() => member.call(value, Object.is, "a"));
}
print("done");
