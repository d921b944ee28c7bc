// The same laws hold on either side of the size at which the library takes over.
for (const bits of [1n, 64n, 255n, 1024n, 1090n, 2200n]) {
  for (const a of [(1n << bits) - 1n, -(1n << bits), 3n ** bits]) {
    const b = (1n << (bits / 2n)) + 7n;
    eq((a / b) * b + (a % b), a);
    eq((a * b) / b, a);
    eq(a + b - a, b);
    eq((a & b) + (a | b), a + b);
    eq(a ^ b ^ a, b);
    eq(~a, -a - 1n);
    eq((a << bits) >> bits, a);
    eq(BigInt(a.toString()), a);
  }
}
same([-7n / 2n, -7n % 2n, -7n >> 1n, -1n >> 1000n, 5n << -1n, -4n % 2n, 0n << (1n << 80n)], [-3n, -1n, -4n, -1n, 2n, 0n, 0n]);
same([2n ** 53n + 1n > 2 ** 53, 1n < 1.5, -1n > -Infinity, 1n < NaN, 2n == "2", 0n == -0], [true, true, true, false, true, true]);
throws(RangeError, () => 1n % 0n, "Division by zero");
throws(RangeError, () => 1n << (1n << 40n), "Maximum BigInt size exceeded");
throws(TypeError, () => 1n + 1);
throws(TypeError, () => 1n >>> 0n);
