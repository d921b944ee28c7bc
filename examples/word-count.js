// Counts the words of this file, and prints the most common ones.
const counts = new Map();
for (const [word] of read("examples/word-count.js").toLowerCase().matchAll(/[a-z]{3,}/g)) {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}
const ranked = [...counts].sort(([, a], [, b]) => b - a);
for (const [word, count] of ranked.slice(0, 5)) print(`${word.padEnd(8)} ${"#".repeat(count)}`);
