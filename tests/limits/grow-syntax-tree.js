// expect: heap-limit
// Compiles a source that fits, but whose tree does not.
(0, eval)(`[${",".repeat(2e6)}]`);
