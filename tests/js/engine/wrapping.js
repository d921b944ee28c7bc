// Hash functions wrap to 32 bits at every step. Each tier must agree with arithmetic that cannot overflow.
const MASK = 2n ** 32n - 1n;
function mix(phase, a, b) {
  const rotated = (a << 5) | (a >>> 27);
  switch (phase) {
    case 0: return (rotated + (a & b) + 0x8f1bbcdc) >>> 0;
    case 1: return (Math.imul(a, b) ^ rotated) >>> 0;
    default: return ((a * 31) | 0) - b >>> 0;
  }
}
function exact(phase, a, b) {
  const rotated = ((a << 5n) | (a >> 27n)) & MASK;
  return [rotated + (a & b) + 0x8f1bbcdcn, (a * b) ^ rotated, a * 31n - b][phase] & MASK;
}
for (let i = 0, a = 1, b = 2; i < 3000; i++) {
  const mixed = mix(i % 3, a, b);
  eq(mixed, Number(exact(i % 3, BigInt(a), BigInt(b))));
  [a, b] = [b, mixed];
}

// A product beyond 2^53 is rounded before it wraps.
const product = (a, b) => (a * b) | 0;
for (let i = 0; i < 3000; i++) product(i, 3);
eq(product(0x7fffffff, 0x7fffffff), 0);
