same([0.5, -0.5, -0.6, 2.5, -2.5, 0.49999999999999994, 2 ** 52 + 1, -0].map(Math.round), [1, -0, -1, 3, -2, 0, 2 ** 52 + 1, -0]);
same([1.5, -1.5, -0.5, -0, 1e300, NaN].map(Math.floor), [1, -2, -1, -0, 1e300, NaN]);
same([1.5, -1.5, -0.5, 0, -Infinity].map(Math.ceil), [2, -1, -0, 0, -Infinity]);
same([1.9, -0.9, "7.5"].map(Math.trunc), [1, -0, 7]);
same([-3, 0, -0, NaN].map(Math.sign), [-1, 0, -0, NaN]);
eq(Math.abs(-(2 ** 31)), 2 ** 31);

same([Math.max(), Math.min(), Math.max(0, -0), Math.min(0, -0)], [-Infinity, Infinity, 0, -0]);
same([Math.max(1, NaN, 2), Math.min(NaN, 1), Math.max(1, 2.5, "2"), Math.min(3, -4)], [NaN, NaN, 2.5, -4]);
let conversions = 0;
Math.max(NaN, { valueOf: () => conversions++ });
eq(conversions, 1);

same([Math.hypot(), Math.hypot(3, -4), Math.hypot(NaN, Infinity), Math.hypot(1e300, 1e300) < Infinity], [0, 5, Infinity, true]);
same([Math.imul(0xffffffff, 5), Math.clz32(0), Math.clz32(-1), Math.fround(0.1)], [-5, 32, 0, 0.10000000149011612]);
same([Math.pow(1, Infinity), Math.pow(NaN, 0), Math.cbrt(27), Math.log10(1000), Math.log2(8)], [NaN, 1, 3, 3, 3]);

const draws = new Set(Array.from({ length: 20 }, Math.random));
eq(draws.size, 20);
eq([...draws].every((x) => x >= 0 && x < 1), true);
