const buffer = new ArrayBuffer(10, { maxByteLength: 10 });
const view = new DataView(buffer, 1);
view.setUint32(0, 0x80010203);
same([...new Uint8Array(buffer, 0, 5)], [0, 0x80, 1, 2, 3]);
same([view.getInt8(0), view.getInt16(0), view.getUint16(1, true), view.getInt32(0, true)], [-128, -32767, 0x201, 0x3020180]);
view.setFloat64(1, -1.5, true);
same([view.getFloat64(1, true), view.getUint8(8)], [-1.5, 0xbf]);
view.setBigInt64(0, -1n);
same([view.getBigUint64(0), view.getFloat64(0), view.getFloat32(0)], [2n ** 64n - 1n, NaN, NaN]);

throws(RangeError, () => view.getUint16(8), "Offset is outside the bounds of the DataView");
throws(RangeError, () => view.getUint8(-1));
throws(RangeError, () => view.setUint8(5, { valueOf: () => buffer.resize(2) }));
eq(view.byteLength, 1);
buffer.resize(0);
throws(TypeError, () => view.byteLength);
throws(TypeError, () => view.getUint8.call(new Uint8Array(1), 0));
