// Collects garbage while a WeakMap holds a chain in which each value is the next key, inserted in scattered order.
/* exported N, workload */
const N = 8000;
function workload(n) {
  const map = new WeakMap();
  let keys = Array.from({ length: n + 1 }, () => ({}));
  for (let i = 0; i < n; i++) {
    const at = i * 7919 % n;
    map.set(keys[at], keys[at + 1]);
  }
  let key = keys[0], count = 0;
  keys = null;
  const ring = new Array(n);
  for (let i = 0; i < 4 * n; i++) ring[i % n] = new Array(16).fill(i);
  while ((key = map.get(key))) count++;
  return count === n;
}
