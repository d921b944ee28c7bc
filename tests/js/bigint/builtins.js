same([-0, 2 ** 63, -(2 ** 63), true, " 0b11 ", ""].map(BigInt), [0n, 1n << 63n, -(1n << 63n), 1n, 3n, 0n]);
throws(RangeError, () => BigInt(1.5));
throws(SyntaxError, () => BigInt("1_0"));
throws(TypeError, () => new BigInt(1));

same([0, 1, 8, 64, 65].map((bits) => BigInt.asUintN(bits, -1n)), [0n, 1n, 255n, 2n ** 64n - 1n, 2n ** 65n - 1n]);
same([0, 8, 9, 2 ** 40].map((bits) => BigInt.asIntN(bits, 255n)), [0n, -1n, 255n, 255n]);
eq(BigInt.asIntN(128, 1n << 127n), -(1n << 127n));
throws(RangeError, () => BigInt.asUintN(2 ** 40, -1n));

same([(-255n).toString(16), (35n).toString(36), (-1234567n).toLocaleString()], ["-ff", "z", "-1,234,567"]);
