// Idioms that take minutes if any step of them costs time in proportion to the whole.
const N = 300000;

const queue = Array.from({ length: N }, (_, id) => id);
for (let id = N; id < 2 * N; id++) queue.push(queue.shift() + N);
for (let id = N; id > 0; id--) queue.unshift(id - 1);
same([queue.length, queue[0], queue[N], queue.at(-1)], [2 * N, 0, N, 2 * N - 1]);

const cache = new Map(), cursor = cache.keys();
for (let key = 0; key < N; key++) {
  cache.delete("pinned");
  cache.set(key, key).set("pinned", key);
  if (cache.size > N / 2) cache.delete(cache.keys().next().value);
}
same([cache.size, cursor.next().value], [N / 2, N / 2 + 1]);

let tail = "", head = "", nested = "x", sum = 0;
for (let i = 0; i < N; i++) {
  tail += i === N - 1 ? "\u20ac" : "ab";
  sum += tail.charCodeAt(tail.length - 1);
  head = `${i % 10},${head}`;
  nested = `(${nested})`;
}
same([sum, head.slice(0, 4), nested.indexOf("x")], [98 * (N - 1) + 0x20ac, "9,8,", N]);
eq(new Set([nested]).has("(".repeat(N) + "x" + ")".repeat(N)), true);

for (const rank of [(at) => at, (at) => -(at >> 2), (at) => (at * 7919) % 3]) {
  let calls = 0;
  const rows = Array.from({ length: N / 10 }, (_, at) => ({ at, rank: rank(at) })).sort((a, b) => (calls++, a.rank - b.rank));
  eq(rows.every((row, i) => i === 0 || (row.rank - rows[i - 1].rank || row.at - rows[i - 1].at) > 0), true);
  eq(calls < 2 * N, true);
}

const spaced = "ab ".repeat(N), token = /\w+|\s/y;
let tokens = 0;
while (token.test(spaced)) tokens++;
eq(tokens, 2 * N);
