// The array methods that take a callback. A parameter's default keeps it out of the function's `length`.

// https://tc39.es/ecma262/#sec-array.prototype.foreach
function forEach(callback, thisArg = undefined) {
  const array = $receiver(this, "forEach"), length = $lengthFor(array, callback);
  for (let i = 0; i < length; i++) {
    if (i in array) $call(callback, thisArg, array[i], i, array);
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.map
function map(callback, thisArg = undefined) {
  const array = $receiver(this, "map"), length = $lengthFor(array, callback);
  const zeros = $zerosLike(array, length), result = zeros ?? $speciesCreate(array, length);
  for (let i = 0; i < length; i++) {
    if (i in array) {
      const value = $call(callback, thisArg, array[i], i, array);
      if (zeros === undefined) $define(result, i, value);
      else zeros[i] = value;
    } else if (zeros !== undefined) {
      delete zeros[i];
    }
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.filter
function filter(callback, thisArg = undefined) {
  const array = $receiver(this, "filter"), length = $lengthFor(array, callback);
  const zeros = $zerosLike(array, length), result = zeros ?? $speciesCreate(array, 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (!(i in array)) continue;
    const value = array[i];
    if (!$call(callback, thisArg, value, i, array)) continue;
    if (zeros === undefined) $define(result, count++, value);
    else zeros[count++] = value;
  }
  return zeros === undefined || count === length ? result : $prefix(zeros, count);
}

// https://tc39.es/ecma262/#sec-array.prototype.flatmap
function flatMap(callback, thisArg = undefined) {
  const array = $receiver(this, "flatMap"), length = $lengthFor(array, callback);
  const result = $speciesCreate(array, 0);
  for (let i = 0, count = 0; i < length; i++) {
    if (i in array) count = $appendFlat(result, count, $call(callback, thisArg, array[i], i, array));
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.every
function every(callback, thisArg = undefined) {
  const array = $receiver(this, "every"), length = $lengthFor(array, callback);
  for (let i = 0; i < length; i++) {
    if (i in array && !$call(callback, thisArg, array[i], i, array)) return false;
  }
  return true;
}

// https://tc39.es/ecma262/#sec-array.prototype.some
function some(callback, thisArg = undefined) {
  const array = $receiver(this, "some"), length = $lengthFor(array, callback);
  for (let i = 0; i < length; i++) {
    if (i in array && $call(callback, thisArg, array[i], i, array)) return true;
  }
  return false;
}

// https://tc39.es/ecma262/#sec-array.prototype.find
function find(callback, thisArg = undefined) {
  const array = $receiver(this, "find"), length = $lengthFor(array, callback);
  for (let i = 0; i < length; i++) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.findindex
function findIndex(callback, thisArg = undefined) {
  const array = $receiver(this, "findIndex"), length = $lengthFor(array, callback);
  for (let i = 0; i < length; i++) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}

// https://tc39.es/ecma262/#sec-array.prototype.findlast
function findLast(callback, thisArg = undefined) {
  const array = $receiver(this, "findLast"), length = $lengthFor(array, callback);
  for (let i = length - 1; i >= 0; i--) {
    const value = array[i];
    if ($call(callback, thisArg, value, i, array)) return value;
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.findlastindex
function findLastIndex(callback, thisArg = undefined) {
  const array = $receiver(this, "findLastIndex"), length = $lengthFor(array, callback);
  for (let i = length - 1; i >= 0; i--) {
    if ($call(callback, thisArg, array[i], i, array)) return i;
  }
  return -1;
}

// https://tc39.es/ecma262/#sec-array.prototype.reduce
function reduce(callback, ...initial) {
  const array = $receiver(this, "reduce"), length = $lengthFor(array, callback);
  let i = 0;
  if (initial.length === 0) {
    while (i < length && !(i in array)) i++;
    if (i === length) $throwEmptyReduce();
  }
  let result = initial.length === 0 ? array[i++] : initial[0];
  for (; i < length; i++) {
    if (i in array) result = callback(result, array[i], i, array);
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.reduceright
function reduceRight(callback, ...initial) {
  const array = $receiver(this, "reduceRight"), length = $lengthFor(array, callback);
  let i = length - 1;
  if (initial.length === 0) {
    while (i >= 0 && !(i in array)) i--;
    if (i < 0) $throwEmptyReduce();
  }
  let result = initial.length === 0 ? array[i--] : initial[0];
  for (; i >= 0; i--) {
    if (i in array) result = callback(result, array[i], i, array);
  }
  return result;
}
