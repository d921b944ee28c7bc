// Times the `workload` before it in the script at sizes N and 10 N, and prints the ratio.
/* global N, workload */
// Best of three runs of at least 50 ms, or fewer when they are slow.
// Linear cost gives a ratio near 10, quadratic near 100.
function time(n) {
  let best = Infinity;
  for (let run = 0, spent = 0; run < 3 && spent < 1000; run++) {
    const start = Date.now();
    let elapsed, calls = 0;
    do {
      if (workload(n) !== true) throw new Error("wrong result");
      calls++;
    } while ((elapsed = Date.now() - start) < 50);
    best = Math.min(best, elapsed / calls);
    spent += elapsed;
  }
  return best;
}
const small = time(N);
console.log(`ratio: ${time(10 * N) / small}`);
