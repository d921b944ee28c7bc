// Calls, exceptions and loops that cross between tiers.
function sum(a, b, c) { return `${this?.tag}:${a},${b},${c}:${arguments.length}`; }
const self = { tag: "t" };
for (let i = 0; i < 30; i++) {
  eq(sum.call(self, 1), "t:1,undefined,undefined:1");
  eq(sum.call.call(sum, self, 1, 2, 3, 4), "t:1,2,3:4");
  eq(sum.apply(self, { length: 2, 0: 1 }), "t:1,undefined,undefined:2");
  eq(sum.bind(self)(1), "t:1,undefined,undefined:1");
  eq(sum.bind(self, 1).bind(null, 2)(...[3]), "t:1,2,3:3");
}

function Pair(a, b) { this.both = [a, b, new.target === Pair]; }
same(new (Pair.bind(null, 1))(2).both, [1, 2, true]);

// The loop changes tier in the middle, with a handler, a scope and an iterator live.
function changeTier() {
  const closures = [];
  let caught = 0;
  for (const round of [1, 2]) {
    for (let i = 0; i < 150; i++) {
      try {
        if (i % 50 === 0) closures.push(() => i * round);
        ({ get fail() { if (i % 10 === 0) throw i; return 0; } }).fail;
      } catch (thrown) {
        caught += thrown;
      }
    }
  }
  return [caught, closures.map((f) => f())];
}
same(changeTier(), [2100, [0, 50, 100, 0, 100, 200]]);

// A generator that starts in the interpreter and resumes in machine code.
function* counter() { try { for (let i = 0; ; i++) yield i; } finally { yield "done"; } }
const generator = counter();
for (let i = 0; i < 200; i++) generator.next();
same([generator.next().value, generator.return(1).value, generator.next()], [200, "done", { value: 1, done: true }]);

// An exception passes through interpreted, compiled and native frames.
const hot = (f) => f();
for (let i = 0; i < 50; i++) hot(() => i);
throws(RangeError, () => hot(() => Reflect.apply(hot, null, [() => [0].map(() => hot(() => new Array(-1)))])));
