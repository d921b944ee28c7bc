// The remainder of doubles keeps the dividend's sign, whether or not the operands are whole.
const remainder = (a, b) => a % b;
for (let i = 0; i < 20; i++) {
  eq(remainder(5.5, 2), 1.5);
  eq(remainder(2 ** 32 + 5, 7), 2);
  eq(remainder(-(2 ** 40), 2), -0);
  eq(remainder(-0, 3), -0);
  eq(remainder(-(2 ** 63), -1), -0);
  eq(remainder(2 ** 53, -7), 4);
  eq(remainder(3, 0), NaN);
  eq(remainder(Infinity, 3), NaN);
  eq(remainder(3, Infinity), 3);
}

// Concatenation on each side of the length at which it makes a rope, in both character widths.
const add = (a, b) => a + b;
const parts = ["", "a", "é", "€", "abcdef", "€".repeat(7), "abcdefghijkl", "x".repeat(40), "q".repeat(40).slice(3)];
for (const a of parts) for (const b of parts) eq(add(add(a, b), a), [a, b, a].join(""));

// Bitwise operators convert booleans, null and undefined.
const or = (a, b) => a | b;
for (let i = 0; i < 20; i++) same([or(true, 2), or(false, 2), or(null, 2), or(undefined, 2)], [3, 2, 2, 2]);
