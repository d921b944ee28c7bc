const target = {}, ref = new WeakRef(target), symbol = Symbol();
eq(ref.deref(), target);
eq(new WeakRef(symbol).deref(), symbol);
throws(TypeError, () => new WeakRef(Symbol.for("registered")));

// Nothing else refers to these, but they last until the job ends.
const refs = Array.from({ length: 200 }, (_, id) => new WeakRef({ id }));
eq(refs.every((it, id) => it.deref().id === id), true);

const registry = new FinalizationRegistry(() => {}), token = {};
for (let i = 0; i < 100; i++) registry.register(target, i, token);
same([registry.unregister(token), registry.unregister(token)], [true, false]);
throws(TypeError, () => registry.register(target, target));
throws(TypeError, () => registry.register(target, 0, 1));
