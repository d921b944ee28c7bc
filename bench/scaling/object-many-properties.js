// Adds many properties to one object, then copies and enumerates it.
/* exported N, workload */
const N = 7000;
function workload(n) {
  const object = {};
  for (let i = 0; i < n; i++) object["p" + i] = i;
  const copy = { ...object };
  let sum = 0;
  for (const key in copy) sum += copy[key];
  return sum === n * (n - 1) / 2;
}
