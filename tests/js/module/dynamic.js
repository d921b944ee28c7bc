// `import()` from a script, and from the code that a script makes.
const failure = (promise) => promise.then(() => "no failure", (error) => `${error.name}: ${error.message}`);

later(async () => {
  const path = "./fixtures/counter.mjs";
  const all = await Promise.all([import(path), eval("import(path)"), new Function("it", "return import(it)")(path)]);
  same([new Set(all).size, all[0].limit], [1, 3]);
  same((await import("./fixtures/data.json", { with: { type: "json" } })).default, { list: [1, 2] });

  const cases = [
    [import("./fixtures/none.mjs"), "Error: Cannot find module './fixtures/none.mjs'"],
    [import("./fixtures/ambiguous.mjs"), "SyntaxError: The requested module './barrel.mjs' contains conflicting star"],
    [import("./fixtures/no-default.mjs"), "SyntaxError: The requested module './barrel.mjs' does not provide an export"],
    [import("./fixtures/data.json"), "SyntaxError"],
    [import(path, { with: { type: "css" } }), "TypeError: The module type 'css'"],
    [import(path, { with: { mode: "x" } }), "TypeError: Import attribute 'mode'"],
    [import(path, { with: { type: 1 } }), "TypeError: Import attribute values"],
    [import(path, 1), "TypeError: The second argument"],
    [import(Symbol()), "TypeError"],
  ].map(([promise, start]) => [failure(promise), start]);
  for (const [text, start] of cases) eq((await text).slice(0, start.length), start);
});
