const { Duration, Instant, Now, PlainDate, PlainTime, ZonedDateTime } = Temporal;

eq(PlainDate.from("2024-01-31").add({ months: 1 }).toString(), "2024-02-29");
eq(PlainDate.from("2024-03-11").withCalendar("hebrew").monthCode, "M06");
eq(PlainDate.from("2020-01-01").until("2021-03-02", { largestUnit: "year" }).toJSON(), "P1Y2M1D");
eq(Duration.from({ minutes: 90 }).round({ largestUnit: "hour" }).toString(), "PT1H30M");
eq(new Date(1).toTemporalInstant().epochNanoseconds, 1000000n);
eq(Now.zonedDateTimeISO().offsetNanoseconds + new Date().getTimezoneOffset() * 6e10, 0);

const eve = ZonedDateTime.from("2024-03-09T12:00[America/New_York]");
same([{ days: 1 }, { hours: 24 }].map((duration) => eve.add(duration).hour), [12, 13]);

// Numbers that do not fit the library's types are still out of range, not wrapped.
eq(PlainTime.from({ hour: -1, minute: 256 }).toString(), "00:59:00");
throws(RangeError, () => PlainTime.from({ hour: -1 }, { overflow: "reject" }));
throws(RangeError, () => new PlainDate(2 ** 32 + 2000, 257, 1));
throws(RangeError, () => new Instant(2n ** 128n));
throws(RangeError, () => new Duration(0, 0, 0, -1e300, 0, 0, 0, 0, 0, -1e300));

class Birthday extends PlainDate {}
const birthday = new Birthday(2000, 2, 29);
same([birthday instanceof Birthday, birthday.inLeapYear], [true, true]);
throws(TypeError, () => PlainTime.prototype.round.call(birthday, "hour"));
