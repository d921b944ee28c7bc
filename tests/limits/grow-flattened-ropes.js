// expect: heap-limit
// Flattens many ropes with no loop or call between them.
const ropes = Array.from({ length: 2000 }, (_, i) => "x".repeat(5e6 + i));
new Function("ropes", ropes.map((_, i) => `ropes[${i}][0];`).join(""))(ropes);
