//! Early errors, scope layout and limits, through the public interface.

use hemi_base::{Guard, Halt, Text};
use hemi_syntax::ast::{ExprKind, StmtKind};
use hemi_syntax::{Arena, Goal, ParseError, Parsed, Place, Slot, Source, Variable, dynamic_function_source, parse};
use std::sync::Arc;

/// Parses `source` and every function in it, and shows each tree to `visit`.
fn parse_deeply(source: Source, goal: Goal, mut visit: impl FnMut(&Parsed)) -> Result<(), ParseError> {
    let (source, arena, guard) = (Arc::new(source), Arena::new(), Guard::for_current_thread());
    let program = parse(&arena, &source, goal, &guard)?;
    visit(&program);
    let mut functions: Vec<_> = program.scopes.lazy_functions().collect();
    while let Some(function) = functions.pop() {
        let parsed = function.parse(&arena, &guard).expect("the first parse finds every error");
        visit(&parsed);
        functions.extend(parsed.scopes.lazy_functions());
    }
    Ok(())
}

fn check(text: &str, goal: Goal) -> Result<(), ParseError> {
    parse_deeply(Source::new("test", text), goal, |_| {})
}

fn message(text: &str, goal: Goal) -> String {
    match check(text, goal) {
        Err(ParseError::Syntax { message, .. }) => message,
        other => format!("{other:?}"),
    }
}

/// What the last `return name` in `text` refers to.
fn returned(text: &str) -> Variable {
    let mut found = None;
    let visit = |parsed: &Parsed| {
        if let Some(StmtKind::Return(Some(value))) = parsed.body.statements.last().map(|last| last.kind)
            && let ExprKind::Identifier(identifier) = value.kind
        {
            found = Some(parsed.scopes.reference(identifier.reference));
        }
    };
    parse_deeply(Source::new("test", text), Goal::Script, visit).unwrap();
    found.unwrap()
}

#[test]
fn the_parser_and_the_preparser_report_the_same_errors() {
    for (text, expected) in [
        ("a b", "Unexpected identifier 'b'"),
        ("f(a b)", "missing ) after argument list"),
        ("'\\x0'", "Invalid hexadecimal escape sequence"),
        ("1 = 2", "Invalid left-hand side in assignment"),
        ("a?.b = 1", "Invalid left-hand side in assignment"),
        ("([a]) = 1", "Invalid left-hand side in assignment"),
        ("[a + b] = 1", "Invalid destructuring assignment target"),
        ("({ a = 1 })", "Invalid shorthand property initializer"),
        ("(a, )", "Unexpected token ')'"),
        ("a + (b) => 1", "Malformed arrow function parameter list"),
        ("(a, a) => 1", "Duplicate parameter name not allowed in this context"),
        ("a ?? b || c", "Unexpected token '||'"),
        ("{ let a; { var a } }", "Identifier 'a' has already been declared"),
        ("{ { var a } let a }", "Identifier 'a' has already been declared"),
        ("try {} catch (e) { let e }", "Identifier 'e' has already been declared"),
        ("const a", "Missing initializer in const declaration"),
        ("a: { continue a }", "Illegal continue statement: 'a' does not denote an iteration statement"),
        ("a: for (;;) () => { break a }", "Undefined label 'a'"),
        ("function f(eval) { 'use strict' }", "Unexpected eval or arguments in strict mode"),
        ("function f() { '\\1'; 'use strict' }", "Octal escape sequences are not allowed in strict mode."),
        ("function* g() { (a = yield) => 0 }", "Yield expression not allowed in formal parameter"),
        ("class A { m() { this.#x } }", "Private field '#x' must be declared in an enclosing class"),
        ("class A { #x; m() { delete this?.#x } }", "Private fields can not be deleted"),
        ("class A { constructor() { super() } }", "'super' keyword unexpected here"),
        ("/(/", "Invalid regular expression: /(/: Unterminated group"),
    ] {
        assert_eq!(message(text, Goal::Script), expected, "{text}");
        assert_eq!(message(&format!("function lazy() {{ {text} }}"), Goal::Script), expected, "{text}");
    }
}

#[test]
fn modules() {
    let text = "import a, { b as c, 'd' as e } from 'm' with { type: 'json' }; export * as n from 'm'; export { f }
        let f = await import.meta; export default class {}";
    assert_eq!(check(text, Goal::Module), Ok(()));
    assert_eq!(message("export { a }", Goal::Module), "Export 'a' is not defined in module");
    assert_eq!(message("export let a; export { a }", Goal::Module), "Duplicate export of 'a'");
}

#[test]
fn the_parts_of_a_dynamic_function_are_parsed_apart() {
    let is_valid = |parameters: &[u8], body: &[u8]| {
        let (source, goal) = dynamic_function_source(false, false, Text::Latin1(parameters), Text::Latin1(body));
        parse_deeply(source, goal, |_| {}).is_ok()
    };
    assert!(is_valid(b"a = () => 1 // comment", b"return a // comment"));
    assert!(!is_valid(b"/*", b"*/) {"));
    assert!(!is_valid(b"", b"} function other() {"));
}

#[test]
fn only_captured_variables_have_slots() {
    assert!(matches!(returned("function f(a, b) { () => [b]; return a }").place, Place::Local(_)));
    assert_eq!(returned("function f(a) { eval(''); return a }").place, Place::Slot(Slot { level: 1, index: 1 }));
    assert_eq!(returned("function f(a) { { let b; () => () => a } }").place, Place::Slot(Slot { level: 1, index: 0 }));
    assert_eq!(returned("let a; () => a").place, Place::Global);
}

#[test]
fn a_closure_made_after_the_initialization_needs_no_check() {
    assert!(!returned("function f() { let a; () => a }").needs_check);
    assert!(returned("function f() { () => a; let a }").needs_check);
    assert!(returned("function f() { let a; function hoisted() { return a } }").needs_check);
}

#[test]
fn assignments_in_lazy_functions_count() {
    assert!(!returned("function f(a) { () => [a]; return a }").is_assigned);
    assert!(returned("function f(a) { () => () => [a] = []; return a }").is_assigned);
}

#[test]
fn deep_nesting_stops_at_the_guard() {
    for opener in ["(", "[", "{", "!", "a=>", "a=", "a**", "new ", "`${", "if(a)", "class a extends ", "function f(){"]
    {
        assert_eq!(check(&opener.repeat(100_000), Goal::Script), Err(Halt::StackOverflow.into()), "{opener}");
    }
}

#[test]
fn long_lists_take_linear_time() {
    let declarations: String = (0..100_000).map(|n| format!("let v{n} = () => v{};", n / 2)).collect();
    assert_eq!(check(&format!("function f() {{ {declarations} }}"), Goal::Script), Ok(()));
}
