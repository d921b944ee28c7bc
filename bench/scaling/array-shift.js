// Drains an array from the front with shift.
/* exported N, workload */
const N = 5000;
function workload(n) {
  const queue = [];
  let sum = 0;
  for (let i = 0; i < n; i++) queue.push(i);
  while (queue.length) sum += queue.shift();
  return sum === n * (n - 1) / 2;
}
