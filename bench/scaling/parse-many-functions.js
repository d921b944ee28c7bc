// Compiles a source that declares many functions, each of which refers to the one before.
/* exported N, workload */
const N = 5000;
let serial = 0; // Makes each source distinct, so that no compilation cache answers.
function workload(n) {
  let source = `// ${serial++}\nfunction f0() { return 0; }\n`;
  for (let i = 1; i < n; i++) source += `function f${i}(x) { return x ? f${i - 1}(0) : ${i}; }\n`;
  return new Function(source + `return f${n - 1}(1)`)() === n - 2;
}
