// Percent-encoding.
eq(encodeURIComponent("a b/é€😀-_.!~*'()"), "a%20b%2F%C3%A9%E2%82%AC%F0%9F%98%80-_.!~*'()");
eq(encodeURI("/a b?c=d&e#%[]"), "/a%20b?c=d&e#%25%5B%5D");
eq(decodeURIComponent("%2f%c3%A9%F0%9F%98%80\ud800"), "/é😀\ud800");
eq(decodeURI("%2f%41%23"), "%2fA%23");
for (const text of ["\ud800", "\udc00\ud800", "\ud800a"]) throws(URIError, () => encodeURI(text), "URI malformed");
for (const text of ["%", "%4", "%zz", "%80", "%C3", "%C3%41", "%C0%80", "%ED%A0%80", "%F4%90%80%80", "%F8%80%80%80%80"]) {
  throws(URIError, () => decodeURIComponent(text), "URI malformed");
}
eq(escape("a é€@*_+-./"), "a%20%E9%u20AC@*_+-./");
eq(unescape("%e9%u20AC%u12%4%"), "é€%u12%4%");

// Long text is rewritten in chunks, and a character may straddle two.
const long = "a".repeat(65535) + "😀";
eq(decodeURI(encodeURI(long)), long);
