// Fast paths for int32s and doubles must agree with the general case, which a wrapper object forces.
const numbers = [0, -0, 1, -1, 7, 31, 33, 2147483647, -2147483648, 4294967295, 0.5, -1e21, NaN, Infinity];
const boxed = numbers.map(Object);
for (const operator of "+ - * / % & | ^ << >> >>> < <= > >=".split(" ")) {
  const apply = new Function("a, b", `return a ${operator} b`);
  const wrong = numbers.flatMap((a, i) => numbers.filter((b, j) => !Object.is(apply(a, b), apply(boxed[i], boxed[j]))));
  same([operator, wrong], [operator, []]);
  for (const literal of [0, 1, -1, 2147483647]) {
    const withLiteral = new Function("a", `return a ${operator} ${literal}`);
    same(numbers.map(withLiteral), boxed.map((a) => apply(a, literal)));
  }
}
for (const body of ["-a", "~a", "++a", "--a", "a++, a", "Math.abs(a)", "Math.floor(a)", "Math.min(a, 0)", "Math.max(-0, a)", "Math.imul(a, 3)"]) {
  const apply = new Function("a", `return ${body}`);
  same(numbers.map(apply), boxed.map(apply));
}

const compute = (a, b) => [a + b, a * b, a % b, a / b, a >>> b];
same(compute(2147483647, 1), [2147483648, 2147483647, 0, 2147483647, 1073741823]);
same(compute(-4, 0), [-4, -0, NaN, -Infinity, 4294967292]);
same(compute(-4, 2), [-2, -8, -0, -2, 1073741823]);

// An integer may be stored as a double.
const half = 0.5, two = half + 1.5, pick = (n) => { switch (n) { case 0: return "a"; case 1: return "b"; case 2: return "c"; case 3: return "d"; case 4: return "e"; } };
same([two === 2, pick(two), pick(-0), pick("1"), [7, 8, 9][two], new Map([[2, 1]]).get(two)], [true, "c", "a", undefined, 9, 1]);

const values = [undefined, null, false, true, 0, -0, NaN, 0.5, "", "a", 0n, 1n, Symbol(), {}, () => {}];
eq(values.map((value) => (value ? 1 : 0)).join(""), "000100010101111");
eq(values.map((a) => values.filter((b) => a === b).length).join(""), "111122011111111");
eq(values.slice(0, 12).map((a) => values.slice(0, 12).filter((b) => a == b).length).join(""), "225255015152");
const built = "ab".slice(0, 1) + "b";
same([built === "ab", built === "ac", built !== "abc"], [true, false, true]);

for (const Type of [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]) {
  const array = new Type(numbers.length + 1).subarray(1);
  numbers.forEach((number, i) => { array[i] = number; });
  same(numbers.map((_, i) => array[i]), [...Type.from(boxed)]);
  array.buffer.transfer();
  same([array[0], array.length], [undefined, 0]);
}
// A NaN with a payload must not be taken for another kind of value.
eq(new Float64Array(new Uint32Array([1, 0xfffe0000]).buffer)[0], NaN);
