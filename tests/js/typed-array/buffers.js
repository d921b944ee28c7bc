const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
const tracking = new Uint8Array(buffer).fill(1);
const fixed = new Uint8Array(buffer, 1, 3);
buffer.resize(2);
same([tracking.length, fixed.length, fixed.byteOffset, fixed[0]], [2, 0, 0, undefined]);
throws(TypeError, () => fixed.fill(0));
buffer.resize(6);
same([...tracking], [1, 1, 0, 0, 0, 0]);
throws(RangeError, () => buffer.resize(9));

// An argument's conversion shrinks the buffer under each method.
const shrinking = (value) => (buffer.resize(6), tracking.fill(1), { valueOf: () => (buffer.resize(2), value) });
same([...tracking.fill(5, shrinking(1))], [1, 5]);
same([...tracking.slice(shrinking(1))], [1, 0, 0, 0, 0]);
same([...tracking.copyWithin(shrinking(4), 0)], [1, 1]);
same([tracking.includes(undefined, shrinking(0)), tracking.lastIndexOf(1, shrinking(5))], [true, 1]);
eq(buffer.slice(shrinking(3)).byteLength, 3);

const moved = buffer.transfer(3);
same([buffer.detached, buffer.byteLength, tracking.length, moved.resizable], [true, 0, 0, true]);
same([...new Uint8Array(moved.transferToFixedLength())], [1, 1, 0]);
throws(TypeError, () => buffer.slice());
throws(TypeError, () => [...tracking]);
throws(RangeError, () => new ArrayBuffer(2 ** 50), "Array buffer allocation failed");
same([tracking, new DataView(new ArrayBuffer(0)), buffer].map(ArrayBuffer.isView), [true, true, false]);
