// parseInt, parseFloat and their neighbours.
for (const [input, radix, want] of [
  [" \n12px", undefined, 12], ["-0", undefined, -0], ["+0x1F", undefined, 31], ["0x1F", 10, 0], ["0x", 16, NaN],
  ["zZ", 36, 1295], ["12", 2, 1], ["1", 1, NaN], ["1", 37, NaN], ["11", 2 ** 32 + 2, 3], ["", undefined, NaN],
  [-7.9, undefined, -7], [-0.5, undefined, -0], [1e21, 10, 1], [5e-7, undefined, 5], [11, 16, 17], [null, 36, 1112745],
  ["9007199254740993000000001", 10, 9007199254740993000000001], ["20000000000001000001", 16, 0x20000000000001000001],
]) eq(parseInt(input, radix), want);

for (const [input, want] of [
  ["\u2003 1.5e2x", 150], [".5.5", 0.5], ["1e", 1], ["-Infinityx", -Infinity], ["0x1", 0], ["-0", -0], [-0, 0], [".", NaN],
]) eq(parseFloat(input), want);

same([isNaN("x"), isNaN(""), isFinite("1"), isFinite(Infinity)], [true, false, true, false]);
eq(Number.parseInt, parseInt);
for (const name of ["undefined", "NaN", "Infinity"]) eq(Reflect.set(globalThis, name, 1), false);
same([(0, eval)("this") === globalThis, (0, eval)(5)], [true, 5]);
