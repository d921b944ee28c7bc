// Uses a Map as an LRU cache, evicting the first key of a fresh iterator on every insertion.
/* exported N, workload */
const N = 2500;
function workload(n) {
  const cache = new Map();
  for (let i = 0; i < 2 * n; i++) {
    cache.set(i, i);
    if (cache.size > n) cache.delete(cache.keys().next().value);
  }
  return cache.keys().next().value === n;
}
