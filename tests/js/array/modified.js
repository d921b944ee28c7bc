// The fast paths give way when a script changes what they assume.
const derive = (array) => [array.slice(), array.concat(), array.map(String), array.filter(Boolean), array.flat(), array.splice(0)];
class List extends Array {}
for (const result of derive([1])) eq(result.constructor, Array);
for (const result of derive(List.of(1))) eq(result.constructor, List);
for (const result of derive(Object.assign([1], { constructor: List }))) eq(result.constructor, List);
throws(TypeError, () => Object.assign([], { constructor: 1 }).slice());

const species = Object.getOwnPropertyDescriptor(Array, Symbol.species);
Object.defineProperty(Array, Symbol.species, { get: () => List });
let results = derive([1]);
Object.defineProperty(Array, Symbol.species, species);
for (const result of results) eq(result.constructor, List);

// Results are defined, not assigned, even when the setter appears halfway.
let stores = 0;
const trap = () => Object.defineProperty(Array.prototype, 1, { get: () => "inherited", set() { stores++; }, configurable: true });
results = [[1, 2].map((x) => (trap(), x)), [1, 2].filter(Boolean), Array.from([1, 2]), [2, 1].toSorted()];
const holes = [[0, ,].pop(), [0, , 2].slice(1)[0], [0, , 2].indexOf("inherited"), [0, , 2].join()];
[0].push(1);
delete Array.prototype[1];
same(results, [[1, 2], [1, 2], [1, 2], [1, 2]]);
same(holes, ["inherited", "inherited", 1, "0,inherited,2"]);
eq(stores, 1);
