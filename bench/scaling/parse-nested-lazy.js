// Calls down through functions nested n deep, where a lazy compiler could parse each body again at every level.
/* exported N, workload */
const N = 20;
const ROUNDS = 10;
let serial = 0; // Makes each source distinct, so that no compilation cache answers.
function workload(n) {
  const filler = "x = x + 1;".repeat(100);
  for (let round = 0; round < ROUNDS; round++) {
    let f = new Function(`// ${serial++}\n` + `return function (x) { ${filler}`.repeat(n) + "return x;" + "}".repeat(n))();
    for (let i = 0; i < n; i++) f = f(0);
    if (f !== 100) return false;
  }
  return true;
}
