bench("string-split", [8, 100000], (size) => {
  const text = words(size).join(",");
  return () => text.split(",").length;
});

bench("string-search", [8, 100000], (size) => {
  const text = `${words(size).join(" ")} needle!`;
  return () => text.indexOf("needle") + text.lastIndexOf("#") + text.includes("kalo!") + text.endsWith("le!");
});

bench("string-case", [3, 100000], (size) => {
  const text = words(size).join(" ");
  return () => text.toUpperCase().toLowerCase().length;
});

bench("string-replace-all", [8, 100000], (size) => {
  const text = words(size).join(" ");
  return () => text.replaceAll(" ", "%20").length + text.replace("ka", "").length;
});

bench("string-slice-trim-pad", [8, 20000], (size) => {
  const fields = words(size).map((word) => `  ${word} `);
  return () => fields.reduce((sum, field) => sum + field.trim().slice(1).padStart(12, ".").charCodeAt(11), 0);
});

bench("string-concat", [8, 100000], (size) => {
  const parts = words(size);
  return () => {
    let text = "";
    for (const part of parts) text += `<li>${part}</li>`;
    return text.charCodeAt(text.length >> 1);
  };
});

bench("string-uri", [8, 20000], (size) => {
  const text = words(size).join(" & é");
  return () => decodeURIComponent(encodeURIComponent(text)).length;
});
