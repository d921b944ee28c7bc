// expect: heap-limit
// Keeps short patterns whose character classes are large.
const kept = [];
for (let i = 0; ; i++) kept.push(new RegExp(`[\\p{L}--\\u{${(0x4e00 + i).toString(16)}}]`, "v"));
