const text = "a long enough string to be a rope", mixed = [0, 1.5, NaN, text, 2n ** 70n, null, eq];
same([-0, 3 / 2, NaN, text.slice(0, 25) + text.slice(25), 2n ** 70n, null, eq, "0"].map((x) => mixed.indexOf(x)),
  [0, 1, -1, 3, 4, 5, 6, -1]);
eq(mixed.includes(NaN), true);
eq([1, 2, 1].indexOf(1, -1), 2);
eq([1, 2, 1].lastIndexOf(1, -2), 0);
eq([1].lastIndexOf(1, -Infinity), -1);
same([0, -1, 2, -3, 0.9].map((i) => ["a", "b"].at(i)), ["a", "b", undefined, undefined, "a"]);

same((function () { return Array.prototype.slice.call(arguments, 1); })(1, 2, 3), [2, 3]);
same((function (a) { a = 5; return Array.prototype.slice.call(arguments); })(1), [5]);
same(Object.freeze([1, 2]).slice().fill(0), [0, 0]);
same(Array.prototype.slice.call("ab"), ["a", "b"]);
same([1].concat(2, [3, [4]], { length: 1, 0: 5, [Symbol.isConcatSpreadable]: true }), [1, 2, 3, [4], 5]);
eq([].concat(Object.assign([1, 2], { [Symbol.isConcatSpreadable]: false })).length, 1);
same([1, [2, [3, , [4]]]].flat(2), [1, 2, 3, [4]]);
same([1, , 3].with(-1, 9), [1, undefined, 9]);
throws(RangeError, () => [1].with(1, 0), "Invalid index : 1");

eq([1, -0, 1e21, null, undefined, , "é€", [2, [3]], true].join(), "1,0,1e+21,,,,é€,2,3,true");
eq([1, 2].join(""), "12");
eq(Array(3).join(null), "nullnull");
throws(TypeError, () => [Symbol()].join());
const cycle = [1];
cycle.push([cycle, 2]);
eq(String(cycle), "1,,2");
const fickle = [{ toString() { delete this.toString; throw new SyntaxError(); } }];
throws(SyntaxError, () => fickle.join());
eq(fickle.join(), "[object Object]");
eq(Array.prototype.toString.call({ join: 1 }), "[object Object]");
eq([{ toLocaleString: () => "x" }, null, "y"].toLocaleString(), "x,,y");

same([...["a", ,].entries()], [[0, "a"], [1, undefined]]);
same([...Array.prototype.keys.call({ length: 2 })], [0, 1]);
const growing = [1], values = growing.values();
values.next();
growing.push(2);
same([values.next(), values.next()], [{ value: 2, done: false }, { value: undefined, done: true }]);
growing.push(3);
eq(values.next().done, true);
throws(TypeError, () => values.next.call(new Set().values()));
