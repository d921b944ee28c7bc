// With a plain string for the pattern.
same(",a,,b,".split(","), ["", "a", "", "b", ""]);
same("a--b--c".split("--", 2), ["a", "b"]);
same(["".split(""), "".split(","), "ab".split(), "ab".split(undefined, 0)], [[], [""], ["ab"], []]);
same(["aé€".split(""), "abc".split("", 2)], [["a", "é", "€"], ["a", "b"]]);

eq("abcb".replace("b", "[$$|$&|$`|$'|$1|$<x>|$]"), "a[$|b|a|cb|$1|$<x>|$]cb");
eq("abcb".replace("b", (...args) => args.join()), "ab,1,abcbcb");
same(["abcb".replaceAll("b", "€"), "aaa".replaceAll("aa", ""), "ab".replaceAll("x", "y")], ["a€c€", "a", "ab"]);
same(["ab".replaceAll("", "-"), "".replaceAll("", "-"), "aba".replaceAll("a", "")], ["-a-b-", "-", "b"]);
throws(TypeError, () => "".replaceAll(/a/, ""), "String.prototype.replaceAll called with a non-global RegExp argument");

for (const name of ["match", "matchAll", "search", "replace", "split"]) {
  const args = "s"[name]({ [Symbol[name]]: (...args) => args }, 1);
  same(args, name === "replace" || name === "split" ? ["s", 1] : ["s"]);
}
