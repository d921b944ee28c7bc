// Parses and prints a BigInt of n decimal digits; the best known algorithms are somewhat above linear.
/* exported N, workload */
const N = 20000;
function workload(n) {
  const digits = "1234567890".repeat(n / 10);
  for (let round = 0; round < 3; round++) if (BigInt(digits).toString() !== digits) return false;
  return true;
}
