//! Values that are taken to be constant until they change.

use crate::optimize;

const FOLDED: &str = "Return boxed(7)";

#[test]
fn a_method_is_constant() {
    optimize("class A { m() { return 7 } } function f(a) { return a.m() }", "new A()")
        .has(FOLDED)
        .lacks("Tagged = Load");
}

#[test]
fn an_own_property_is_not_constant() {
    optimize("const m = () => 7; function f(a) { return a.m() }", "{ m }").has("Tagged = Load");
}

#[test]
fn a_global_that_is_never_reassigned_is_constant() {
    for declaration in ["const k", "let k", "var k", "globalThis.k"] {
        optimize(&format!("{declaration} = 7; function f() {{ return k }}"), "").has(FOLDED);
    }
}

#[test]
fn a_reassigned_global_is_loaded() {
    for declaration in ["let k", "var k", "globalThis.k"] {
        optimize(&format!("{declaration} = 7; function f() {{ return k }}"), "k = i < 500 ? 7 : i")
            .has("Tagged = Load");
    }
}

const CLOSURE: &str = "const [f, set] = (k => [function f() { return k }, to => k = to])(7)";

#[test]
fn a_captured_variable_that_is_never_reassigned_is_constant() {
    optimize(CLOSURE, "").has(FOLDED);
}

#[test]
fn a_reassigned_captured_variable_is_loaded() {
    optimize(CLOSURE, "i < 500 || set(i)").has("Tagged = Load");
}
