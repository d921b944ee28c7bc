const holey = [1, , 3], isBig = (x) => x > 1;
same(Object.entries(holey.map((x, i, array) => x + i + array.length)), [["0", 4], ["2", 8]]);
same(holey.filter(() => true), [1, 3]);
same(holey.flatMap((x) => [x, [x]]), [1, [1], 3, [3]]);
same([holey.some(isBig), holey.every(isBig), [].every(isBig)], [true, false, true]);
same([holey.find(isBig), holey.findIndex((x) => !x), holey.findLast((x) => x < 3), holey.findLastIndex(isBig)], [3, 1, 1, 2]);
eq(holey.reduce((text, x, i) => text + x + i, ""), "1032");
eq([, "a", "b", ,].reduceRight((text, x) => text + x), "ba");
eq([1].reduce((sum, x) => sum + x, undefined), NaN);
throws(TypeError, () => [,].reduce(isBig), "Reduce of empty array with no initial value");
throws(TypeError, () => [].forEach(1));
throws(TypeError, () => Array.prototype.map.call(null, isBig), "Array.prototype.map called on null or undefined");
same(Array.prototype.map.call("ab", (x, i, self) => typeof self), ["object", "object"]);
[1].forEach(function () { "use strict"; eq(this, 7); }, 7);
for (const name of ["forEach", "map", "reduce", "sort", "findLast"]) {
  same([Array.prototype[name].name, Array.prototype[name].length], [name, 1]);
  throws(TypeError, () => new Array.prototype[name](isBig));
}

// The length is read once; an element that goes is skipped.
const seen = [];
[1, 2, 3].forEach((x, i, array) => { seen.push(x); array.push(0); delete array[1]; });
same(seen, [1, 3]);
