// Node's counterpart of the `start` case in crates/hemi/benches/isolates.rs.
const { runInNewContext } = require("node:vm");

const BATCH = 100;
let best = Infinity;
for (let batch = 0; batch < 20; batch++) {
  const start = performance.now();
  for (let run = 0; run < BATCH; run++) runInNewContext("1+1");
  best = Math.min(best, (performance.now() - start) / BATCH);
}
console.log(`start: ${best * 1000}`);
