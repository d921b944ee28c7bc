// expect: heap-limit
// Each level of a recursion holds the places of all its matches.
const text = "x".repeat(2 ** 17), again = () => text.replace(/x/g, again);
again();
