// Fills an array from the front with unshift.
/* exported N, workload */
const N = 5000;
function workload(n) {
  const queue = [];
  for (let i = 0; i < n; i++) queue.unshift(i);
  return queue[0] === n - 1 && queue.length === n;
}
