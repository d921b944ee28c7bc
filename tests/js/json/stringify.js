const { stringify } = JSON;
eq(stringify([-0, 1e21, NaN, null, true, undefined, , () => {}, Symbol()]), "[0,1e+21,null,null,true,null,null,null,null]");
eq(stringify({ b: undefined, a: {}, 1: [], [Symbol()]: 1, get g() { return 2; } }), '{"1":[],"a":{},"g":2}');
eq(stringify(undefined), undefined);
eq(stringify('sixteen or more plain units "\\\b\f\n\r\t\x01é'), String.raw`"sixteen or more plain units \"\\\b\f\n\r\t\u0001é"`);
eq(stringify("😀\ud800a\udc00\ud800"), '"😀\\ud800a\\udc00\\ud800"');
eq(stringify([Object(1), Object("a"), Object(false), Object(Symbol()), new Proxy([1], {})]), '[1,"a",false,{},[1]]');
eq(stringify({ k: { toJSON: (key) => key }, a: [{ toJSON: (key) => key }] }), '{"k":"k","a":["0"]}');
throws(TypeError, () => stringify([1n]), "Do not know how to serialize a BigInt");

eq(stringify({ a: [1, {}], b: { c: undefined } }, null, 1), '{\n "a": [\n  1,\n  {}\n ],\n "b": {}\n}');
eq(stringify([1], null, "0123456789ab"), "[\n01234567891\n]");
eq(stringify({ a: 1, b: { a: 2, c: 3 }, 1: 4 }, ["b", 1, "a", "b", null]), '{"b":{"a":2},"1":4,"a":1}');
eq(stringify({ a: 1, b: 2 }, function (key, value) { return key === "a" ? this.b : value; }), '{"a":2,"b":2}');

// The keys are fixed first, and each value is read in its turn.
eq(stringify({ __proto__: { c: 5 }, get a() { delete this.b; delete this.c; return (this.d = 1); }, b: 2, c: 3 }), '{"a":1,"c":5}');

const shared = {}, cycle = { a: [{}] };
eq(stringify([shared, shared]), "[{},{}]");
cycle.a[0].back = cycle;
throws(TypeError, () => stringify(cycle), `Converting circular structure to JSON
    --> starting at object with constructor 'Object'
    |     property 'a' -> object with constructor 'Array'
    |     index 0 -> object with constructor 'Object'
    --- property 'back' closes the circle`);

const raw = JSON.rawJSON("1.000");
same([stringify({ raw }), JSON.isRawJSON(raw), JSON.isRawJSON({ ...raw }), Object.isFrozen(raw)], ['{"raw":1.000}', true, false, true]);
for (const source of ["", " 1", "{}", "x"]) throws(SyntaxError, () => JSON.rawJSON(source));
