// Destructuring notices each change to the iteration protocol, and each change back.
const first = ([item]) => item, iterators = Object.getPrototypeOf([].values()), { next } = iterators;
let closed = 0;
eq(first([1, 2]), 1);
Iterator.prototype.return = () => ({ value: closed++ });
eq(first([1, 2]) + closed, 2);
delete Iterator.prototype.return;
iterators.next = () => ({ value: "patched" });
const patched = first([1, 2]);
iterators.next = next;
same([patched, first([3]), closed], ["patched", 3, 1]);

Object.setPrototypeOf(iterators, { return: () => ({ value: closed++ }) });
eq(first([1, 2]) + closed, 3);
eq(first(Object.assign([1], { *[Symbol.iterator]() { yield "own"; } })), "own");
