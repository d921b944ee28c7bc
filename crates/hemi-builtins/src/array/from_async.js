// https://tc39.es/ecma262/#sec-array.fromasync
// It is not async itself, because it inherits from Function.prototype.
function fromAsync(items, mapper = undefined, thisArg = undefined) {
  return collect(this, items, mapper, thisArg);
}

async function collect(constructor, items, mapper, thisArg) {
  if (mapper !== undefined) $checkCallable(mapper);
  const iterable = withIteratorMethod(items, $asyncIterator) ?? withIteratorMethod(items, $iterator);
  let result, count = 0;
  if (iterable !== undefined) {
    result = $create(constructor);
    for await (const value of iterable) {
      $define(result, count, mapper === undefined ? value : await $call(mapper, thisArg, value, count));
      count++;
    }
  } else {
    const source = $toObject(items), length = $lengthOf(source);
    result = $create(constructor, length);
    for (; count < length; count++) {
      const value = await source[count];
      $define(result, count, mapper === undefined ? value : await $call(mapper, thisArg, value, count));
    }
  }
  result.length = count;
  return result;
}

// A stand-in for `items`, so that a loop does not read the method a second time.
function withIteratorMethod(items, key) {
  const method = items[key];
  if (method === undefined || method === null) return undefined;
  $checkCallable(method);
  return { __proto__: null, [key]: () => $call(method, items) };
}
