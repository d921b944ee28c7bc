//! Calls that are inlined.

use crate::optimize;

const MULTIPLY: &str = "Checked(Mul)";

#[test]
fn a_function_is_inlined_however_it_is_called() {
    for call in ["square(n)", "square.call(null, n)", "square.apply(null, [n])", "square(...[n])", "bound(n)"] {
        let source = format!("const square = n => n * n, bound = square.bind(null); function f(n) {{ return {call} }}");
        optimize(&source, "3").has(MULTIPLY).makes_no_call();
    }
}

#[test]
fn a_small_function_is_inlined_into_itself_only_once() {
    optimize("function f(n) { return n < 2 ? 1 : n * f(n - 1) }", "3").has_exactly(2, MULTIPLY).has("Call");
}

#[test]
fn closures_of_one_function_are_inlined() {
    optimize("const times = k => n => k * n; function f(g) { return g(3) }", "times(i + 1)")
        .has(MULTIPLY)
        .makes_no_call();
}

#[test]
fn a_call_to_many_functions_stays_a_call() {
    let source =
        "const all = [1, 2, 3, 4, 5, 6].map(k => Function('n', `return n * ${k}`)); function f(g) { return g(3) }";
    optimize(source, "all[i % 6]").lacks(MULTIPLY).has("Call");
}

#[test]
fn constructors_are_inlined() {
    let source =
        "class A { constructor(n) { this.x = n * n } } class B extends A { constructor(n) { super(n); this.y = n } }
        function f(n) { return new B(n) }";
    optimize(source, "3").has(MULTIPLY).has_exactly(1, "Allocate").makes_no_call();
}

#[test]
fn a_constructor_behind_a_proxy_is_not_inlined() {
    let source =
        "const A = new Proxy(class { constructor(n) { this.x = n * n } }, {}); function f(n) { return new A(n) }";
    optimize(source, "3").lacks(MULTIPLY).has("Call");
}

#[test]
fn accessors_are_inlined() {
    let source = "class A { n = 3; get x() { return this.n * this.n } set x(n) { this.n = n * n } }
        function f(a) { a.x = a.x }";
    optimize(source, "new A()").has_exactly(2, MULTIPLY).makes_no_call();
}

#[test]
fn the_getters_of_many_classes_are_not_inlined() {
    let source = "const all = Array.from({ length: 9 }, () => new class { n = 3; get x() { return this.n * this.n } });
        function f(a) { return a.x }";
    optimize(source, "all[i % 9]").lacks(MULTIPLY);
}

#[test]
fn array_callbacks_are_inlined() {
    for call in
        ["forEach(n => s += n * n)", "map(n => n * n)", "some(n => n * n > 9)", "reduce((s, n) => s + n * n, 0)"]
    {
        let source = format!("function f(a) {{ let s = 0; return a.{call} }}");
        optimize(&source, "[1, 2, 3]").in_loop().has(MULTIPLY).makes_no_call();
    }
}

#[test]
fn an_unknown_array_callback_is_called() {
    optimize("function f(a) { a.forEach(opaque) }", "[1, 2, 3]").has("Call");
}
