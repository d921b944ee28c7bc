function objectOf(size) {
  return Object.fromEntries(words(size).map((word, index) => [word + index, index]));
}

bench("object-keys", [6, 10000], (size) => {
  const object = objectOf(size);
  return () => Object.keys(object).length + Object.values(object).length;
});

bench("object-entries", [6, 10000], (size) => {
  const object = objectOf(size), [key] = Object.keys(object).slice(-1);
  return () => Object.fromEntries(Object.entries(object))[key];
});

bench("object-assign", [6, 10000], (size) => {
  const object = objectOf(size), options = { verbose: 1, depth: 2 };
  return () => Object.assign({}, object, options).depth;
});

bench("object-spread", [6, 10000], (size) => {
  const object = { first: 1, ...objectOf(size) };
  return () => {
    const { first, ...rest } = { ...object, last: 2 };
    return first + rest.last;
  };
});
