// The shortest spelling of each of these ends in the midpoint, and only the exact value says which way to round.
same([1.005.toPrecision(3), 1.25.toPrecision(2), 1.35.toPrecision(2), 1.45.toPrecision(2)], ["1.00", "1.3", "1.4", "1.4"]);
same([0.1.toPrecision(15), 0.1.toPrecision(21), 5e-324.toPrecision(3)], ["0.100000000000000", "0.100000000000000005551", "4.94e-324"]);
same([999.96.toPrecision(4), 1e21.toPrecision(2), 0.00000123.toPrecision(2), (0).toPrecision(3)], ["1000", "1.0e+21", "0.0000012", "0.00"]);
same([(-1200).toExponential(), (0).toExponential(), 0.00015.toExponential(3)], ["-1.2e+3", "0e+0", "1.500e-4"]);
same([(0).toString(2), (2 ** 32 - 1).toString(16), (35).toString(36), (-255).toString(16)], ["0", "ffffffff", "z", "-ff"]);
same(["Infinityx", "infinity", "+.5e1e", "1e", "-.", "5.\u0100"].map(parseFloat), [Infinity, NaN, 5, 1, NaN, 5]);
