same([...new Uint8Array([1, 257, -1, "2", 1.9, , 3])], [1, 1, 255, 2, 1, 0, 3]);
same([...new Uint8ClampedArray(new Int8Array([-1, 5]))], [0, 5]);
same([...new Float32Array(new Set([0.5]))], [0.5]);
same([...new BigUint64Array({ length: 1, 0: -1n })], [2n ** 64n - 1n]);
same([...Int16Array.from("12", (x, i) => x * 10 + i), ...Int8Array.of(200)], [10, 21, -56]);
throws(TypeError, () => new BigInt64Array(new Int8Array(0)));
throws(TypeError, () => Uint8Array(1), "Constructor Uint8Array requires 'new'");
throws(RangeError, () => new Uint8Array(-1), "Invalid typed array length: -1");

// An iterable is read to its end before any value is converted.
const source = [{ valueOf: () => (source[1] = 9) }, 2];
same([...new Uint8Array(source)], [9, 2]);

const buffer = new ArrayBuffer(8);
const view = new Uint16Array(buffer, 2, 2);
same([view.length, view.byteOffset, view.byteLength, view[Symbol.toStringTag]], [2, 2, 4, "Uint16Array"]);
throws(RangeError, () => new Uint16Array(buffer, 1), "start offset of Uint16Array should be a multiple of 2");
throws(RangeError, () => new Uint16Array(buffer, 2, 4));

class Bytes extends Uint8Array {}
const bytes = new Bytes(4);
eq([bytes.slice(), bytes.subarray(1), bytes.map((x) => x), Bytes.of()].every((x) => x instanceof Bytes), true);
eq(bytes.toReversed().constructor, Uint8Array);

Object.setPrototypeOf(Uint16Array, { [Symbol.species]: Int32Array });
eq(view.slice().constructor, Int32Array);
