// expect: heap-limit
// Keeps buffers that are each too small to be checked as large cells are.
const kept = [];
for (;;) try { kept.push(new ArrayBuffer(1000)); } catch {}
