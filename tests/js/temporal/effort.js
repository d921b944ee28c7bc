// Counting the months of millennia in a lunisolar calendar is refused. Years, days and shorter spans are not.
const date = (year) => new Temporal.PlainDate(year, 6, 1, "chinese");
const [start, end] = [date(2000), date(200000)];
throws(RangeError, () => start.until(end, { largestUnit: "months" }));
throws(RangeError, () => start.toPlainDateTime().since(end, { smallestUnit: "months" }));
throws(RangeError, () => Temporal.Duration.from({ days: 5e7 }).total({ unit: "months", relativeTo: start }));
throws(RangeError, () => Temporal.Duration.from({ months: 2e6 }).round({ smallestUnit: "days", relativeTo: start }));
eq(Math.abs(start.until(end, { largestUnit: "years" }).years - 198000) <= 1, true);
eq(start.until(date(2019), { largestUnit: "months", smallestUnit: "months", roundingMode: "halfExpand" }).months, 235);
