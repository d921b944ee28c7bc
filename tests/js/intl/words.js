// The expected texts are those of Node 26.
const inEach = (format, ...want) => same(["en-US", "de-DE", "ja-JP", "zh-CN"].map(format), want);
const name = (locale, type, code) => new Intl.DisplayNames(locale, { type }).of(code);

inEach((l) => new Intl.ListFormat(l).format(["a", "b", "c"]), "a, b, and c", "a, b und c", "a、b、c", "a、b和c");
inEach((l) => new Intl.ListFormat(l, { type: "disjunction" }).format(["a", "b"]), "a or b", "a oder b", "aまたはb", "a或b");
inEach((l) => new Intl.RelativeTimeFormat(l).format(-3, "hours"), "3 hours ago", "vor 3 Stunden", "3 時間前", "3小时前");
inEach((l) => new Intl.RelativeTimeFormat(l, { numeric: "auto" }).format(1, "day"), "tomorrow", "morgen", "明日", "明天");
inEach((l) => new Intl.DurationFormat(l, { style: "long" }).format({ hours: 1, minutes: 30 }),
  "1 hour, 30 minutes", "1 Stunde, 30 Minuten", "1 時間 30 分", "1小时30分钟");
inEach((l) => new Intl.DurationFormat(l, { style: "digital" }).format({ minutes: -2, milliseconds: -5 }),
  "-0:02:00.005", "-0:02:00,005", "-0:02:00.005", "-0:02:00.005");
inEach((l) => new Intl.PluralRules(l).select(1), "one", "one", "other", "other");
inEach((l) => new Intl.PluralRules(l, { type: "ordinal" }).select(22), "two", "other", "other", "other");
inEach((l) => name(l, "language", "fr-CA"), "Canadian French", "Französisch (Kanada)", "フランス語 (カナダ)", "加拿大法语");
inEach((l) => name(l, "region", "BR"), "Brazil", "Brasilien", "ブラジル", "巴西");
inEach((l) => name(l, "currency", "CHF"), "Swiss Franc", "Schweizer Franken", "スイス フラン", "瑞士法郎");
inEach((l) => [..."啊亜中zäA"].sort(new Intl.Collator(l).compare).join(""), "Aäz中亜啊", "Aäz中亜啊", "Aäz亜中啊", "啊亜中Aäz");
