// Runs one case of the topic that follows it in the script, named by `WANTED`, and prints `NAME: MICROSECONDS`.
//
// `bench(name, [small, large], prepare)` declares two cases. `prepare(size)` makes the input and gives the function to
// time. That gives a number, or a promise of one, which depends on all of its work; the last line has that checksum.
/* global WANTED */
/* exported bench, random, words, records */
const WARM_UP_MS = 150, BATCH_MS = 20, BATCHES = 10;

function random(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

// Lower-case words, of which a few are common and most are rare.
function words(count, seed = 1) {
  const next = random(seed), syllables = "ka lo mi ne su ra te vo pa qui dor en ith ul ban ex".split(" ");
  const word = () => Array.from({ length: 1 + next(5) }, () => syllables[next(syllables.length)]).join("");
  return Array.from({ length: count }, word);
}

// What a web service might send.
function records(count) {
  const next = random(7), names = words(count * 8), word = () => names[next(names.length)];
  return Array.from({ length: count }, (_, id) => ({
    id,
    name: `${word()} ${word()}`,
    email: `${word()}@${word()}.example`,
    active: next(2) === 0,
    balance: next(1000000) / 100,
    position: { latitude: next(180000000) / 1e6 - 90, longitude: next(360000000) / 1e6 - 180 },
    tags: Array.from({ length: next(5) }, word),
    manager: next(4) === 0 ? null : next(count),
    about: Array.from({ length: 5 + next(20) }, word).join(" ") + (next(8) === 0 ? '\n"quoted"' : "."),
  }));
}

// The fastest batch counts, since other work on the machine only ever adds time.
async function measure(name, body) {
  const first = body(), isAsync = first instanceof Promise, checksum = await first;
  async function time(calls) {
    const start = performance.now();
    for (let call = 0; call < calls; call++) {
      if ((isAsync ? await body() : body()) !== checksum) throw new Error("the result changed");
    }
    return performance.now() - start;
  }
  let calls = 1, best = Infinity;
  for (let spent = 0; spent < WARM_UP_MS;) {
    const elapsed = await time(calls);
    spent += elapsed;
    calls = Math.max(1, Math.min(calls * 4, Math.round((calls * BATCH_MS) / elapsed)));
  }
  for (let batch = 0; batch < BATCHES; batch++) best = Math.min(best, (await time(calls)) / calls);
  console.log(`${name}: ${best * 1000}\n${name} ${checksum}`);
}

function bench(name, [small, large], prepare) {
  if (WANTED === `${name}/small`) measure(WANTED, prepare(small));
  if (WANTED === `${name}/large`) measure(WANTED, prepare(large));
}
