//! <https://tc39.es/ecma262/#sec-date-objects>
//!
//! A Date holds only its time value, which is NaN or a whole number of milliseconds that has passed `time_clip`.

mod calendar;
mod format;
mod parse;
mod zone;

use calendar::{Field, Fields};
use hemi_vm::spec::{ObjectSpec, alias, known, method};
use hemi_vm::{Args, Attributes, Builtin, Hint, JsResult, Kind, Known, Value, Vm, atom, object_class};
use std::time::UNIX_EPOCH;
use zone::Zone::{self, Local, Utc};

pub use calendar::time_clip;
pub use zone::{local_zone_id, present_offset_minutes, set_local_zone};

object_class! {
    pub struct Date: Kind::Date {
        pub time, set_time: f64;
    }
}

pub static DATE: ObjectSpec = ObjectSpec::constructor(
    Builtin::new("Date", 7, construct),
    Known::DatePrototype,
    &[
        method("now", 0, |vm, _| Ok(now(vm).into())),
        method("parse", 1, |vm, args| parse(vm, args.get(0)).map(Value::number)),
        method("UTC", 7, |vm, args| from_arguments(vm, args, Utc).map(Value::number)),
    ],
);

macro_rules! get {
    ($name:literal, $zone:expr, $field:ident) => {
        method($name, 0, |vm, args| get(vm, args, $zone, |time| Field::$field.of(time)))
    };
}

macro_rules! set {
    ($name:literal, $zone:expr, $field:ident) => {
        method($name, Field::$field.setter_length(), |vm, args| set(vm, args, $name, $zone, Field::$field))
    };
}

macro_rules! text {
    ($name:literal, $($part:expr),*) => {
        method($name, 0, |vm, args| to_text(vm, args, $name, &[$($part),*]))
    };
}

pub static DATE_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[
    known("constructor", Known::Date),
    text!("toString", format::date, format::time),
    text!("toDateString", format::date),
    text!("toTimeString", format::time),
    method("toISOString", 0, to_iso_string),
    text!("toUTCString", format::utc),
    alias("toGMTString", Known::DatePrototype, "toUTCString"),
    get!("getDate", Local, Day),
    set!("setDate", Local, Day),
    method("getDay", 0, |vm, args| get(vm, args, Local, calendar::weekday)),
    get!("getFullYear", Local, Year),
    set!("setFullYear", Local, Year),
    get!("getHours", Local, Hour),
    set!("setHours", Local, Hour),
    get!("getMilliseconds", Local, Millisecond),
    set!("setMilliseconds", Local, Millisecond),
    get!("getMinutes", Local, Minute),
    set!("setMinutes", Local, Minute),
    get!("getMonth", Local, Month),
    set!("setMonth", Local, Month),
    get!("getSeconds", Local, Second),
    set!("setSeconds", Local, Second),
    method("getTime", 0, |vm, args| this_time(vm, args).map(Value::number)),
    method("setTime", 1, set_time),
    method("getTimezoneOffset", 0, get_timezone_offset),
    get!("getUTCDate", Utc, Day),
    set!("setUTCDate", Utc, Day),
    method("getUTCDay", 0, |vm, args| get(vm, args, Utc, calendar::weekday)),
    get!("getUTCFullYear", Utc, Year),
    set!("setUTCFullYear", Utc, Year),
    get!("getUTCHours", Utc, Hour),
    set!("setUTCHours", Utc, Hour),
    get!("getUTCMilliseconds", Utc, Millisecond),
    set!("setUTCMilliseconds", Utc, Millisecond),
    get!("getUTCMinutes", Utc, Minute),
    set!("setUTCMinutes", Utc, Minute),
    get!("getUTCMonth", Utc, Month),
    set!("setUTCMonth", Utc, Month),
    get!("getUTCSeconds", Utc, Second),
    set!("setUTCSeconds", Utc, Second),
    method("valueOf", 0, |vm, args| this_time(vm, args).map(Value::number)),
    method("getYear", 0, |vm, args| get(vm, args, Local, |time| Field::Year.of(time) - 1900)),
    method("setYear", 1, set_year),
    method("toJSON", 1, to_json),
    text!("toLocaleString", format::locale_date_and_time),
    text!("toLocaleDateString", format::locale_date),
    text!("toLocaleTimeString", format::locale_time),
    method("@@toPrimitive", 1, to_primitive).with(Attributes::CONFIGURABLE),
]);

pub fn now(vm: &Vm) -> f64 {
    let since_epoch = vm.wall_time().duration_since(UNIX_EPOCH);
    since_epoch.map_or_else(|early| -(early.duration().as_millis() as f64), |late| late.as_millis() as u64 as f64)
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(new_target) = args.new_target() else { return Ok(spell(vm, now(vm), &[format::date, format::time])) };
    let time = match args.len() {
        0 => now(vm),
        1 => from_value(vm, args.get(0))?,
        _ => from_arguments(vm, args, Local)?,
    };
    let date: Date = vm.create_from_constructor(new_target, Known::DatePrototype)?;
    date.set_time(vm, time);
    Ok(date.into())
}

