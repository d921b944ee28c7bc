function trace(body) {
  const log = [];
  try {
    log.push(body((item) => log.push(item)));
  } catch (error) {
    log.push(`threw ${error}`);
  }
  return log.join();
}

eq(trace((log) => { try { return "a"; } finally { log("f"); } }), "f,a");
eq(trace(() => { try { throw 1; } finally { return "b"; } }), "b");
eq(trace((log) => { try { try { throw 1; } finally { log("in"); } } finally { log("out"); } }), "in,out,threw 1");
eq(trace(() => { let x = 1; try { return x; } finally { x = 2; } }), "1");
eq(trace(() => { try { return 1; } finally { out: try { return 2; } finally { break out; } } }), "1");
eq(
  trace((log) => {
    outer: for (let i = 0; i < 4; i++) {
      do {
        try {
          const seen = () => i;
          if (seen() === 0) continue outer;
          if (i === 1) break;
          if (i === 2) continue;
          break outer;
        } finally {
          log(i);
        }
      } while (log("test") < 0);
      log("end");
    }
    return "done";
  }),
  "0,1,end,2,test,end,3,done",
);

// A handler runs in the scope of its `try`.
eq(trace(() => { let a = "outer"; (() => a); try { let b = "inner"; (() => b); throw 0; } catch { return a; } }), "outer");

// An iterator is closed outside the handlers that the jump has left.
const closing = (log, fail) => ({
  [Symbol.iterator]: () => ({ next: () => ({}), return() { log("close"); if (fail) throw "close"; return {}; } }),
});
eq(trace((log) => { for (const _ of closing(log, true)) try { break; } catch { log("caught"); } }), "close,threw close");
eq(trace((log) => { for (const _ of closing(log, true)) throw "body"; }), "close,threw body");
eq(trace((log) => { for (const _ of closing(log)) for (const _ of closing(log)) return "r"; }), "close,close,r");
eq(trace((log) => { a: for (const _ of [1, 2]) for (const _ of closing(log)) continue a; }), "close,close,");
eq(trace((log) => { const [a = log("default")] = closing(log); return a; }), "default,close,1");
eq(trace((log) => { const [{ a }] = closing(log); }).split(",")[0], "close");

function dense(x) {
  switch (x) {
    case -1: return "minus";
    case 0: return "zero";
    default: x = "other";
    case 2: return x;
    case 3: case 5: case 0: return "odd";
  }
}
same([-1, -0, 1, 2, 2.5, 3, "3", 5, 6, null].map(dense), ["minus", "zero", "other", 2, "other", "odd", "other", "odd", "other", "other"]);
function mixed(x) {
  switch (x) {
    case "a": return f();
    case null: return 2;
    case 1.5: return 3;
    case undefined: function f() { return 1; }
  }
}
same(["a", null, 1.5, undefined, 0].map(mixed), [1, 2, 3, undefined, undefined]);

const closures = [];
for (let i = 0, first = () => i; i < 2; i++) closures.push(first, () => i);
for (const key in { a: 1, b: 2 }) closures.push(() => key);
same(closures.map((it) => it()), [0, 0, 0, 1, "a", "b"]);

// Completion values.
eq(eval("1; var x = 2;"), 1);
eq(eval("1; if (false) 2;"), undefined);
eq(eval("1; do { 2; continue; } while (false)"), 2);
eq(eval("try { 1 } finally { 2 }"), 1);
eq(eval("try { 1; throw 0 } catch {}"), undefined);
eq(eval("do try { 1 } finally { 2; break } while (false)"), 2);
eq(eval("1; switch (0) { case 0: 2; break; }"), 2);

// Optional chains.
const chain = { a: { b() { return this === chain.a; } }, n: null };
same([chain.n?.x.y, chain.a?.b(), (chain?.a.b)(), chain.a.c?.(), chain.a?.["b"]?.(), delete chain.n?.x], [undefined, true, true, undefined, true, true]);
eq(chain.n?.x ? 1 : 2, 2);
throws(TypeError, () => (chain.n?.x)());
throws(TypeError, () => chain.a.c(), "chain.a.c is not a function");
