// expect: ok
// Optimizes deeply nested loops, with plenty of stack and with almost none.
function nested(depth) {
  const heads = Array.from({ length: depth }, (_, i) => `for (let i${i} = 0; i${i} < 1; i${i}++)`);
  return new Function("n", `let sum = 0; while (n--) ${heads.join("")} sum++; return sum`);
}
function atEdge(action) { try { return [atEdge(action)][0]; } catch { return action(); } }

for (const depth of [10, 60, 150]) {
  for (const run of [(action) => action(), atEdge]) {
    try {
      const count = nested(depth);
      count(0);
      if (run(() => count(20000)) !== 20000) throw new Error("wrong sum");
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
}
console.log("ok");
