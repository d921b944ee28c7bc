// Fills every 1000th index of an array in scattered order, then enumerates it.
/* exported N, workload */
const N = 18000;
function workload(n) {
  const array = [];
  let count = 0;
  for (let i = 0; i < n; i++) array[i * 7919 % n * 1000] = i;
  for (const key in array) if (key) count++;
  return count === n;
}
