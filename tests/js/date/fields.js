const iso = (time) => new Date(time).toISOString();
same([0, -1, 8.64e15, -8.64e15].map(iso), [
  "1970-01-01T00:00:00.000Z",
  "1969-12-31T23:59:59.999Z",
  "+275760-09-13T00:00:00.000Z",
  "-271821-04-20T00:00:00.000Z",
]);
same([new Date(8.64e15 + 1).getTime(), new Date(-0.5).getTime(), Date.UTC(), Date.UTC(1e20)], [NaN, 0, NaN, NaN]);
eq(iso(Date.UTC(99, 13, 29, 24, -1)), "2000-02-29T23:59:00.000Z");
eq(new Date(-1e14).toUTCString(), "Thu, 15 Feb -1199 14:13:20 GMT");

// Local fields come back as they went in, whatever the zone.
for (const year of [-100000, 1850, 2021, 200000]) {
  const d = new Date(year, 6, 4, 12, 30, 15, 7);
  const fields = [d.getFullYear(), d.getMonth(), d.getDate(), d.getHours(), d.getMinutes(), d.getSeconds()];
  same(fields, [year, 6, 4, 12, 30, 15]);
}

const date = new Date(Date.UTC(2021, 0, 31));
eq(iso(date.setUTCMonth(1)), "2021-03-03T00:00:00.000Z");
eq(iso(date.setUTCMinutes(1, 2, 3, 4)), "2021-03-03T00:01:02.003Z");
eq(date.getUTCDay(), 3);
eq(Date.parse(date.toString()), date - 3);
same([date.setUTCHours(), date.setUTCDate(1), String(date), date.toJSON()], [NaN, NaN, "Invalid Date", null]);
eq(iso(date.setUTCFullYear(1)), "0001-01-01T00:00:00.000Z");

same([typeof (date + 1), typeof Date(), Date.prototype.toGMTString.name], ["string", "string", "toUTCString"]);
throws(RangeError, () => iso(NaN), "Invalid time value");
throws(TypeError, () => Date.prototype.getTime(), "this is not a Date object.");
