// Each case runs on an unmodified expression, and on a subclass's, which takes the specification's long way.
class Subclass extends RegExp {}
for (const re of [(regexp) => regexp, (regexp) => new Subclass(regexp)]) {
  same(["a1b22".match(re(/\d+/g)), "a".match(re(/x/g)), "a1b".match(re(/\d/)).index], [["1", "22"], null, 1]);
  same(["😀".match(re(/(?:)/g)).length, "😀".match(re(/(?:)/gu)).length], [3, 2]);
  same("aaba".match(re(/a/gy)), ["a", "a"]);
  same([..."a1".matchAll(re(/\d?/g))].map((match) => match.index + match[0]), ["0", "11", "2"]);

  const searched = Object.assign(re(/b/g), { lastIndex: 3 });
  same(["abc".search(searched), searched.lastIndex, "abc".search(re(/b/y))], [1, 3, -1]);
  same(["abc".replace(searched, "x"), searched.lastIndex], ["axc", 0]);

  eq("abc".replace(re(/(b)(x)?/), "[$1|$2|$3|$01|$10|$00|$<n>]"), "a[b||$3|b|b0|$00|$<n>]c");
  eq("abab".replace(re(/(?<n>b)/g), "[$<n>|$<m>|$`|$<n]"), "a[b||a|$<n]a[b||aba|$<n]");
  eq("abc".replace(re(/b*/g), "€"), "€a€€c€");
  eq("ab".replace(re(/(?<n>b)(x)?/g), (...args) => JSON.stringify(args)), 'a["b","b",null,1,"ab",{"n":"b"}]');
  eq("a".repeat(20).replace(re(new RegExp("(a)".repeat(20))), (...args) => args.length), "23");
  const reentered = re(/\w/g);
  eq("ab".replace(reentered, (letter) => (letter + "x").replace(reentered, "$&$&")), "aaxxbbxx");

  same("a1b2".split(re(/(\d)(x)?/)), ["a", "1", undefined, "b", "2", undefined, ""]);
  same("a1b2".split(re(/(\d)(x)?/), 2), ["a", "1"]);
  same(["".split(re(/x?/)), "".split(re(/x/)), "ab".split(re(/$/)), "a,b".split(re(/,/y))], [[], [""], ["ab"], ["a", "b"]]);
  same(["a😀".split(re(/(?:)/u)), "ab".split(re(/a*?/)), "ab".split(re(/a*/))], [["a", "😀"], ["a", "b"], ["", "b"]]);
}
