//! Snapshots of generated code. `UPDATE_EXPECT=1 cargo test -p hemi-bytecode` updates them.

use expect_test::{Expect, expect};
use hemi_base::Guard;
use hemi_bytecode::{Constant, Function, ParseError, Source, compile_library, compile_script};
use std::sync::Arc;

fn source(text: &str) -> Arc<Source> {
    Arc::new(Source::new("test.js", text))
}

/// Compiles the first function in the script.
fn compile(text: &str) -> Result<Arc<Function>, ParseError> {
    let guard = Guard::for_current_thread();
    let script = compile_script(source(text), &guard)?;
    let mut functions = script.compile(&guard)?.constants.iter().filter_map(|constant| match constant {
        Constant::Function(function) => Some(function.clone()),
        _ => None,
    });
    let function = functions.next().unwrap();
    function.compile(&guard)?;
    Ok(function)
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&compile(text).unwrap().disassemble().unwrap());
}

#[test]
fn locals_are_operands() {
    check(
        "function f(a, b) { const c = a * b + 1; return c - a }",
        expect![[r#"
        Normal f: 2 parameters, 7 registers
            0  Ldar r5
            3  Mul r4
            6  AddSmi 1
           11  Star r6
           14  Ldar r4
           17  Sub r6
           20  Return
    "#]],
    );
}

#[test]
fn an_operand_is_copied_if_it_is_assigned_later() {
    check(
        "function f(a) { return a + (a = 2) }",
        expect![[r#"
        Normal f: 1 parameters, 6 registers
            0  Mov r4, r5
            5  LdaSmi 2
           10  Star r4
           13  Add r5
           16  Return
    "#]],
    );
}

#[test]
fn only_a_var_that_may_be_read_first_is_initialized() {
    check(
        "function f(c) { var a = 1, b; if (c) b = a; return b }",
        expect![[r#"
        Normal f: 1 parameters, 7 registers
            0  MovUndefined r5
            3  MovSmi 1, r6
           10  Ldar r4
           13  JumpIfTruthy false, @24
           19  Mov r6, r5
           24  Ldar r5
           27  Return
    "#]],
    );
}

#[test]
fn conditions_make_no_booleans() {
    check(
        r#"function f(a, b) { if (typeof a === "string" && !(b == null || b === (1 | 2))) return a < b }"#,
        expect![[r#"
        Normal f: 2 parameters, 6 registers
            0  Ldar r4
            3  JumpIfTypeOf String, false, @41
           10  Ldar r5
           13  JumpIfNullish true, @41
           19  JumpIfSmi 3, true, @41
           29  JumpIfLt r4, false, @39
           37  LdaTrue
           38  Return
           39  LdaFalse
           40  Return
           41  LdaUndefined
           42  Return
    "#]],
    );
}

#[test]
fn a_loop_has_one_back_edge() {
    check(
        "function f(a) { for (let i = 0; i < a.length; i++) { if (a[i]) continue; a[i] = 0 } }",
        expect![[r#"
        Normal f: 1 parameters, 6 registers
            0  MovSmi 0, r5
            7  GetNamed r4, "length", [0]
           18  JumpIfLt r5, false, @56
           26  Ldar r5
           29  GetKeyed r4
           32  JumpIfTruthy true, @48
           38  LdaSmi 0
           43  SetKeyed r4, r5
           48  IncReg r5
           51  Loop @7
           56  LdaUndefined
           57  Return
    "#]],
    );
}

#[test]
fn calls_fill_their_window_in_place() {
    check(
        r#"function f(a) { return a.b(1, g(a), "c").d() }"#,
        expect![[r#"
        Normal f: 1 parameters, 15 registers
            0  Ldar r4
            3  GetMethod r5, "b", [0]
           14  MovSmi 1, r9
           21  LdaGlobal "g", [1], false
           31  Star r12
           34  Ldar r4
           37  CallFunction r10, 1
           42  Star r10
           45  LdaConstant "c"
           50  Call r5, 3
           55  GetMethod r5, "d", [2]
           66  Call r5, 0
           71  Return
    "#]],
    );
}

#[test]
fn dense_cases_use_a_table() {
    check(
        "function f(a) { switch (a.k) { case 1: case 2: case 3: return 1; case 5: case 6: return 2 } }",
        expect![[r#"
        Normal f: 1 parameters, 5 registers
            0  GetNamed r4, "k", [0]
           11  Switch 1: @21, 2: @21, 3: @21, 4: @33, 5: @27, 6: @27
           16  Jump @33
           21  LdaSmi 1
           26  Return
           27  LdaSmi 2
           32  Return
           33  LdaUndefined
           34  Return
    "#]],
    );
}

#[test]
fn literals_are_made_at_once() {
    check(
        "function f(a) { return { a, b: [a, 1], c: [1, 2, 3, 4, 5], ...a } }",
        expect![[r#"
        Normal f: 1 parameters, 8 registers
            0  Mov r4, r5
            5  Mov r4, r6
           10  MovSmi 1, r7
           17  CreateArray r6, 2
           22  Star r6
           25  CreateArrayOfConstants [1, 2, 3, 4, 5]
           30  Star r7
           33  CreateObject {"a", "b", "c"}, r5, 3, [0]
           46  Star r5
           49  Mov r4, r6
           54  CallRuntime CopyProperties, r5
           58  Ldar r5
           61  Return
    "#]],
    );
}

#[test]
fn only_captured_variables_have_slots() {
    check(
        "function f(a, b) { let c = b; return () => a + c }",
        expect![[r#"
        Normal f: 2 parameters, 6 registers
            0  PushScope 2, 0
            9  Ldar r4
           12  StaScope 0, 0
           19  Ldar r5
           22  StaScope 0, 1
           29  CreateClosure <Method (anonymous)>
           34  Return
    "#]],
    );
}

#[test]
fn an_iterator_is_closed_outside_its_handler() {
    check(
        "function f(a) { for (const b of a) if (b) return b }",
        expect![[r#"
        Normal f: 1 parameters, 8 registers
            0  Ldar r4
            3  GetIterator r5
            6  IteratorStep r5, @42
           13  Star r7
           16  JumpIfTruthy true, @38
           22  Loop @6
           27  Star r7
           30  CallRuntime IteratorCloseQuietly, r5
           34  Ldar r7
           37  Rethrow
           38  IteratorClose r5
           41  Return
           42  LdaUndefined
           43  Return
          try @13..@27 catch @27
    "#]],
    );
}

#[test]
fn a_generator_resumes_through_a_table() {
    check(
        "function* f(a) { return yield a }",
        expect![[r#"
        Generator f: 1 parameters, 7 registers
            0  JumpIfUndefined true, @12
            6  Restore
            7  Switch 0: @29, 1: @42
           12  CallRuntime CreateGenerator, r5
           16  Star r5
           19  Suspend r5, r7, 0
           28  Return
           29  Ldar r4
           32  Suspend r5, r7, 1
           41  Return
           42  Resume r5, @54
           49  Jump @54
           54  Return
    "#]],
    );
}

#[test]
fn a_library_imports_its_free_names() {
    let guard = Guard::for_current_thread();
    let functions = compile_library(source("function f(g) { return $call(g, this, $h(undefined)) }"), &guard).unwrap();
    functions[0].compile(&guard).unwrap();
    expect![[r#"
        Method f: 1 parameters, 14 registers
            0  Mov r4, r7
            5  Mov this, r8
           10  MovConstant <import $h>, r11
           17  LdaUndefined
           18  CallFunction r9, 1
           23  Call r5, 1
           28  Return
    "#]]
    .assert_eq(&functions[0].disassemble().unwrap());
}

#[test]
fn a_call_knows_its_position_and_callee() {
    let text = "function f(a) { var u; a.b.c(u) }";
    let function = compile(text).unwrap();
    let code = function.code().unwrap();
    let (offset, callee) = code.instructions().find_map(|(offset, _)| Some((offset, code.culprit(offset)?))).unwrap();
    assert_eq!(&text[callee.start as usize..callee.end as usize], "a.b.c");
    assert_eq!(&text[code.source_offset(offset) as usize..], "c(u) }");
}

#[test]
fn too_many_registers_are_a_syntax_error() {
    let list = |count: usize| (0..count).map(|index| format!("v{index}")).collect::<Vec<_>>().join(",");
    for shape in ["function f() { g(@) }", "function f() { new g(@) }", "function f() { var @ }", "function f(@) {}"] {
        assert!(compile(&shape.replace('@', &list(60_000))).is_ok(), "{shape}");
        assert!(matches!(compile(&shape.replace('@', &list(65_530))), Err(ParseError::Syntax { .. })), "{shape}");
    }
}
