same([[], [-0], [1, -1], [1e20, 0.1, -1e20], [5e-324, 5e-324]].map(Math.sumPrecise), [-0, -0, 0, 0.1, 1e-323]);
same([[1e308, 1e308, -1e308], [1e308, 1e308], [Infinity, -Infinity]].map(Math.sumPrecise), [1e308, Infinity, NaN]);
// The last term breaks a tie from far below.
eq(Math.sumPrecise([1, 2 ** -53]), 1);
eq(Math.sumPrecise([1, 2 ** -53, 5e-324]), 1 + 2 ** -52);
throws(TypeError, () => Math.sumPrecise(["1"]));
