// The expected texts are those of Node 26.
const inEach = (format, ...want) => same(["en-US", "de-DE", "ja-JP", "zh-CN"].map(format), want);
const [when, day, timeZone] = [new Date("2027-01-04T14:03:07.089Z"), 864e5, "America/New_York"];
const format = (locale, options) => new Intl.DateTimeFormat(locale, { timeZone, ...options });
const date = (locale, options) => format(locale, options).format(when);
const range = (locale, length, options) => format(locale, options).formatRange(when, when.getTime() + length);

inEach((l) => when.toLocaleString(l, { timeZone }),
  "1/4/2027, 9:03:07 AM", "4.1.2027, 09:03:07", "2027/1/4 9:03:07", "2027/1/4 09:03:07");
inEach((l) => when.toLocaleDateString(l, { timeZone }), "1/4/2027", "4.1.2027", "2027/1/4", "2027/1/4");
inEach((l) => when.toLocaleTimeString(l, { timeZone }), "9:03:07 AM", "09:03:07", "9:03:07", "09:03:07");
inEach((l) => date(l, { dateStyle: "full" }),
  "Monday, January 4, 2027", "Montag, 4. Januar 2027", "2027年1月4日月曜日", "2027年1月4日星期一");
inEach((l) => date(l, { timeStyle: "full" }),
  "9:03:07 AM Eastern Standard Time",
  "09:03:07 Nordamerikanische Ostküsten-Normalzeit",
  "9時03分07秒 米国東部標準時",
  "北美东部标准时间 09:03:07");
inEach((l) => date(l, { dateStyle: "full", timeStyle: "short" }),
  "Monday, January 4, 2027 at 9:03 AM", "Montag, 4. Januar 2027 um 09:03", "2027年1月4日月曜日 9:03", "2027年1月4日星期一 09:03");
inEach((l) => date(l, { dateStyle: "long" }), "January 4, 2027", "4. Januar 2027", "2027年1月4日", "2027年1月4日");
inEach((l) => date(l, { timeStyle: "long" }), "9:03:07 AM EST", "09:03:07 GMT-5", "9:03:07 GMT-5", "GMT-5 09:03:07");
inEach((l) => date(l, { dateStyle: "long", timeStyle: "short" }),
  "January 4, 2027 at 9:03 AM", "4. Januar 2027 um 09:03", "2027年1月4日 9:03", "2027年1月4日 09:03");
inEach((l) => date(l, { dateStyle: "medium" }), "Jan 4, 2027", "04.01.2027", "2027/01/04", "2027年1月4日");
inEach((l) => date(l, { timeStyle: "medium" }), "9:03:07 AM", "09:03:07", "9:03:07", "09:03:07");
inEach((l) => date(l, { dateStyle: "medium", timeStyle: "short" }),
  "Jan 4, 2027, 9:03 AM", "04.01.2027, 09:03", "2027/01/04 9:03", "2027年1月4日 09:03");
inEach((l) => date(l, { dateStyle: "short" }), "1/4/27", "04.01.27", "2027/01/04", "2027/1/4");
inEach((l) => date(l, { timeStyle: "short" }), "9:03 AM", "09:03", "9:03", "09:03");
inEach((l) => date(l, { dateStyle: "short", timeStyle: "short" }),
  "1/4/27, 9:03 AM", "04.01.27, 09:03", "2027/01/04 9:03", "2027/1/4 09:03");
inEach((l) => date(l, { year: "numeric", month: "long", day: "numeric" }),
  "January 4, 2027", "4. Januar 2027", "2027年1月4日", "2027年1月4日");
inEach((l) => date(l, { year: "numeric", month: "short", day: "numeric" }),
  "Jan 4, 2027", "4. Jan. 2027", "2027年1月4日", "2027年1月4日");
inEach((l) => date(l, { year: "numeric", month: "2-digit", day: "2-digit" }),
  "01/04/2027", "04.01.2027", "2027/01/04", "2027/01/04");
inEach((l) => date(l, { weekday: "long", year: "numeric", month: "long", day: "numeric" }),
  "Monday, January 4, 2027", "Montag, 4. Januar 2027", "2027年1月4日月曜日", "2027年1月4日星期一");
