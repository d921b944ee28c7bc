// Imports are live, however the exporter stores to them and however they were passed on.
import Anonymous, { count, last, increment, viaEval, viaPatterns, "the count" as quoted } from "./fixtures/counter.mjs";
import { renamed, count as starred, self } from "./fixtures/barrel.mjs";
import data from "./fixtures/data.json" with { type: "json" };

const copies = () => [count, quoted, renamed, starred, self.count, self[7], eval("count")];
for (let i = 1; i <= 200; i++) {
  increment();
  same(copies(), Array(7).fill(i));
}
viaEval(-1);
same(copies(), Array(7).fill(-1));
viaPatterns();
same([count, last], [13, "b"]);
throws(TypeError, () => eval("count = 1"), "Assignment to constant variable.");

same([Anonymous.name, data, eval("this")], ["default", { list: [1, 2] }, undefined]);
eq((() => import.meta)(), import.meta);
eq(/^file:\/\/\/.*\/module\/bindings\.mjs$/.test(import.meta.url), true);
