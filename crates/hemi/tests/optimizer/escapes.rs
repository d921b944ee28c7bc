//! Objects that are never allocated.

use crate::optimize;

#[track_caller]
fn allocates_nothing(source: &str, arguments: &str) {
    optimize(source, arguments).lacks("Allocate").makes_no_call();
}

#[test]
fn literals_that_stay_inside_are_not_allocated() {
    allocates_nothing("function f(a, b) { const p = { x: a, y: [b] }; p.x++; return p.x + p.y[0] }", "1, 2");
    allocates_nothing("function f(a) { const p = { x: a, self: null }; p.self = p; return p.self.x }", "1");
    allocates_nothing("function f(a) { const get = () => a; return get() }", "1");
    allocates_nothing("class A { constructor(x) { this.x = x } } function f(a) { return new A(a).x }", "1");
}

#[test]
fn a_literal_that_escapes_is_allocated() {
    for escape in ["return p", "opaque(p)", "q.x = p"] {
        optimize(&format!("function f(q) {{ const p = {{ y: 1 }}; {escape} }}"), "{ x: null }").has("Allocate");
    }
}

#[test]
fn a_literal_is_allocated_only_on_the_path_where_it_escapes() {
    let graph = optimize("function f(a) { const p = { x: a }; if (a & 1) return p; return p.x }", "i");
    graph.has_exactly(1, "Allocate");
    assert!(graph.0.find("Branch").is_some_and(|branch| Some(branch) < graph.0.find("Allocate")), "{}", graph.0);
}

const SUM: &str = "function f(a) { let s = 0; for (const x of a) s += x; return s }";

#[test]
fn for_of_allocates_nothing() {
    allocates_nothing(SUM, "[1, 2, 3]");
}

#[test]
fn for_of_calls_an_iterator_that_was_replaced() {
    let source = format!("Array.prototype[Symbol.iterator] = function* () {{ yield 1 }}; {SUM}");
    optimize(&source, "[1, 2, 3]").has("Stub GetIterator");
}

#[test]
fn destructuring_allocates_nothing() {
    allocates_nothing("function f(a, b) { [a, b] = [b, a]; return a - b }", "1, 2");
    allocates_nothing(
        "const pair = n => ({ x: n, y: 2 }); function f(n) { const { x, y } = pair(n); return x - y }",
        "1",
    );
}

#[test]
fn a_destructured_array_that_escapes_is_allocated() {
    optimize("function f(a, b) { return [a, b] = [b, a] }", "1, 2").has("Allocate");
}

#[test]
fn rest_and_arguments_are_not_allocated() {
    for g in ["(...all) => all[0] + all.length", "function () { return arguments[0] + arguments.length }"] {
        allocates_nothing(&format!("const f = {g}"), "1, 2");
        allocates_nothing(&format!("const g = {g}; function f(a) {{ return g(a, 2) }}"), "1");
    }
}

#[test]
fn rest_and_arguments_that_escape_are_allocated() {
    for g in ["(...all) => all", "function () { return arguments }"] {
        optimize(&format!("const g = {g}; function f(a) {{ return g(a, 2) }}"), "1").has("Allocate");
    }
}
