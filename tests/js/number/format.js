// A tie is a tie of the exact value, and goes away from zero.
same([0.5, 2.5, -2.5, -0.1, -0, 1e21].map((x) => x.toFixed()), ["1", "3", "-3", "-0", "0", "1e+21"]);
same([1.005, 1.125, 1e20].map((x) => x.toFixed(2)), ["1.00", "1.13", "100000000000000000000.00"]);
same([0, 1.25, 1.45, 9.99, -12345].map((x) => x.toExponential(1)), ["0.0e+0", "1.3e+0", "1.4e+0", "1.0e+1", "-1.2e+4"]);
same([123.456, 5e-324, -0].map((x) => x.toExponential()), ["1.23456e+2", "5e-324", "0e+0"]);
same([0, 12.5, 99.9, 0.000001234, 1.234e-7].map((x) => x.toPrecision(2)), ["0.0", "13", "1.0e+2", "0.0000012", "1.2e-7"]);
eq((0.1).toPrecision(30), "0.100000000000000005551115123126");
eq(NaN.toPrecision(0), "NaN");
throws(RangeError, () => NaN.toFixed(101), "toFixed() digits argument must be between 0 and 100");

same([255, -255.5, 0.1, 2 ** 64, -0].map((x) => x.toString(16)), ["ff", "-ff.8", "0.1999999999999a", "10000000000000000", "0"]);
same([(1 / 3).toString(3), (0.1).toString(36), (5e-324).toString(2).length], ["0.1", "0.3lllllllllm", 1076]);
throws(RangeError, () => (1).toString(37), "toString() radix argument must be between 2 and 36");
same([1234567.8916, -1000, 0.0001, 100].map((x) => x.toLocaleString()), ["1,234,567.892", "-1,000", "0", "100"]);

same([Number(), Number(2n ** 64n), Number(" 0x10 "), new Number("3") + 1], [0, 2 ** 64, 16, 4]);
same([1, 1.5, 1e300, Infinity, "1"].map(Number.isInteger), [true, false, true, false, false]);
same([2 ** 53 - 1, 2 ** 53].map(Number.isSafeInteger), [true, false]);
eq(Number.parseInt, parseInt);
