// expect: heap-limit
// Normalizes a string that fits, but grows eighteenfold.
"\ufdfa".repeat(3e6).normalize("NFKD");
