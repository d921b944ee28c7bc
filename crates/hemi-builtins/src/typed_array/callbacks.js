// The methods of %TypedArray%.prototype that take a callback. An element that a callback has cut off reads as
// `undefined`, and a store to it does nothing.

function every(callback, thisArg = undefined) {
  const length = $validate(this, "every");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = 0; k < length; k++) if (!$call(callback, thisArg, this[k], k, this)) return false;
  return true;
}

function some(callback, thisArg = undefined) {
  const length = $validate(this, "some");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = 0; k < length; k++) if ($call(callback, thisArg, this[k], k, this)) return true;
  return false;
}

function forEach(callback, thisArg = undefined) {
  const length = $validate(this, "forEach");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = 0; k < length; k++) $call(callback, thisArg, this[k], k, this);
}

function find(callback, thisArg = undefined) {
  const length = $validate(this, "find");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = 0; k < length; k++) {
    const value = this[k];
    if ($call(callback, thisArg, value, k, this)) return value;
  }
}

function findIndex(callback, thisArg = undefined) {
  const length = $validate(this, "findIndex");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = 0; k < length; k++) if ($call(callback, thisArg, this[k], k, this)) return k;
  return -1;
}

function findLast(callback, thisArg = undefined) {
  const length = $validate(this, "findLast");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = length - 1; k >= 0; k--) {
    const value = this[k];
    if ($call(callback, thisArg, value, k, this)) return value;
  }
}

function findLastIndex(callback, thisArg = undefined) {
  const length = $validate(this, "findLastIndex");
  if (typeof callback !== "function") $checkCallable(callback);
  for (let k = length - 1; k >= 0; k--) if ($call(callback, thisArg, this[k], k, this)) return k;
  return -1;
}

function map(callback, thisArg = undefined) {
  const length = $validate(this, "map");
  if (typeof callback !== "function") $checkCallable(callback);
  const result = $speciesCreate(this, length);
  for (let k = 0; k < length; k++) result[k] = $call(callback, thisArg, this[k], k, this);
  return result;
}

function filter(callback, thisArg = undefined) {
  const length = $validate(this, "filter");
  if (typeof callback !== "function") $checkCallable(callback);
  const kept = { __proto__: null };
  let count = 0;
  for (let k = 0; k < length; k++) {
    const value = this[k];
    if ($call(callback, thisArg, value, k, this)) kept[count++] = value;
  }
  const result = $speciesCreate(this, count);
  for (let k = 0; k < count; k++) result[k] = kept[k];
  return result;
}

function reduce(callback, ...initial) {
  const length = $validate(this, "reduce");
  if (typeof callback !== "function") $checkCallable(callback);
  if (length === 0 && initial.length === 0) $throwEmptyReduce();
  let k = 0;
  let total = initial.length > 0 ? initial[0] : this[k++];
  for (; k < length; k++) total = callback(total, this[k], k, this);
  return total;
}

function reduceRight(callback, ...initial) {
  const length = $validate(this, "reduceRight");
  if (typeof callback !== "function") $checkCallable(callback);
  if (length === 0 && initial.length === 0) $throwEmptyReduce();
  let k = length - 1;
  let total = initial.length > 0 ? initial[0] : this[k--];
  for (; k >= 0; k--) total = callback(total, this[k], k, this);
  return total;
}

function sort(compare) {
  if (compare !== undefined) $checkComparator(compare);
  const length = $validate(this, "sort");
  if (compare === undefined) return $sortNumerically(this);
  const sorted = $clone(this);
  $mergeSort(sorted, length, compare);
  for (let k = 0; k < length; k++) this[k] = sorted[k];
  return this;
}

function toSorted(compare) {
  if (compare !== undefined) $checkComparator(compare);
  const length = $validate(this, "toSorted");
  const sorted = $clone(this);
  if (compare === undefined) return $sortNumerically(sorted);
  $mergeSort(sorted, length, compare);
  return sorted;
}
