// expect: heap-limit
// Each level of a recursion holds a half-built string, outside the heap.
const piece = "x".repeat(2 ** 20), again = { toString: () => [piece, again].join("") };
String(again);
