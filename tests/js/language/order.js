// Locals are used in place as operands, unless a later part of the expression assigns them.
(function () {
  let a = 1;
  eq(a + (a = 5), 6);
  eq(a + a++ + a, 16);
  eq(a * [a = 2][0], 12);
  eq(a < ++a, true);
  eq((a = 1) + (a = 2), 3);
  a += a += 10;
  eq(a, 14);
  eq(a - ([a] = [4])[0], 10);
  eq(a + { x: (a = 0) }.x, 4);
  let o = { k: 1 };
  const first = o;
  o.k = o = 7;
  eq(first.k, 7);
  let i = 0;
  const list = [0, 0, 0];
  list[i] = i = 2;
  list[i--] = i;
  same(list, [2, 0, 1]);
  let f = (x) => x;
  eq(f((f = 3)), 3);
  switch (i) {
    case (i = 5):
      throw new Error("the discriminant changed");
    case 1:
  }
  let p = { x: 1, y: 2 }, y;
  ({ x: p, y } = p);
  same([p, y], [1, 2]);
})();

// Operands are exchanged only where that cannot be seen.
(function () {
  const log = [];
  const logged = (name, value) => ({ valueOf: () => (log.push(name), value), toString: () => (log.push(name), value) });
  const right = logged("right", 2);
  eq(logged("left", 1) < right, true);
  eq(logged("left", 3) * right, 6);
  eq(-logged("left", 3) * right, -6);
  eq(log.splice(0).join(), "left,right,left,right,left,right");
  eq(1 + `${right}`, "12");
  const counts = { k: 1 };
  counts[logged("key", "k")] += 1;
  counts[logged("key", "k")]++;
  counts[logged("key", "k")] &&= 9;
  eq(counts.k, 9);
  let text = "5";
  eq(text++, 5);
})();

// A `var` is undefined on each path that reads it before writing it, whatever the last call left in its register.
function litter(a, b, c, d, e, f, g, h) {}
function unwritten(flag) {
  if (flag) var a = 1;
  for (var i = 0; i < 1; i++) {
    var b = c;
    var c = 2;
  }
  try {
    var d = flag.x.y;
  } catch {}
  switch (flag) {
    case 1:
      var e = 1;
  }
  flag && (f = 1);
  var f;
  return [a, b, d, e, f];
}
litter(1, 2, 3, 4, 5, 6, 7, 8);
same(unwritten(0), [undefined, undefined, undefined, undefined, undefined]);

// Folding.
same([-0, 0 * -1, 1 << 31, 1 << 33, ~5, 1 | 2 | 4, 1 / 0, -(-2147483648), !0, !"", !NaN], [
  -0, -0, -2147483648, 2, -6, 7, Infinity, 2147483648, true, true, true,
]);
eq(((undefined) => undefined)(1), 1);
eq(((NaN) => typeof NaN)("x"), "string");

// Logical operators keep the value that decides them.
const values = [0, 1, null, "a"];
const and = (a, b) => (a ? b : a), or = (a, b) => (a ? a : b);
for (const a of values) {
  for (const b of values) {
    eq((a && b) || "c", or(and(a, b), "c"));
    eq((a || b) && "c", and(or(a, b), "c"));
    eq(a === 1 && b && !a, and(and(a === 1, b), false));
    eq(!a || b || a == null, or(or(!a, b), a === null));
    eq((a ?? b) || "c", or(a === null ? b : a, "c"));
    eq(((x, y) => x > 0 || (y && x))(a, b), or(a > 0, and(b, a)));
  }
}
