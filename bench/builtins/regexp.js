function log(lines) {
  return records(lines).map((it) => `2024-03-${10 + (it.id % 19)} ${it.active ? "INFO" : "WARN"} <${it.email}> ${it.about}`).join("\n");
}

bench("regexp-test", [8, 20000], (size) => {
  const emails = records(size).map((it, index) => (index % 3 ? it.email : it.name));
  return () => emails.filter((email) => /^[\w.]+@[a-z]+\.[a-z]{2,}$/.test(email)).length;
});

bench("regexp-exec", [2, 5000], (size) => {
  const text = log(size), line = /(\d{4})-(\d\d)-(\d\d) (INFO|WARN) <([^>]+)>/g;
  return () => {
    let sum = 0;
    for (let match; (match = line.exec(text));) sum += match[5].length;
    return sum;
  };
});

bench("regexp-match-all", [2, 5000], (size) => {
  const text = log(size);
  return () => [...text.matchAll(/<(?<user>\w+)@(?<host>[\w.]+)>/g)].at(-1).groups.host.length;
});

bench("regexp-tokenize", [1, 2000], (size) => {
  const text = log(size);
  return () => text.match(/\d+|\w+|[^\s\w]/g).length;
});

bench("regexp-search", [2, 5000], (size) => {
  const text = `${log(size)} Timeout`;
  return () => text.search(/timeout|refused/i) + text.search(/[A-Z][a-z]+out\b/);
});

bench("regexp-replace", [1, 2000], (size) => {
  const text = log(size);
  return () => text.replace(/\s+/g, "_").length + text.replace(/(\w+)@(\w+)/g, "$2 at $1").length;
});

bench("regexp-replace-function", [1, 2000], (size) => {
  const text = log(size), entities = { "<": "&lt;", ">": "&gt;", '"': "&quot;", "&": "&amp;" };
  return () => text.replace(/[<>"&]/g, (unit) => entities[unit]).length + text.replace(/-(\d)/g, (_, digit) => digit).length;
});

bench("regexp-split", [1, 2000], (size) => {
  const text = log(size);
  return () => text.split(/[\s,]+/).length;
});
