use crate::*;
use hemi::{Global, Local};
use std::cell::Cell;
use std::error::Error as _;

#[test]
fn typed_arguments_are_checked_and_not_coerced() {
    with_scope(stressed(), |scope| {
        let calls = Cell::new(0);
        let join = scope.typed_function("join", move |parts: Vec<String>, times: Option<u8>| {
            calls.set(calls.get() + 1);
            format!("{} #{}", parts.concat().repeat(times.unwrap_or(1).into()), calls.get())
        });
        define(scope, "join", join);
        for (code, expected) in [
            ("[join.name, join.length, join(['é', '😀'], 2), join([])]", "join,2,é😀é😀 #1, #2"),
            ("join(['a', 1])", "TypeError: argument 1: element 1: expected a string, found 1"),
            ("join([], '2')", "TypeError: argument 2: expected an integer that fits u8, found \"2\""),
            ("join([], 256)", "TypeError: argument 2: expected an integer that fits u8, found 256"),
            ("join([], 1.5)", "TypeError: argument 2: expected an integer that fits u8, found 1.5"),
            ("join(Array(2 ** 32 - 1))", "RangeError: a copy of the value would be larger than the heap limit"),
        ] {
            assert_eq!(show(scope, code), expected);
        }
    });
}

#[test]
fn wide_integers_become_bigints_and_come_back() -> Outcome {
    with_scope(stressed(), |scope| {
        let (type_of, same): (Local, Local) = (scope.eval("x => typeof x")?, scope.eval("x => x")?);
        assert_eq!(type_of.invoke::<String>(scope, ((1u64 << 53) - 1,))?, "number");
        assert_eq!(type_of.invoke::<String>(scope, (1u64 << 53,))?, "bigint");
        assert_eq!(same.invoke::<u64>(scope, (u64::MAX,))?, u64::MAX);
        assert_eq!(same.invoke::<i64>(scope, (i64::MIN,))?, i64::MIN);
        assert!(same.invoke::<f64>(scope, (f64::from_bits(u64::MAX),))?.is_nan());
        Ok(())
    })
}

#[test]
fn objects_can_be_built_and_examined() -> Outcome {
    with_scope(stressed(), |scope| {
        let (object, symbol) = (scope.object(), scope.symbol("hidden")?);
        object.set(scope, "list", vec![1, 2])?;
        object.set(scope, symbol, true)?;
        object.set(scope, 0, "zero")?;
        assert_eq!(object.keys(scope)?.parse::<Vec<String>>(scope)?, ["0", "list"]);
        object.delete(scope, "0")?;
        assert!(object.has(scope, symbol)? && !object.has(scope, 0)?);
        let (class, list): (Local, _) = (scope.eval("Set")?, object.get(scope, "list")?);
        let set = scope.escapable(|scope| class.construct(scope, &[list]))?;
        assert!(set.instance_of(scope, class)? && list.is_array(scope));
        assert_eq!((set.get_as(scope, "size")?, symbol.type_of(scope)), (2, "symbol".to_owned()));
        Ok(())
    })
}

#[test]
fn an_error_owns_its_message_cause_and_frames() {
    let code = "function inner() { throw new RangeError('outer', { cause: new Error('root') }) }\ninner()";
    let error = with_scope(stressed(), |scope| scope.eval::<()>(code)).unwrap_err();
    let error = std::thread::spawn(move || error).join().unwrap();
    assert_eq!(error.source().unwrap().to_string(), "Error: root");
    let Error::Exception(exception) = error else { panic!("{error}") };
    assert_eq!((exception.name.as_deref(), exception.message.as_deref()), (Some("RangeError"), Some("outer")));
    let frames: Vec<_> =
        exception.frames.iter().map(|it| (it.function.as_deref(), it.location.as_ref().unwrap().line)).collect();
    assert_eq!(frames, [(Some("inner"), 1), (None, 2)]);
}

#[test]
fn a_cycle_of_causes_ends() {
    let error = with_scope(stressed(), |scope| scope.eval::<()>("const e = new Error; throw e.cause = e")).unwrap_err();
    assert_eq!(std::iter::successors(error.source(), |&cause| cause.source()).count(), 8);
}

#[test]
fn another_isolates_exception_passes_as_text_with_its_cause() {
    with_scope(stressed(), |scope| {
        let sandboxed =
            scope.typed_function("sandboxed", |code: String| with_scope(stressed(), |inner| inner.eval::<f64>(code)));
        define(scope, "sandboxed", sandboxed);
        assert_eq!(show(scope, "sandboxed('6 * 7')"), "42");
        let code = "try { sandboxed('throw Error(1, { cause: 2 })') } catch (e) { [e.message, e.cause.message] }";
        assert_eq!(show(scope, code), "Error: 1,2");
    });
}

#[test]
fn a_typed_function_can_call_back() {
    with_scope(stressed(), |scope| {
        let twice = scope.typed_function("twice", |scope: &mut HandleScope<'_>, f: Global, x: f64| {
            let once: f64 = f.get(scope).invoke(scope, (x,))?;
            f.get(scope).invoke::<f64>(scope, (once,))
        });
        define(scope, "twice", twice);
        assert_eq!(show(scope, "twice(x => x * 3, 2)"), "18");
    });
}
