// Reads the stack of n errors created at the end of a source of 10n lines.
/* exported N, workload */
const N = 1000;
let serial = 0; // Makes each source distinct, so that no compilation cache answers.
function workload(n) {
  const make = new Function(`// ${serial++}\n` + "// a line\n".repeat(10 * n) + "return () => new Error('x')")();
  let count = 0;
  for (let i = 0; i < n; i++) if (String(make().stack).length) count++;
  return count === n;
}