fn from_value(vm: &mut Vm, value: Value) -> JsResult<f64> {
    if let Some(date) = value.downcast::<Date>(vm) {
        return Ok(date.time(vm));
    }
    let primitive = value.to_primitive(vm, Hint::Default)?;
    if primitive.is_string() { parse(vm, primitive) } else { primitive.to_number(vm).map(time_clip) }
}

/// The time whose fields in `zone` are the arguments, from the year on.
fn from_arguments(vm: &mut Vm, args: Args, zone: Zone) -> JsResult<f64> {
    let mut fields = Fields([f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    for (field, value) in fields.0.iter_mut().zip(args.iter()) {
        *field = value.to_number(vm)?;
    }
    fields.0[0] = calendar::full_year(fields.0[0]);
    Ok(zone.to_time_value(vm, fields.to_time()))
}

/// <https://tc39.es/ecma262/#sec-date.parse>
fn parse(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let parsed = parse::parse(value.to_string(vm)?.to_text(vm));
    Ok(parsed.map_or(f64::NAN, |(time, zone)| zone.to_time_value(vm, time)))
}

#[inline]
pub fn this_time(vm: &mut Vm, args: Args) -> JsResult<f64> {
    let time = args.this().downcast::<Date>(vm).map(|date| date.time(vm));
    time.ok_or_else(|| vm.type_error("this is not a Date object."))
}

fn this_date(vm: &mut Vm, args: Args, method: &str) -> JsResult<Date> {
    args.this().downcast(vm).ok_or_else(|| vm.incompatible_receiver(&format!("Date.prototype.{method}"), args.this()))
}

#[inline]
fn get(vm: &mut Vm, args: Args, zone: Zone, field: impl Fn(i64) -> i64) -> JsResult<Value> {
    let time = this_time(vm, args)?;
    Ok(if time.is_nan() { Value::NAN } else { field(zone.wall_time(vm, time as i64)).into() })
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset>
fn get_timezone_offset(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let time = this_time(vm, args)?;
    Ok(((time - Local.wall_time(vm, time as i64) as f64) / calendar::MINUTE as f64).into())
}

/// Sets `first`, and as many of the following fields as there are arguments for.
fn set(vm: &mut Vm, args: Args, method: &str, zone: Zone, first: Field) -> JsResult<Value> {
    let date = this_date(vm, args, method)?;
    // A conversion may change the date. The old time counts.
    let time = date.time(vm);
    let mut values = [0.0; 4];
    let values = &mut values[..args.len().clamp(1, first.setter_length().into())];
    for (index, value) in values.iter_mut().enumerate() {
        *value = args.get(index).to_number(vm)?;
    }
    Ok(replace_fields(vm, date, time, zone, first, values))
}

fn replace_fields(vm: &mut Vm, date: Date, time: f64, zone: Zone, first: Field, values: &[f64]) -> Value {
    if time.is_nan() && first != Field::Year {
        return Value::NAN;
    }
    let mut fields = Fields::of(if time.is_nan() { 0 } else { zone.wall_time(vm, time as i64) });
    fields.0[first as usize..][..values.len()].copy_from_slice(values);
    let time = zone.to_time_value(vm, fields.to_time());
    date.set_time(vm, time);
    time.into()
}

/// <https://tc39.es/ecma262/#sec-date.prototype.settime>
fn set_time(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let date = this_date(vm, args, "setTime")?;
    let time = time_clip(args.get(0).to_number(vm)?);
    date.set_time(vm, time);
    Ok(time.into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let date = this_date(vm, args, "setYear")?;
    let time = date.time(vm);
    let year = calendar::full_year(args.get(0).to_number(vm)?);
    Ok(replace_fields(vm, date, time, Local, Field::Year, &[year]))
}

fn spell(vm: &mut Vm, time: f64, parts: &[format::Part]) -> Value {
    if time.is_nan() {
        return vm.string("Invalid Date").into();
    }
    let parts: Vec<String> = parts.iter().map(|part| part(vm, time as i64)).collect();
    vm.string(&parts.join(" ")).into()
}

fn to_text(vm: &mut Vm, args: Args, method: &str, parts: &[format::Part]) -> JsResult<Value> {
    let time = this_date(vm, args, method)?.time(vm);
    Ok(spell(vm, time, parts))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let time = this_date(vm, args, "toISOString")?.time(vm);
    if time.is_nan() {
        Err(vm.range_error("Invalid time value"))
    } else {
        Ok(vm.string(&format::iso(time as i64)).into())
    }
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tojson>
fn to_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = Value::from(args.this().to_object(vm)?);
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    let name = vm.name("toISOString");
    object.invoke(vm, name, &[])
}

/// <https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(object) = args.this().as_object() else {
        return Err(vm.incompatible_receiver("Date.prototype [ @@toPrimitive ]", args.this()));
    };
    let hints = [(atom::NUMBER, Hint::Number), (atom::DEFAULT, Hint::String), (atom::STRING, Hint::String)];
    match hints.into_iter().find(|(name, _)| args.get(0).strict_equals(vm, name.string().into())) {
        Some((_, hint)) => object.ordinary_to_primitive(vm, hint),
        None => Err(vm.type_error_about("Invalid hint: {}", args.get(0))),
    }
}
