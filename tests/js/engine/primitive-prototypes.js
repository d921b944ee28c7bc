// A change to a primitive's prototype is seen even if no object has ever inherited from it.
"use strict";
for (const primitive of [1, "a", true, 1n, Symbol()]) {
  const read = () => primitive.added, { prototype } = primitive.constructor;
  for (const value of [undefined, 1, 2]) {
    if (value) prototype.added = value;
    for (let i = 0; i < 20; i++) eq(read(), value);
  }
  delete prototype.added;
  eq(read(), undefined);
}
