// expect: timeout
// Makes thousands of slow calls with no loop between them.
const data = new Uint8Array(2 ** 27);
new Function("data", "data.includes(1);".repeat(20000))(data);
