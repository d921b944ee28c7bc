// Iterators keep their place through deletion, growth, shrinking and clearing.
const set = new Set([0, 1, 2]), cursor = set.values();
cursor.next();
for (let i = 3; i < 200; i++) set.add(i);
for (let i = 0; i < 198; i++) set.delete(i);
eq(cursor.next().value, 198);
set.clear();
set.add("fresh");
same([...cursor], ["fresh"]);
set.add("late");
eq(cursor.next().done, true);

const seen = [];
new Map([[1, "a"], [2, "b"]]).forEach(function (value, key, map) {
  seen.push(this + value + key);
  if (map.delete(2)) map.set(3, "c");
}, "-");
same(seen, ["-a1", "-c3"]);

// New iterators skip a growing run of gaps, behind a key that stays and at the very start.
const cache = new Map([["kept", 0]]);
for (let i = 0; i < 60; i++) {
  cache.set(i, i).delete(i - 5);
  if (i === 30) cache.delete("kept");
  same([...cache.keys()].slice(i < 30 ? 1 : 0)[0], Math.max(0, i - 4));
}
same([...new Set("aba").entries()], [["a", "a"], ["b", "b"]]);
throws(TypeError, () => cursor.next.call(cache.keys()));

// A copy starts where its source's iterator is, finishes that, and is its own from then on.
{
  const original = new Map([[1, "a"], [2, "b"], [3, "c"]]), unread = original.entries(), started = original.entries();
  started.next();
  original.delete(2);
  const copy = new Map(unread).set(4, "d");
  same([[...copy.keys()], [...new Map(started)], unread.next().done, original.size], [[1, 3, 4], [[3, "c"]], true, 2]);
  same([...new Set(new Set([1]).entries())], [[1, 1]]);
}
