const local = (...fields) => new Date(...fields).getTime();
const spellings = {
  "2021": Date.UTC(2021),
  "2021-03-09": Date.UTC(2021, 2, 9),
  "2021-03-09T14:05": local(2021, 2, 9, 14, 5),
  "2021-03-09T24:00:00Z": Date.UTC(2021, 2, 10),
  "2021-03-09T14:05:06.78912-01:30": Date.UTC(2021, 2, 9, 15, 35, 6, 789),
  "-000001-01-01T00:00Z": Date.UTC(-1),
  "2021-03-09 14:05:06.5+0530": Date.UTC(2021, 2, 9, 8, 35, 6, 500),
  "2021/3/9": local(2021, 2, 9),
  "3/9/21, 12:05 AM": local(2021, 2, 9, 0, 5),
  "March 9": local(2001, 2, 9),
  "9 Mar 99 2:05 pm EST": Date.UTC(1999, 2, 9, 19, 5),
  "Tue, 09-Mar-2021 14:05:06 GMT": Date.UTC(2021, 2, 9, 14, 5, 6),
  "Tue Mar 09 2021 14:05:06 GMT+0100 (a (nested) comment)": Date.UTC(2021, 2, 9, 13, 5, 6),
};
for (const [text, time] of Object.entries(spellings)) same([text, Date.parse(text)], [text, time]);

for (const text of ["", "soon", "2021-13-09", "2021-03-09T24:00:01Z", "-000000-01-01T00:00Z", "March 9 2021 or so"]) {
  same([text, Date.parse(text)], [text, NaN]);
}
