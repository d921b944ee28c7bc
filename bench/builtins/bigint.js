// A number of `bits` bits, with no pattern in them.
function bigintOf(bits, seed) {
  const next = random(seed);
  return BigInt(`0xf${Array.from({ length: bits / 4 - 1 }, () => next(16).toString(16)).join("")}`);
}

bench("bigint-add", [128, 16384], (bits) => {
  const start = bigintOf(bits, 1);
  return () => {
    let [a, b] = [start, start];
    for (let step = 0; step < 20; step++) [a, b] = [b, a + b];
    return Number((b >> 7n) & 0xffffn);
  };
});

bench("bigint-modular", [256, 8192], (bits) => {
  const [base, modulus] = [bigintOf(bits, 1), bigintOf(bits, 2)];
  return () => {
    let power = base;
    for (let step = 0; step < 10; step++) power = (power * power * base) % modulus;
    return Number(power & 0xffffn);
  };
});

bench("bigint-decimal", [128, 131072], (bits) => {
  const value = bigintOf(bits, 1);
  return () => Number(BigInt(value.toString()) & 0xffffn);
});
