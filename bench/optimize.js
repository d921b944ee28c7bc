// How long optimizing one function takes, on an engine that is told to do it on the main thread: the longest of many
// calls. Follows `const WANTED = "KIND/STATEMENTS"`.
const STATEMENTS = {
  guards: (i) => `s = (s + o.p${i % 8} * a[${i % 16}]) | 0;`,
  branches: (i) => `if ((n + ${i}) & 1) s = (s + o.p${i % 8}) | 0; else t ^= a[${i % 16}];`,
  calls: (i) => `s = (s + o.scale(a[${i % 16}])) | 0;`,
  loops: (i) => `for (let i = 0; i < 2; i++) s = (s + a[i] + o.p${i % 8}) | 0;`,
};
const WARM_UP_CALLS = 100, CALLS = 100000, COPIES = 5;

class Subject {
  constructor() {
    for (let i = 0; i < 8; i++) this["p" + i] = i;
  }
  scale(value) {
    return value * this.p3;
  }
}

function longestCall(copy) {
  const [kind, count] = WANTED.split("/");
  const body = Array.from({ length: Number(count) }, (_, i) => STATEMENTS[kind](i)).join("\n");
  const f = new Function("o", "a", "n", `let s = ${copy}, t = 0; ${body} return s + t;`);
  const subject = new Subject(), array = Array.from({ length: 16 }, (_, i) => i);
  let longest = 0;
  for (let call = 0; call < CALLS; call++) {
    const start = performance.now();
    // Reflection keeps the function from being inlined here.
    Reflect.apply(f, undefined, [subject, array, call]);
    if (call >= WARM_UP_CALLS) longest = Math.max(longest, performance.now() - start);
  }
  return longest;
}

// Interruptions only ever add to a pause.
const pauses = Array.from({ length: COPIES }, (_, copy) => longestCall(copy));
console.log(`${WANTED}: ${Math.min(...pauses) * 1000}\ndone`);
