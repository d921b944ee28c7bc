const bytes = Uint8Array.of(0xfb, 0xff, 0, 0x10);
same([bytes.toBase64(), bytes.toBase64({ alphabet: "base64url", omitPadding: true })], ["+/8AEA==", "-_8AEA"]);
eq(bytes.toHex(), "fbff0010");
for (const text of ["+/8AEA==", " +/8A\nEA", "+/8AEB= ="]) eq(Uint8Array.fromBase64(text).toHex(), "fbff0010");
for (const text of ["A", "AA=", "AA==A", "-_8A"]) throws(SyntaxError, () => Uint8Array.fromBase64(text));
throws(SyntaxError, () => Uint8Array.fromBase64("EB==", { lastChunkHandling: "strict" }));
eq(Uint8Array.fromBase64("AAAAEA", { lastChunkHandling: "stop-before-partial" }).length, 3);

// Only whole chunks are stored, and those before an error stay.
same(bytes.setFromBase64("AQIDBAUG"), { read: 4, written: 3 });
throws(SyntaxError, () => bytes.setFromHex("aAxx"));
eq(bytes.toHex(), "aa020310");
