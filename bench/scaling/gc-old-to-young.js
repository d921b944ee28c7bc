// Stores new objects at scattered places in a huge long-lived array, among short-lived garbage.
/* exported N, workload */
const N = 150000;
function workload(n) {
  const old = new Array(n).fill(null), ring = new Array(8);
  for (let i = 0; i < n; i++) {
    old[i * 7919 % n] = { i };
    for (let j = 0; j < 8; j++) ring[j] = { i, j };
  }
  return old.every(x => x !== null);
}