inEach((l) => date(l, { weekday: "short", month: "short", day: "numeric" }),
  "Mon, Jan 4", "Mo., 4. Jan.", "1月4日(月)", "1月4日周一");
inEach((l) => date(l, { year: "numeric", month: "long" }), "January 2027", "Januar 2027", "2027年1月", "2027年1月");
inEach((l) => date(l, { month: "short", day: "numeric" }), "Jan 4", "4. Jan.", "1月4日", "1月4日");
inEach((l) => date(l, { month: "long" }), "January", "Januar", "1月", "一月");
inEach((l) => date(l, { weekday: "long" }), "Monday", "Montag", "月曜日", "星期一");
inEach((l) => date(l, { era: "short", year: "numeric" }), "2027 AD", "2027 n. Chr.", "西暦2027年", "公元2027年");
inEach((l) => date(l, { hour: "numeric" }), "9 AM", "09 Uhr", "9時", "9时");
inEach((l) => date(l, { hour: "numeric", minute: "2-digit" }), "9:03 AM", "9:03", "9:03", "9:03");
inEach((l) => date(l, { hour: "2-digit", minute: "2-digit" }), "09:03 AM", "09:03", "09:03", "09:03");
inEach((l) => date(l, { hour: "numeric", minute: "2-digit", hour12: true }), "9:03 AM", "9:03 AM", "午前9:03", "上午9:03");
inEach((l) => date(l, { hour: "2-digit", minute: "2-digit", second: "2-digit", hour12: false }),
  "09:03:07", "09:03:07", "09:03:07", "09:03:07");
inEach((l) => date(l, { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 }),
  "03:07.089", "03:07,089", "03:07.089", "03:07.089");
inEach((l) => date(l, { hour: "numeric", dayPeriod: "long", hour12: true }),
  "9 in the morning", "9 Uhr morgens", "朝9時", "上午9时");
inEach((l) => date(l, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" }),
  "Jan 4, 9:03 AM", "4. Jan., 9:03", "1月4日 9:03", "1月4日 9:03");
inEach((l) => date(l, { weekday: "long", hour: "numeric" }), "Monday 9 AM", "Montag, 09 Uhr", "月曜日 9時", "星期一 9时");
inEach((l) => date(l, { hour: "numeric", minute: "numeric", timeZoneName: "short" }),
  "9:03 AM EST", "09:03 GMT-5", "9:03 GMT-5", "GMT-5 09:03");
inEach((l) => date(l, { timeStyle: "long", timeZone: "Europe/Berlin" }),
  "3:03:07 PM GMT+1", "15:03:07 MEZ", "15:03:07 GMT+1", "GMT+1 15:03:07");
inEach((l) => date(l, { timeStyle: "short", hour12: true }), "9:03 AM", "09:03 AM", "午前9:03", "上午09:03");
inEach((l) => date(l, { dateStyle: "long", calendar: "japanese" }),
  "January 4, 9 Reiwa", "4. Januar 9 Reiwa", "令和9年1月4日", "令和9年1月4日");
inEach((l) => range(l, 2 * day, { dateStyle: "medium" }),
  "Jan 4\u2009–\u20096, 2027", "04.–06.01.2027", "2027/01/04～2027/01/06", "2027/1/4 – 2027/1/6");
inEach((l) => range(l, 400 * day, { month: "short", day: "numeric" }),
  "Jan 4, 2027\u2009–\u2009Feb 8, 2028",
  "4. Jan. 2027\u2009–\u20098. Feb. 2028",
  "2027/01/04～2028/02/08",
  "2027/1/4 – 2028/2/8");
inEach((l) => range(l, day / 4, { dateStyle: "short", timeStyle: "short" }),
  "1/4/27, 9:03 AM\u2009–\u20093:03 PM",
  "04.01.27, 09:03–15:03 Uhr",
  "2027/01/04 9時03分～15時03分",
  "2027/1/4 09:03–15:03");
inEach((l) => range(l, 1000), "1/4/2027", "4.1.2027", "2027/1/4", "2027/1/4");
inEach((l) => format(l).formatToParts(when).map((part) => part.type[0]).join(""), "mldly", "dlmly", "ylmld", "ylmld");
