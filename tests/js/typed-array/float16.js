same([...new Float16Array([1.337, 65519.99, 65520, 2 ** -24, 2 ** -25, -0, NaN])], [1.3369140625, 65504, Infinity, 2 ** -24, 0, -0, NaN]);
// By way of a single-precision float, this would be a tie and go down.
eq(Math.f16round(1 + 2 ** -11 + 2 ** -40), 1 + 2 ** -10);
same([...new Float16Array([NaN, 1, -0, -2, 0]).sort()], [-2, -0, 0, 1, NaN]);
same([...new Int16Array(new Float16Array([1.5, -3]))], [1, -3]);
const view = new DataView(new ArrayBuffer(2));
view.setFloat16(0, -2);
same([view.getUint16(0), view.getFloat16(0)], [0xc000, -2]);
