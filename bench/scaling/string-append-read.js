// Builds a string with += and reads its last character after every append.
/* exported N, workload */
const N = 4000;
function workload(n) {
  let s = "", sum = 0;
  for (let i = 0; i < n; i++) {
    s += "ab";
    sum += s.charCodeAt(s.length - 1);
  }
  return sum === 98 * n;
}
