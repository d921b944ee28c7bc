//! An expression as text: its source and flags, and `RegExp.escape`.

use super::exec::this_object;
use super::object::RegExp;
use hemi_base::text::{is_line_terminator, is_space};
use hemi_base::{Text, TextBuf};
use hemi_regexp::Flags;
use hemi_vm::{Args, JsResult, JsString, Known, Name, Value, Vm, atom};
use smallvec::SmallVec;

/// In the order in which `flags` reads them.
const FLAG_PROPERTIES: [(Name, u8); 8] = [
    (atom::HAS_INDICES, b'd'),
    (atom::GLOBAL, b'g'),
    (atom::IGNORE_CASE, b'i'),
    (atom::MULTILINE, b'm'),
    (atom::DOT_ALL, b's'),
    (atom::UNICODE, b'u'),
    (atom::UNICODE_SETS, b'v'),
    (atom::STICKY, b'y'),
];

/// The most bytes that escaping makes of one unit: `\uXXXX` in UTF-16.
const MAX_ESCAPE_SIZE: usize = 12;

/// A getter's `this`. `None` for `RegExp.prototype`, which is not an expression but must not throw.
fn this_regexp(vm: &mut Vm, args: Args, getter: &str) -> JsResult<Option<RegExp>> {
    let regexp = args.this().downcast(vm);
    if regexp.is_some() || args.this() == vm.known(Known::RegExpPrototype).into() {
        return Ok(regexp);
    }
    let culprit = if args.this().is_object() { "non-RegExp object" } else { "non-object {}" };
    Err(vm.type_error_about(&format!("RegExp.prototype.{getter} getter called on {culprit}"), args.this()))
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
pub fn flag(vm: &mut Vm, args: Args, getter: &str, flag: Flags) -> JsResult<Value> {
    Ok(this_regexp(vm, args, getter)?.map_or(Value::UNDEFINED, |regexp| regexp.flags(vm).contains(flag).into()))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
pub fn flags(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(object) = args.this().as_object() else {
        return Err(vm.type_error_about("RegExp.prototype.flags getter called on non-object {}", args.this()));
    };
    if let Some(regexp) = RegExp::unmodified(vm, object) {
        return Ok(vm.string(&regexp.flags(vm).to_string()).into());
    }
    let mut letters = SmallVec::<[u8; 8]>::new();
    for (name, letter) in FLAG_PROPERTIES {
        letters.extend(object.get(vm, name)?.to_boolean(vm).then_some(letter));
    }
    JsString::new(vm, Text::Latin1(&letters)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
pub fn source(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match this_regexp(vm, args, "source")? {
        Some(regexp) => regexp.pattern(vm).escaped_source(vm),
        None => escape_pattern(vm, JsString::EMPTY).map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.tostring>
pub fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = this_object(vm, args, "RegExp.prototype.toString")?;
    let (source, flags) = (object.get(vm, atom::SOURCE)?.to_string(vm)?, object.get(vm, atom::FLAGS)?.to_string(vm)?);
    let slash = JsString::from_latin1_char(b'/');
    slash.concat(vm, source)?.concat(vm, slash)?.concat(vm, flags).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-escaperegexppattern>
pub fn escape_pattern(vm: &mut Vm, source: JsString) -> JsResult<JsString> {
    if source.is_empty(vm) {
        return Ok(vm.string("(?:)"));
    }
    vm.reserve(source.len(vm) as usize * MAX_ESCAPE_SIZE)?;
    let mut escaped = TextBuf::with_capacity(source.len(vm) as usize);
    let (mut is_after_backslash, mut is_in_class) = (false, false);
    for unit in source.to_text(vm).units() {
        let bare = u8::try_from(unit).ok().filter(|_| !is_after_backslash);
        if (bare == Some(b'/') && !is_in_class) || (is_line_terminator(unit.into()) && !is_after_backslash) {
            escaped.push_str("\\");
        }
        match unit {
            0x0A => escaped.push_str("n"),
            0x0D => escaped.push_str("r"),
            0x2028 => escaped.push_str("u2028"),
            0x2029 => escaped.push_str("u2029"),
            _ => escaped.push(unit),
        }
        is_in_class = bare == Some(b'[') || (is_in_class && bare != Some(b']'));
        is_after_backslash = bare == Some(b'\\');
    }
    if escaped.as_text() == source.to_text(vm) { Ok(source) } else { JsString::new(vm, escaped.as_text()) }
}

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = args.get(0).as_string().ok_or_else(|| vm.type_error("input must be a string"))?;
    vm.reserve(string.len(vm) as usize * MAX_ESCAPE_SIZE)?;
    let mut escaped = TextBuf::with_capacity(string.len(vm) as usize);
    for point in string.to_text(vm).code_points() {
        let needs_hex = match char::from_u32(point) {
            Some(c @ '\t'..='\r') => {
                escaped.push_str(["\\t", "\\n", "\\v", "\\f", "\\r"][c as usize - '\t' as usize]);
                continue;
            }
            Some(c) if "^$\\.*+?()[]{}|/".contains(c) => {
                escaped.push_str("\\");
                false
            }
            // A leading letter or digit could continue an escape that comes before it.
            Some(c) if c.is_ascii_alphanumeric() => escaped.is_empty(),
            Some(c) => ",-=<>#&!%:;@~'`\"".contains(c) || is_space(point),
            None => true,
        };
        match point {
            _ if !needs_hex => escaped.push_code_point(point),
            ..=0xFF => escaped.push_str(&format!("\\x{point:02x}")),
            _ => escaped.push_str(&format!("\\u{point:04x}")),
        }
    }
    JsString::new(vm, escaped.as_text()).map(Value::from)
}
