//! Checks, loads and barriers that are removed or hoisted.

use crate::optimize;
use expect_test::expect;

const SHAPE_CHECK: &str = "Guard Eq";
const BOUNDS_CHECK: &str = "[OutOfBounds]";
/// Of an object's first property.
const LOAD_X: &str = "Tagged = Load +16";

#[test]
fn two_loads_share_one_shape_check() {
    expect![[r#"
        b0():
          Guard Same callee, function#0 [WrongTarget]
          Guard not number r4 [WrongShape]
          v0: Word = Payload r4
          v1: Word = Load +0 v0
          Guard Eq v1, #1 [WrongShape]
          v2: Tagged = Load +24 r4
          Return v2
    "#]]
    .assert_eq(&optimize("function f(p) { p.x; return p.y }", "{ x: 1, y: 2 }").0);
}

#[test]
fn a_call_may_change_a_shape() {
    optimize("function f(p) { p.x; opaque(); return p.y }", "{ x: 1, y: 2 }").has_exactly(2, SHAPE_CHECK);
}

#[test]
fn a_property_is_loaded_once() {
    optimize("function f(p, q) { const x = p.x; q.y = 2; return x + p.x }", "{ x: 1 }, { x: 1, y: 1 }")
        .has_exactly(1, LOAD_X);
}

#[test]
fn a_store_to_another_object_may_change_a_property() {
    optimize("function f(p, q) { const x = p.x; q.x = 2; return x + p.x }", "{ x: 1 }, { x: 1 }")
        .has_exactly(2, LOAD_X);
}

#[test]
fn a_stored_value_is_not_loaded_again() {
    optimize("function f(p, n) { p.x = n; return p.x }", "{ x: 1 }, i").lacks(LOAD_X);
    optimize("function f(a, n) { a[n] = 5; return a[n] }", "[1, 2], 1").lacks("LoadElement");
}

#[test]
fn a_store_at_another_index_may_change_an_element() {
    optimize("function f(a, m, n) { a[n] = 5; a[m] = 6; return a[n] }", "[1, 2], 0, 1").has("LoadElement");
}

#[test]
fn a_load_and_a_store_share_one_bounds_check() {
    optimize("function f(a, n) { a[n] += 1 }", "[1, 2], 1").has_exactly(1, BOUNDS_CHECK);
}

#[test]
fn a_call_may_shorten_an_array() {
    optimize("function f(a, n) { const x = a[n]; opaque(); return x + a[n] }", "[1, 2], 1")
        .has_exactly(2, BOUNDS_CHECK);
}

#[test]
fn a_loop_up_to_the_length_checks_no_bounds() {
    for array in ["[1, 2, 3]", "new Int32Array(3)"] {
        optimize("function f(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i]; return s }", array)
            .in_loop()
            .lacks(BOUNDS_CHECK);
    }
}

#[test]
fn any_other_loop_checks_bounds() {
    for (start, end, index) in [("0", "n", "i"), ("0", "a.length", "i + n - 3"), ("n - 3", "a.length", "i")] {
        let source = format!(
            "function f(a, n) {{ let s = 0; for (let i = {start}; i < {end}; i++) s += a[{index}]; return s }}"
        );
        optimize(&source, "[1, 2, 3], 3").in_loop().has(BOUNDS_CHECK);
    }
}

#[test]
fn storing_a_number_needs_no_barrier() {
    optimize("function f(p, a, n) { p.x = a[0] = n + 1 }", "{ x: 1 }, [1], i").has("Store").lacks("WithBarrier");
}

#[test]
fn filling_a_new_object_needs_no_barrier() {
    optimize("function f(p) { const q = { x: null }; q.x = p; return q }", "{}").has("Store").lacks("WithBarrier");
}

#[test]
fn storing_any_value_in_an_object_that_may_be_old_needs_a_barrier() {
    optimize("function f(p, a, x) { p.x = a[0] = x }", "{ x: null }, [null], {}").has_exactly(2, "WithBarrier");
    optimize("function f(p) { const q = { x: null }; opaque(q); q.x = p }", "{}").has_exactly(1, "WithBarrier");
}

#[test]
fn what_a_loop_cannot_change_is_hoisted() {
    optimize("function f(p) { let s = 0; for (let i = 0; i < 3; i++) s += p.x; return s }", "{ x: 1 }")
        .has(LOAD_X)
        .in_loop()
        .lacks(LOAD_X)
        .lacks(SHAPE_CHECK);
}

#[test]
fn what_a_loop_may_change_is_not_hoisted() {
    let with = |statement| {
        let source = format!(
            "function f(p, q) {{ let s = 0; for (let i = 0; i < 3; i++) {{ s += p.x; {statement} }} return s }}"
        );
        optimize(&source, "{ x: 1 }, { x: 1 }").in_loop()
    };
    with("q.x = i").has(LOAD_X).lacks(SHAPE_CHECK);
    with("opaque()").has(LOAD_X).has(SHAPE_CHECK);
}
