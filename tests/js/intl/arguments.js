// Formatters are cached, but each call still reads its options and sees what changed.
let reads = 0;
const options = { get maximumFractionDigits() { return reads++ % 3; } };
same([0, 1, 2, 3].map(() => Math.PI.toLocaleString("en", options)), ["3", "3.1", "3.14", "3"]);
for (let digits = 1; digits <= 21; digits++) eq((1).toLocaleString("en", { minimumIntegerDigits: digits, useGrouping: false }).length, digits);
same([undefined, "sv", "de"].map((locale) => "ä".localeCompare("z", locale)), [-1, 1, -1]);
same([false, true].map((numeric) => "a10".localeCompare("a9", "en", { numeric })), [-1, 1]);

eq([1234.5, [0.5]].toLocaleString("de", { minimumFractionDigits: 2 }), "1.234,50,0,50");
eq("Iİ".toLocaleLowerCase("tr"), "ıi");
eq(new Intl.NumberFormat(["tlh", "zh-TW-u-nu-hanidec-ca-roc"]).resolvedOptions().locale, "zh-TW-u-nu-hanidec");
eq(new Intl.DateTimeFormat("tlh").resolvedOptions().locale, "en-US");
eq(new Intl.Locale("iw", { calendar: "islamicc" }).maximize().toString(), "he-Hebr-IL-u-ca-islamic-civil");

const segments = new Intl.Segmenter("en", { granularity: "word" }).segment("It's 👨‍👩‍👧 \ud800");
same(Array.from(segments, (it) => it.segment), ["It's", " ", "👨‍👩‍👧", " ", "\ud800"]);
same([3, 6].map((at) => segments.containing(at).isWordLike), [true, false]);

eq(new Intl.NumberFormat("en", { roundingMode: "ceil" }).format(`1.${"0".repeat(5000)}1`), "1.001");
eq(new Date(-8.64e15).toLocaleDateString("en", { timeZone: "UTC", era: "short" }), "4/20/271822 BC");
throws(RangeError, () => (10n ** 40000n).toLocaleString());
throws(RangeError, () => new Intl.Locale(`en-x${"-abc".repeat(2000)}`));
throws(RangeError, () => new Intl.DateTimeFormat("en", { timeZone: "Mars/Olympus" }));
throws(TypeError, () => Intl.PluralRules.prototype.select.call(new Intl.Collator()));
