// The methods of generators, and the prototypes that iterators share.
function* echo() {
  try {
    yield yield 1;
  } catch (error) {
    yield error;
  } finally {
    yield "cleanup";
  }
}
const result = (value, done = false) => ({ value, done });
let it = echo();
same([it.next(), it.next(2), it.throw(3), it.return(4), it.next(), it.next()],
  [result(1), result(2), result(3), result("cleanup"), result(4, true), result(undefined, true)]);
same(echo().return(1), result(1, true));
throws(RangeError, () => echo().throw(new RangeError()));
throws(TypeError, () => it.next.call({}));
it = (function* () { it.next(); })();
throws(TypeError, () => it.next(), "Generator is already running");

eq(it instanceof Iterator, true);
throws(TypeError, () => new Iterator(), "Abstract class Iterator not directly constructable");
const own = new (class extends Iterator {})();
own[Symbol.toStringTag] = "Own";
same([String(own), String(Iterator.prototype), own[Symbol.iterator]() === own], ["[object Own]", "[object Iterator]", true]);
throws(TypeError, () => (Iterator.prototype.constructor = 1));

later(async () => {
  // Requests queue up, and a sync iterator's promises are awaited.
  const it = (async function* () { yield* [Promise.resolve(1), 2]; })();
  same(await Promise.all([it.next(), it.next(), it.return(Promise.resolve(3)), it.next()]),
    [result(1), result(2), result(3, true), result(undefined, true)]);
  eq(await it.next.call({}).catch((error) => error.name), "TypeError");

  const log = [];
  function* rejecting() {
    try { yield Promise.reject("rejected"); } finally { log.push("closed"); }
  }
  try { for await (const _ of rejecting()); } catch (reason) { log.push(reason); }
  same(log, ["closed", "rejected"]);
});
