// Consumes a long string by slicing one character at a time off its front.
/* exported N, workload */
const N = 1000000;
function workload(n) {
  let s = "ab".repeat(n / 2), sum = 0;
  for (; s.length; s = s.slice(1)) sum += s.charCodeAt(0);
  return sum === 195 * n / 2;
}
