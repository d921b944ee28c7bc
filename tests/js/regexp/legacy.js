const statics = () => ["$_", "$&", "$`", "$'", "$+", "$1", "$2", "$3"].map((key) => RegExp[key]);

/(?<=a)(b)(x)?/.test("babc");
same(statics(), ["babc", "b", "ba", "c", "", "b", "", ""]);
/z/.test("a failure changes nothing");
RegExp.input = 1;
same(statics(), ["1", "b", "ba", "c", "", "b", "", ""]);

"a1b2c".split(/(\d)/);
same(statics(), ["a1b2c", "2", "a1b", "c", "2", "2", "", ""]);
eq("ab".replace(/(.)/g, () => RegExp.$1), "bb");

const recompiled = /(a)/;
recompiled.test("a");
recompiled.compile("b");
eq(RegExp.$1, "a");
