// Each realm has its own intrinsics, and functions keep theirs wherever they are called.
const other = $262.createRealm(), far = other.global;
same([far.Array === Array, Array.isArray(new far.Array()), far.Symbol.for("a") === Symbol.for("a")], [false, true, true]);
other.evalScript("let lexical = 1; String.prototype.mark = 'far'; function mark(text) { return text.mark; }");
eq(typeof lexical, "undefined");
for (let i = 0; i < 50; i++) same([far.mark(""), "".mark], ["far", undefined]);
throws(far.TypeError, () => far.mark(null));

// A proxy has no realm, and what a constructor returns is checked in its caller's.
const Proxied = new far.Proxy(function () {}, { apply: (_target, _this, list) => list, construct: () => 1 });
eq(Proxied() instanceof Array, true);
throws(TypeError, () => new Proxied());
throws(TypeError, () => new (far.eval("(class extends Object { constructor() { return 1; } })"))());
throws(ReferenceError, () => new (far.eval("(class extends Object { constructor() {} })"))());

const target = new far.Function();
target.prototype = null;
eq(Object.getPrototypeOf(Reflect.construct(Map, [], target)), far.Map.prototype);
