// expect: timeout
// Enumerates the keys of a long prototype chain, each of which is looked up from its start.
let object = {};
for (let i = 0; i < 1e5; i++) object = { __proto__: object, [`key${i}`]: i };
for (;;) for (const key in object) globalThis.last = key;
