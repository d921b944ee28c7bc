// https://tc39.es/ecma262/#sec-array.prototype.sort
function sort(compare) {
  $checkComparator(compare);
  const array = $toObject(this), length = $lengthOf(array);
  $writeBack(array, sortDefined($listItems(array, length, true), compare), length);
  return array;
}

// https://tc39.es/ecma262/#sec-array.prototype.tosorted
function toSorted(compare) {
  $checkComparator(compare);
  const array = $toObject(this);
  return sortDefined($listItems(array, $lengthOf(array), false), compare);
}

// Sorts a list that has its `undefined`s at the end already.
function sortDefined(items, compare) {
  let count = items.length;
  while (count > 0 && items[count - 1] === undefined) count--;
  if (compare !== undefined) mergeSort(items, count, compare);
  else if (!$trySortAsText(items, count)) mergeSort(items, count, $compareAsStrings);
  return items;
}

// Sorts, stably and in place, the first `count` items of an array or typed array that scripts cannot reach.
//
// The only question is ever whether a later item is less than an earlier one. That is what V8 asks, and programs
// whose comparators never return zero, or never a negative number, rely on it.
function mergeSort(items, count, compare) {
  if (count > 1) sortRange(items, 0, count, compare, count > 32 ? $scratch(count >> 1) : undefined);
}

function sortRange(items, start, end, compare, scratch) {
  if (end - start <= 32) return insertionSort(items, start, end, compare);
  const middle = start + ((end - start) >> 1);
  sortRange(items, start, middle, compare, scratch);
  sortRange(items, middle, end, compare, scratch);
  if (+compare(items[middle], items[middle - 1]) < 0) merge(items, start, middle, end, compare, scratch);
}

function insertionSort(items, start, end, compare) {
  for (let next = sortLeadingRun(items, start, end, compare); next < end; next++) {
    const item = items[next];
    let low = start, high = next;
    while (low < high) {
      const probe = low + ((high - low) >> 1);
      if (+compare(item, items[probe]) < 0) high = probe;
      else low = probe + 1;
    }
    for (let i = next; i > low; i--) items[i] = items[i - 1];
    items[low] = item;
  }
}

// Finds the end of the run that rises, or strictly falls, from `start`, and makes it rise.
function sortLeadingRun(items, start, end, compare) {
  const falls = +compare(items[start + 1], items[start]) < 0;
  let next = start + 2;
  while (next < end && (+compare(items[next], items[next - 1]) < 0) === falls) next++;
  for (let low = start, high = next - 1; falls && low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
  return next;
}

function merge(items, start, middle, end, compare, scratch) {
  const count = middle - start;
  for (let i = 0; i < count; i++) scratch[i] = items[start + i];
  let left = 0, right = middle, to = start;
  while (left < count && right < end) {
    items[to++] = +compare(items[right], scratch[left]) < 0 ? items[right++] : scratch[left++];
  }
  while (left < count) items[to++] = scratch[left++];
}
