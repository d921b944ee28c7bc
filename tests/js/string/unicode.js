same(["@AZ[`az{".toLowerCase(), "@AZ[`az{".toUpperCase()], ["@az[`az{", "@AZ[`AZ{"]);
same(["ßÿµé".toUpperCase(), "İ𐐀É".toLowerCase()], ["SSŸΜÉ", "i̇𐐨é"]);
eq("ΑΣ ΑΣΑ Σ Α\ud800Σ".toLowerCase(), "ας ασα σ α\ud800σ");

same(
  [undefined, "NFD", "NFKC", "NFKD"].map((form) => "\u1e9b\u0323\ud800".normalize(form)),
  ["\u1e9b\u0323\ud800", "\u017f\u0323\u0307\ud800", "\u1e69\ud800", "s\u0323\u0307\ud800"],
);
throws(RangeError, () => "".normalize("nfc"), "The normalization form should be one of NFC, NFD, NFKC, NFKD.");

same(["a😀".isWellFormed(), "\ude00\ud83d".isWellFormed()], [true, false]);
eq("\ude00😀\ud83d".toWellFormed(), "\ufffd😀\ufffd");

const ordered = ["", " ", "_", "-", ".", "@", "$", "1", "10", "2", "a", "A", "á", "à", "ä", "a b", "ab", "aB", "Ab"];
ordered.push("äb", "ae", "æ", "af", "b", "o", "ø", "p", "ss", "ß", "st", "Z", "α", "я");
ordered.forEach((a, i) => ordered.forEach((b, j) => eq(a + b + a.localeCompare(b), a + b + Math.sign(i - j))));
eq("\u212b".localeCompare("A\u030a"), 0);
