// Loaded before each script here. A probe must give what is expected, or else fail with the error of a limit.
/* exported probe, finish */
let failed = false;
function probe(name, run, expected) {
  let outcome;
  try {
    const value = run();
    outcome = value === expected ? "result" : "WRONG " + String(value).slice(0, 40);
  } catch (e) {
    const isLimit = e instanceof RangeError || e instanceof SyntaxError || e?.name === "InternalError";
    outcome = isLimit ? e.name : "WRONG " + String(e).slice(0, 80);
  }
  if (outcome.startsWith("WRONG")) failed = true;
  console.log(name + ": " + outcome);
}

function finish() {
  const sum = new Function("a", "return a.reduce((x, y) => x + y)");
  if (sum(JSON.parse("[1,2,3]")) !== 6 || !/^a+b$/.test("aab")) throw new Error("engine no longer works");
  if (failed) throw new Error("a probe had the wrong outcome");
  console.log("ok");
}
