function counter(limit = Infinity, log = []) {
  let n = 0;
  return {
    __proto__: Iterator.prototype,
    next: () => ({ done: n === limit, get value() { log.push("value"); return n - 1; }, bump: n < limit && n++ }),
    return: () => (log.push("return"), {}),
  };
}

same(counter().map((n, i) => n * 10 + i).filter((n) => n % 2).drop(1).take(2).toArray(), [33, 55]);
same(counter(3).flatMap((n) => [n, -n - 1]).toArray(), [0, -1, 1, -2, 2, -3]);
same(counter(5).chunks(2).toArray(), [[0, 1], [2, 3], [4]]);
same(counter(4).windows(3).toArray(), [[0, 1, 2], [1, 2, 3]]);
same([counter(2).windows(3).toArray(), counter(2).windows(3, "allow-partial").toArray()], [[], [[0, 1]]]);
same([counter(4).reduce((a, b) => a + b), counter().find((n) => n > 2), counter(3).includes(1, 2)], [6, 3, false]);
same(Iterator.concat([1], new Set([2]), counter(1)).toArray(), [1, 2, 0]);
same(Iterator.zip([[1, 2], ["a"]], { mode: "longest", padding: [0, "-"] }).toArray(), [[1, "a"], [2, "-"]]);
same(Iterator.zipKeyed({ a: [1, 2], b: counter() }).toArray(), [{ a: 1, b: 0 }, { a: 2, b: 1 }]);
throws(TypeError, () => Iterator.zip([[1], []], { mode: "strict" }).toArray());
same(Iterator.from({ next: () => ({ done: true }) }).toArray(), []);

// Dropped values are not read, and a source is closed once, however its helper ends.
let log = [];
counter(9, log).drop(3).take(1).toArray();
same(log, ["value", "return"]);
throws(RangeError, () => counter(9, (log = [])).take(-1));
same(log, ["return"]);
const failing = counter(9, (log = [])).map(() => null.x);
throws(TypeError, () => failing.next());
same([failing.next().done, failing.return().done, log], [true, true, ["value", "return"]]);
const reentrant = counter().map(() => reentrant.next());
throws(TypeError, () => reentrant.next(), "Generator is already running");
