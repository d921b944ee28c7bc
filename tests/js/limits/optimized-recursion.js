// Optimized code overflows the stack as other code does, and can leave its frames when there is little room left.
const step = (p) => ({ n: p.n - 1, x: p.x });
const viaInlined = (p) => (p.n === 0 ? p.x : descend(step(p)) + p.x);
const descend = (p) => viaInlined(p);
class Chain {
  constructor(n) { this.next = n === 0 ? null : new Chain(n - 1); }
}
const viaCallback = (n) => n === 0 || [n - 1].every(viaCallback);
const viaRest = (n, ...rest) => (n === 0 ? rest.length : viaRest(n - 1, ...rest));

for (const recurse of [(n) => descend({ n, x: 1 }), (n) => new Chain(n), viaCallback, (n) => viaRest(n, 1, 2)]) {
  for (let round = 0; round < 3; round++) {
    for (let i = 0; i < 500; i++) recurse(10);
    throws(RangeError, () => recurse(-1), "Maximum call stack size exceeded");
  }
}
// Every frame overflows an int32 on its way back, and so leaves optimized code.
eq(descend({ n: 2000, x: 2 ** 30 }), 2001 * 2 ** 30);

// The deepest handlers run with no room to spare, and meet a type that their code was not made for.
let entered = 0, unwound = 0;
const add = (a, b) => a + b;
function toTheEnd(limit) {
  entered++;
  try {
    return limit === 0 ? 0 : add(toTheEnd(limit - 1), 1);
  } catch {
    return add("deep", 0).length - 5.5;
  } finally {
    unwound++;
  }
}
for (let i = 0; i < 500; i++) eq(toTheEnd(10), 10);
eq(toTheEnd(-1) % 1, 0.5);
eq(unwound, entered);
