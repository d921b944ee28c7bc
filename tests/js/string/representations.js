// Ropes, slices and atoms of either width read the same as the characters that went into them.
function check(string, units) {
  eq(string.length, units.length);
  eq(string, String.fromCharCode(...units));
  eq({ [String.fromCharCode(...units)]: 1 }[string], 1);
}

let [text, units] = ["", []];
const earlier = [];
for (let i = 0; i < 60; i++) {
  const unit = i === 40 ? 0x20ac : 65 + i;
  [text, units] = [text + String.fromCharCode(unit), [...units, unit]];
  eq(text.charCodeAt(i), unit);
  // A branch must not write into the spare room that the trunk goes on to use.
  if (i % 9 === 0) earlier.push([text + "!", [...units, 33]], [text.slice(i >> 2), units.slice(i >> 2)]);
}
for (const [string, expected] of earlier) {
  check(string, expected);
  check(string + string.slice(1), [...expected, ...expected.slice(1)]);
}
