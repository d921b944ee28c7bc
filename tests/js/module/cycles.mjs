// In a cycle, functions and `var`s exist from the start, and the rest once they are initialized.
import { readConstant, readProperty } from "./fixtures/early.mjs";

export function hoisted() { return "hoisted"; }
export var variable = 1;
export const constant = 2;
same([readConstant(), readProperty()], [2, 2]);
