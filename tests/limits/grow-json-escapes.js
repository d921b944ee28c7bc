// expect: heap-limit
// Quotes a string that fits, but grows sixfold.
JSON.stringify(new Array(3).fill("\0".repeat(4e6)));
