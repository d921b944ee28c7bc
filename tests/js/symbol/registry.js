// Descriptions and the registry.
same([Symbol().description, Symbol("").description, Symbol(1).description], [undefined, "", "1"]);
same([Symbol().toString(), Symbol.iterator.toString()], ["Symbol()", "Symbol(Symbol.iterator)"]);
throws(TypeError, () => new Symbol(), "Symbol is not a constructor");
throws(TypeError, () => Symbol.prototype.valueOf());

const registered = Array.from({ length: 20 }, (_, index) => Symbol.for(`key${index}`));
registered.forEach((symbol, index) => eq(Symbol.for("key" + index), symbol));
same([registered[3], Symbol("key3"), Symbol.iterator].map(Symbol.keyFor), ["key3", undefined, undefined]);
throws(TypeError, () => Symbol.keyFor("key3"), "key3 is not a symbol");
eq({ [Object(registered[0])]: 1 }[registered[0]], 1);
