// Usage: node as-script.cjs [--time-compile] FILE
// Runs FILE as a classic script, as a shell would, so that its top-level declarations are globals. With
// --time-compile, only compiles it, and reports the time as hemi-shell does.
const fs = require("node:fs");
const vm = require("node:vm");

const filename = process.argv.at(-1);
const source = fs.readFileSync(filename, "utf8");
const start = performance.now();
const script = new vm.Script(source, { filename });
if (process.argv.includes("--time-compile")) console.error(`compile: ${performance.now() - start} ms`);
else script.runInThisContext();
