const regexp = /a/gi;
eq(RegExp(regexp), regexp);
same([new RegExp(regexp), new RegExp(regexp, "m"), RegExp(), RegExp(null)].map(String), ["/a/gi", "/a/m", "/(?:)/", "/null/"]);
eq(String(new RegExp({ [Symbol.match]: true, source: "b", flags: "y" })), "/b/y");
eq(new RegExp("", "yusmigd").flags, "dgimsuy");
eq(new RegExp("/[/]\\/\\\\/\n\\\u2028").source, "\\/[/]\\/\\\\\\/\\n\\u2028");
same([RegExp.prototype.source, RegExp.prototype.global, RegExp.prototype.flags], ["(?:)", undefined, ""]);
throws(SyntaxError, () => RegExp("", "gg"), "Invalid flags supplied to RegExp constructor 'gg'");
throws(SyntaxError, () => RegExp("*", "g"), "Invalid regular expression: /*/g: Nothing to repeat");

eq(RegExp.escape("a1.b/-_ \n\u2028😀\ud800"), "\\x611\\.b\\/\\x2d_\\x20\\n\\u2028😀\\ud800");
throws(TypeError, () => RegExp.escape(1));
