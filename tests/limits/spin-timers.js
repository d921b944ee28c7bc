// expect: timeout
// Waits for a timer that is far off.
setTimeout(() => {}, 1e9);
