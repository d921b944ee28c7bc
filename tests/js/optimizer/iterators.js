// A loop that is entered in the middle resumes a generator, and returns its own result.
function* numbers(log) {
  try {
    for (let i = 0; i < 3; i++) yield i;
  } finally {
    log.push("closed");
  }
}
function sum(log) {
  let total = 0;
  for (const n of numbers(log)) total += n;
  return total;
}
for (let i = 0; i < 20; i++) {
  const log = [];
  same([sum(log), log], [3, ["closed"]]);
}

// Destructuring closes an array's iterator once that has a `return`.
let closed = 0;
Object.getPrototypeOf([].values()).return = () => (closed++, {});
function swap(a, b) {
  for (let i = 0; i < 3; i++) [a, b] = [b, a];
  return a - b;
}
for (let i = 0; i < 20; i++) eq(swap(1, 3), 2);
eq(closed, 60);
