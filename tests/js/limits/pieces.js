// Work that is done in pieces, so that it can be interrupted, gives what it would give whole.
const digits = "1234567890".repeat(50000) + "0".repeat(400000) + "987654321".repeat(60000);
const big = BigInt(digits);
eq(big.toString(), digits);
eq((-big).toString(), `-${digits}`);
eq(big % 1000000000n, 987654321n);
for (const divisor of [7n, -(3n ** 5000n), 3n ** 700000n]) {
  eq((big / divisor) * divisor + (big % divisor), big);
  eq((-big / divisor) * divisor + (-big % divisor), -big);
  eq((big % divisor) ** 2n < divisor ** 2n, true);
}

for (const unit of ["e\u0301 \u1100\u1161\u11a8", "ΟΔΟΣ ΣΑΣ1Σ", "\ufdfa\u0323", "\ud800ß\u4e00\u0301"]) {
  for (const convert of [(s) => s.normalize("NFC"), (s) => s.normalize("NFKD"), (s) => s.toLowerCase(), (s) => s.toUpperCase()]) {
    eq(convert(`${unit} `.repeat(9000)), convert(`${unit} `).repeat(9000));
  }
}
for (const start of ["", "a"]) {
  eq(JSON.stringify(start + "😀".repeat(20000)), `"${start}${"😀".repeat(20000)}"`);
}
eq(JSON.stringify("\0\ud800".repeat(20000)), `"${"\\u0000\\ud800".repeat(20000)}"`);

const named = Object.defineProperty(() => new Error().stack, "name", { value: "n".repeat(1e6) });
eq(named().length < 1000, true);
