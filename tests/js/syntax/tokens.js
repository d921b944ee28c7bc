same([0x1f, 0o17, 0b11, 017, 019, 08.5, 1_000.0_1, .5e1, 1e-2], [31, 15, 3, 15, 19, 8.5, 1000.01, 5, 0.01]);
eq("\x41\u0042\u{43}\104\8\0\q\
", "ABCD8\u0000q");
eq("\ud83d\ude00", "😀");
eq("\ud83d".length, 1);
eq(eval("'\ud83d\\ude00'"), "😀");
eq(eval("'\\ud83d\ude00'"), "😀");
eq({ "\ud83d\ude00": 1 }["😀"], 1);
same(eval("(s => [s[0], s.raw[0]])`a\r\nb\rc\\r`"), ["a\nb\nc\r", "a\nb\nc\\r"]);
same((s => [s[0], s.raw[0]])`\u{`, [undefined, "\\u{"]);
eq(`a${{ b: `${1}}` }.b}$`, "a1}$");

var \u0061b = 1, ñ = 2, 𐐀 = 3, instanceog = 4;
eq(ab + ñ + \u{10400} + instanceog, 10);
eq({ \u0069f: 1 }.if, 1);
same(Object.keys({ 1.0: 0, 0x10: 0, 1e21: 0, 2n: 0 }), ["1", "2", "16", "1e+21"]);

eq(eval("#!line\n1"), 1);
eq(eval("\ufeff1\u00a0+\u20281"), 2);
eq(eval("1 <!-- comment\n--> comment\n+ 1 /*\n*/ --> comment"), 2);
eq(eval("var n = 2; n --> 1"), true);
eq(eval("1 // – not a line end\u20282"), 2);
eq(true ?.5 : 1, 0.5);
eq(4 /2/ 1, 2);
eq(eval("if (1) /=[/]/.source"), "=[/]");
