const shared = new SharedArrayBuffer(8, { maxByteLength: 16 }), words = new Int32Array(shared);
same([Atomics.store(words, 1, 7.9), Atomics.add(words, 1, -8), Atomics.load(words, 1)], [7, 7, -1]);
same([Atomics.compareExchange(words, 1, 2 ** 32 - 1, 3), Atomics.compareExchange(words, 1, 0, 4), words[1]], [-1, 3, 3]);
eq(Atomics.sub(new BigUint64Array(1), 0, 1n), 0n);
throws(RangeError, () => Atomics.load(words, 2));
shared.grow(16);
same([words.length, Atomics.load(words, 3), shared.slice(4).byteLength], [4, 0, 12]);
throws(RangeError, () => shared.grow(8));
throws(TypeError, () => Atomics.load(new Float32Array(1), 0));
same([...words.sort()], [0, 0, 0, 3]);

const shrinking = new ArrayBuffer(8, { maxByteLength: 8 });
throws(RangeError, () => Atomics.store(new Int32Array(shrinking), 1, { valueOf: () => shrinking.resize(4) }));

same([Atomics.wait(words, 0, 1), Atomics.wait(words, 0, 0, 1)], ["not-equal", "timed-out"]);
same(Atomics.waitAsync(words, 0, 0, 0), { async: false, value: "timed-out" });
later(async () => {
  const waits = [Infinity, 1e6, 1].map((timeout) => Atomics.waitAsync(words, 0, 0, timeout).value);
  eq(Atomics.notify(words, 0, 2), 2);
  same(await Promise.all(waits), ["ok", "ok", "timed-out"]);
  eq(Atomics.notify(words, 0), 0);
});
