// Writes cldr.txt, the part of Unicode's CLDR that ECMA-402 needs and ICU4X does not carry. `src/intl/cldr.rs` reads
// it and describes the format. Use the CLDR release that the ICU4X crates have:
//
//   npm install --prefix DIR cldr-{core,bcp47}@48.2.0 cldr-{dates,localenames,numbers,units}-full@48.2.0
//   node generate.mjs DIR/node_modules
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";

const UNITS = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram
  hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile
  mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone
  terabit terabyte week yard year`.split(/\s+/);
const STYLES = ["full", "long", "medium", "short"];
const CALENDAR_IDS = { gregorian: "gregory", "ethiopic-amete-alem": "ethioaa" };
const FIELD_IDS = { week: "weekOfYear", dayperiod: "dayPeriod", zone: "timeZoneName" };
const FIELDS = "era year quarter month week weekday day dayperiod hour minute second zone".split(" ");

const read = (path) => JSON.parse(readFileSync(`${process.argv[2]}/${path}.json`));
const supplemental = (name, key = name) => read(`cldr-core/supplemental/${name}`).supplemental[key];
const main = (pack, locale, file) =>
  existsSync(`${process.argv[2]}/cldr-${pack}-full/main/${locale}/${file}.json`)
    ? read(`cldr-${pack}-full/main/${locale}/${file}`).main[locale]
    : undefined;
// `entry` returns a key and a value, or nothing.
const table = (source, entry) =>
  Object.fromEntries(Object.entries(source ?? {}).map(([key, value]) => entry(key, value)).filter(Boolean));
const variants = (first, others) => [first, ...Object.entries(others).map((pair) => pair.join(":"))].join("|");

function numberSections(numbers) {
  return table(numbers, (key, symbols) => {
    const system = key.match(/^symbols-numberSystem-(.*)/)?.[1];
    const of = (kind) => numbers[`${kind}-numberSystem-${system}`] ?? {};
    return system && [`numbers-${system}`, {
      ...table(symbols, (name, text) => !/-alt-|list|perMille|superscript|timeSep/.test(name) && [name, text]),
      currencyDecimal: symbols.currencyDecimal ?? symbols.decimal,
      currencyGroup: symbols.currencyGroup ?? symbols.group,
      decimalPattern: of("decimalFormats").standard,
      percentPattern: of("percentFormats").standard,
      currencyPattern: of("currencyFormats").standard,
      accountingPattern: of("currencyFormats").accounting,
      range: of("miscPatterns").range,
    }];
  });
}

function unitSection(units) {
  const isWanted = (unit) => unit?.split("-per-").every((part) => UNITS.includes(part));
  return table(units, (key, forms) => {
    if (key === "per") return [key, forms.compoundUnitPattern];
    const [unit, other] = [key.match(/^[a-z]+-(.*)/)?.[1], forms["unitPattern-count-other"]];
    const counts = table(forms, (name, text) => /^unitPattern/.test(name) && text !== other && [name.slice(18), text]);
    if (forms.perUnitPattern) counts.per = forms.perUnitPattern;
    return isWanted(unit) && [unit, variants(other, counts)];
  });
}

function calendarSections(name, calendar, isWanted) {
  const { dateFormats, timeFormats, dateTimeFormats: formats } = calendar;
  // As in V8, because too many programs expect a plain space before AM and PM.
  const text = (pattern) => (pattern._value ?? pattern).replaceAll("\u202F", " ");
  const styles = (prefix, patterns) => table(STYLES, (_, style) => [prefix + style, text(patterns[style])]);
  const sections = {
    [name]: styles("date-", dateFormats),
    [`${name}-skeletons`]: table(formats.availableFormats, (key, it) => isWanted.test(key) && [key, text(it)]),
  };
  if (name === "gregorian") {
    Object.assign(sections[name], {
      ...styles("time-", timeFormats),
      ...styles("at-", calendar["dateTimeFormats-atTime"].standard),
      ...table(formats.appendItems, (key, pattern) => [`append-${key}`, pattern]),
      glue: formats.medium,
      range: formats.intervalFormats.intervalFormatFallback,
    });
    sections["gregorian-ranges"] = table(formats.intervalFormats, (key, patterns) =>
      isWanted.test(key) && [key, variants("", table(patterns, (field, it) => field.length === 1 && [field, text(it)]))]);
  }
  return sections;
}

// For each width, the name of noon and that of each period by the hour at which it starts.
function periodSection(locale, { format }) {
  const allRules = supplemental("dayPeriods", "dayPeriodRuleSet");
  const rules = Object.entries(allRules[locale] ?? allRules[locale.split("-")[0]] ?? {});
  const starts = table(rules, (_, [id, it]) => !/^(midn|am|pm)/.test(id) && [it._at ? id : parseInt(it._from), id]);
  return table(format, (width, names) =>
    [width, variants("", table(starts, (start, id) => names[id] && [start, names[id]]))]);
}

function nameSection(locale) {
  const { localeDisplayPattern, types } = main("localenames", locale, "localeDisplayNames").localeDisplayNames;
  const { fields } = main("dates", locale, "dateFields").dates;
  const names = table(types?.calendar, (id, name) => !/core|-alt-/.test(id) && [`ca-${CALENDAR_IDS[id] ?? id}`, name]);
  for (const field of FIELDS) {
    const [long, short, narrow] = ["", "-short", "-narrow"].map((width) => fields[field + width].displayName);
    const others = table({ short, narrow }, (width, name) => name !== long && [width, name]);
    names[FIELD_IDS[field] ?? field] = variants(long, others);
  }
  return { ...names, qualified: localeDisplayPattern.localePattern, separator: localeDisplayPattern.localeSeparator };
}

function sectionsOf(locale) {
  const [{ numbers }, { units }] = [main("numbers", locale, "numbers"), main("units", locale, "units")];
  const calendar = (name) => main("dates", locale, `ca-${name}`).dates.calendars[name];
  return {
    locale: {
      numbering: numbers.defaultNumberingSystem,
      minimumGrouping: numbers.minimumGroupingDigits,
      timeSeparator: units["durationUnit-type-hms"].durationUnitPattern.match(/h+(.*?)m/)[1],
    },
    ...numberSections(numbers),
    ...Object.fromEntries(["long", "short", "narrow"].map((width) => [`units-${width}`, unitSection(units[width])])),
    ...calendarSections("gregorian", calendar("gregorian"), /^[GyMEcdBhHmsv]+$/),
    ...calendarSections("generic", calendar("generic"), /^[GyMEcd]+$/),
    periods: periodSection(locale, calendar("gregorian").dayPeriods),
    names: nameSection(locale),
  };
}

// What belongs to no locale.
function worldSections() {
  const [aliases, zones] = [{}, {}];
  for (const file of readdirSync(`${process.argv[2]}/cldr-bcp47/bcp47`)) {
    const { u, t } = read(`cldr-bcp47/bcp47/${file.replace(".json", "")}`).keyword;
    for (const [key, types] of Object.entries({ ...u, ...t })) {
      for (const [type, about] of Object.entries(types).filter(([name]) => !name.startsWith("_"))) {
        const others = about._alias?.split(" ") ?? [];
        if (about._preferred) aliases[`${key}-${type}`] = about._preferred;
        else for (const other of others.map((it) => it.toLowerCase())) {
          if (/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/.test(other) && !types[other]) aliases[`${key}-${other}`] = type;
        }
        if (key === "tz" && !about._deprecated && !/^Etc\/|^[^/]*$/.test(others[0])) {
          (zones[about._region ?? type.slice(0, 2).toUpperCase()] ??= []).push(about._iana ?? others[0]);
        }
      }
    }
  }
  const symbols = (locale, system) =>
    table(all.get(locale)[`numbers-${system}`], (key, text) => !/Pattern|range|nan/.test(key) && [key, text]);
  return {
    aliases,
    zones: table(zones, (region, ids) => [region, ids.sort().join(" ")]),
    calendars: table(supplemental("calendarPreferenceData"), (region, ids) =>
      [region, ids.map((id) => CALENDAR_IDS[id] ?? id).join(" ")]),
    hours: table(supplemental("timeData"), (region, it) => [region, it._preferred + it._allowed.replace(/[ bB]/g, "")]),
    digits: table(supplemental("numberingSystems"), (id, system) => system._digits && [id, system._digits]),
    lists: {
      currencies: Object.keys(main("numbers", "en", "currencies").numbers.currencies).join(" "),
      units: UNITS.join(" "),
    },
    // The JSON form leaves out the root's symbols for these two.
    "numbers-arab": symbols("ar", "arab"),
    "numbers-arabext": symbols("fa", "arabext"),
  };
}

const { parentLocale } = supplemental("parentLocales");
const parentOf = (locale) => parentLocale[locale] ?? (locale.includes("-") ? locale.replace(/-[^-]*$/, "") : "und");
const levels = read("cldr-core/coverageLevels").effectiveCoverageLevels;
const all = new Map();
function add(locale) {
  if (all.has(locale)) return;
  all.set(locale, main("numbers", locale, "numbers") ? sectionsOf(locale) : {});
  add(parentOf(locale));
}
read("cldr-core/availableLocales").availableLocales.full.filter((locale) => levels[locale] === "modern").forEach(add);
for (const locale of read("cldr-core/defaultContent").defaultContent) {
  if (all.has(parentOf(locale))) all.set(locale, {});
}
// `zh-TW` stands for `zh-Hant-TW`.
const likely = supplemental("likelySubtags");
for (const locale of Array.from(all.keys())) {
  const [, language, script, region] = locale.match(/^(\w+)-(\w{4})-(\w+)$/) ?? [];
  const short = `${language}-${region}`;
  if (region && !all.has(short) && (likely[short] ?? likely[language]).includes(script)) {
    all.set(short, {});
    parentLocale[short] = locale;
  }
}
Object.assign(all.get("und"), worldSections());

function inherited(child, section, key) {
  if (child === "und") return undefined;
  return all.get(parentOf(child))[section]?.[key] ?? inherited(parentOf(child), section, key);
}

const lines = [];
for (const [locale, sections] of all) {
  if (locale !== "und") lines.push(`${locale}\t${parentOf(locale)}`);
  for (const [section, values] of Object.entries(sections)) {
    const own = Object.entries(values).filter(([key, value]) => value && value !== inherited(locale, section, key));
    if (own.length > 0) lines.push([`${locale}/${section}`, ...own.flat()].join("\t"));
  }
}
writeFileSync(new URL("cldr.txt", import.meta.url), `${lines.sort().join("\n")}\n`);
