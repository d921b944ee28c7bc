// expect: heap-limit
// Quotes a string that fits, but grows sixfold.
JSON.stringify("\0".repeat(4e6));
