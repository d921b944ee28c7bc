// Plain recursion goes deep, and every kind of endless recursion is a RangeError that the program survives.
const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
eq(depth(10000), 10000);

const endless = [
  () => depth(-1),
  () => ({ get loop() { return this.loop; } }).loop,
  () => String({ toString() { return `${this}`; } }),
  function construct() { new construct(); },
  function viaApply() { viaApply.apply(null, arguments); },
  function viaBuiltin() { [0].forEach(viaBuiltin); },
  function viaEval() { eval("viaEval()"); },
  () => (function* nest() { yield* nest(); })().next(),
  () => { const object = {}; Object.setPrototypeOf(object, new Proxy(object, {})); return object.missing; },
  () => depth(...new Array(1e6).fill(0)),
];
for (const overflow of endless) throws(RangeError, overflow, "Maximum call stack size exceeded");
eq(depth(10000), 10000);

// Nesting in source text.
for (const [open, close] of [["(", ")"], ["[", "]"], ["{", "}"], ["!", ""], ["()=>", ""], ["`${", "}`"], ["if(0)", ""]]) {
  let outcome = "accepted";
  try {
    new Function(open.repeat(2e5) + "0" + close.repeat(2e5))();
  } catch (error) {
    outcome = error instanceof RangeError || error instanceof SyntaxError ? "refused" : error;
  }
  eq(outcome, "refused");
}

// The collector and the flattening of ropes use no recursion.
let list = null, rope = "";
for (let i = 0; i < 3e5; i++) [list, rope] = [{ next: list }, i % 2 ? rope + "ab" : "cd" + rope];
let length = 0;
for (; list; list = list.next) length++;
same([length, rope.indexOf("a")], [3e5, 3e5]);
