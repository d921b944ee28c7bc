// expect: timeout
// Converts the longest BigInts to text and back, over and over.
const big = (1n << 16000000n) / 7n;
for (;;) BigInt(big.toString());
