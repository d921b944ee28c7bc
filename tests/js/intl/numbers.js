// The expected texts are those of Node 26.
const inEach = (format, ...want) => same(["en-US", "de-DE", "ja-JP", "zh-CN"].map(format), want);
const number = (locale, value, options) => value.toLocaleString(locale, options);
const money = (locale, value, currency, options) => number(locale, value, { style: "currency", currency, ...options });
const unit = (locale, value, unit, unitDisplay) => number(locale, value, { style: "unit", unit, unitDisplay });

inEach((l) => number(l, 1234567.891), "1,234,567.891", "1.234.567,891", "1,234,567.891", "1,234,567.891");
inEach((l) => number(l, -0), "-0", "-0", "-0", "-0");
inEach((l) => number(l, 10n ** 12n),
  "1,000,000,000,000", "1.000.000.000.000", "1,000,000,000,000", "1,000,000,000,000");
inEach((l) => number(l, -Infinity), "-∞", "-∞", "-∞", "-∞");
inEach((l) => number(l, 2.5, { minimumFractionDigits: 2 }), "2.50", "2,50", "2.50", "2.50");
inEach((l) => number(l, 1.005, { maximumFractionDigits: 2 }), "1.01", "1,01", "1.01", "1.01");
inEach((l) => number(l, 123456, { maximumSignificantDigits: 2 }), "120,000", "120.000", "120,000", "120,000");
inEach((l) => number(l, 7, { minimumIntegerDigits: 2 }), "07", "07", "07", "07");
inEach((l) => number(l, 12345, { useGrouping: false }), "12345", "12345", "12345", "12345");
inEach((l) => number(l, 0.256, { style: "percent" }), "26%", "26\u00a0%", "26%", "26%");
inEach((l) => number(l, 5, { signDisplay: "exceptZero" }), "+5", "+5", "+5", "+5");
inEach((l) => number(l, 1234, { notation: "compact" }), "1.2K", "1234", "1234", "1234");
inEach((l) => number(l, 999999, { notation: "compact" }), "1M", "999.999", "100万", "100万");
inEach((l) => number(l, 2.5e9, { notation: "compact", compactDisplay: "long" }),
  "2.5 billion", "2,5 Milliarden", "25億", "25亿");
inEach((l) => number(l, 0.00123, { notation: "scientific" }), "1.23E-3", "1,23E-3", "1.23E-3", "1.23E-3");
inEach((l) => money(l, -1234.567, "USD"), "-$1,234.57", "-1.234,57\u00a0$", "-$1,234.57", "-US$1,234.57");
inEach((l) => money(l, -1234.567, "EUR"), "-€1,234.57", "-1.234,57\u00a0€", "-€1,234.57", "-€1,234.57");
inEach((l) => money(l, -1234.567, "JPY"), "-¥1,235", "-1.235\u00a0¥", "-￥1,235", "-JP¥1,235");
inEach((l) => money(l, -1234.567, "CNY"), "-CN¥1,234.57", "-1.234,57\u00a0CN¥", "-元\u00a01,234.57", "-¥1,234.57");
inEach((l) => money(l, -1234.567, "GBP"), "-£1,234.57", "-1.234,57\u00a0£", "-£1,234.57", "-£1,234.57");
inEach((l) => money(l, -1234.567, "CHF"),
  "-CHF\u00a01,234.57", "-1.234,57\u00a0CHF", "-CHF\u00a01,234.57", "-CHF\u00a01,234.57");
inEach((l) => money(l, 5, "USD", { currencyDisplay: "code" }),
  "USD\u00a05.00", "5,00\u00a0USD", "USD\u00a05.00", "USD\u00a05.00");
inEach((l) => money(l, 5, "EUR", { currencyDisplay: "name" }), "5.00 euros", "5,00 Euro", "5.00ユーロ", "5.00欧元");
inEach((l) => money(l, 5, "CAD", { currencyDisplay: "narrowSymbol" }), "$5.00", "5,00\u00a0$", "$5.00", "$5.00");
inEach((l) => money(l, -5, "USD", { currencySign: "accounting" }), "($5.00)", "-5,00\u00a0$", "($5.00)", "(US$5.00)");
inEach((l) => money(l, 1.5e6, "USD", { notation: "compact" }), "$1.5M", "1,5\u00a0Mio.\u00a0$", "$150万", "US$150万");
inEach((l) => unit(l, 88, "kilometer-per-hour"), "88 km/h", "88 km/h", "88 km/h", "88 km/h");
inEach((l) => unit(l, 1, "liter", "long"), "1 liter", "1 Liter", "1 リットル", "1升");
inEach((l) => unit(l, 1.5, "megabyte-per-second"), "1.5 MB/s", "1,5 MB/s", "1.5 MB/秒", "1.5 MB/秒");
inEach((l) => unit(l, 21, "celsius", "narrow"), "21°C", "21 °C", "21°C", "21°C");
inEach((l) => unit(l, 5, "percent"), "5%", "5\u00a0%", "5%", "5%");
inEach((l) => new Intl.NumberFormat(l).format("12345678901234567890.125"),
  "12,345,678,901,234,567,890.125",
  "12.345.678.901.234.567.890,125",
  "12,345,678,901,234,567,890.125",
  "12,345,678,901,234,567,890.125");
inEach((l) => new Intl.NumberFormat(l, { style: "currency", currency: "EUR" }).formatRange(3, 5),
  "€3.00 – €5.00", "3,00–5,00\u00a0€", "€3.00 ～ €5.00", "€3.00 - €5.00");
