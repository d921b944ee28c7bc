//! Writes values as JSON text, straight into one buffer.

use super::quote::quote;
use hemi_base::TextBuf;
use hemi_vm::{
    Args, Attributes, HashedKey, JsResult, JsString, Kind, Known, Object, PropertyKey, Shape, StringBuilder, Table,
    Throw, Value, ValueArray, ValueVec, Vm, atom,
};

const MAX_GAP: usize = 10;

struct Writer {
    out: StringBuilder,
    replacer: Option<Value>,
    /// The keys that a replacer array allows.
    allowed: Option<ValueArray>,
    gap: TextBuf,
    /// Each object that is being written, and then the key that led to it.
    path: ValueVec,
}

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub(super) fn stringify(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let replacer = Some(args.get(1)).filter(|replacer| replacer.is_callable(vm));
    let allowed = (replacer.is_none() && args.get(1).is_array(vm)?).then(|| property_list(vm, args.get(1).assume()));
    let (allowed, gap) = (allowed.transpose()?, gap(vm, args.get(2))?);
    let mut writer = Writer { out: StringBuilder::default(), replacer, allowed, gap, path: ValueVec::default() };
    // Only a replacer sees the holder.
    let (holder, key) = match replacer {
        Some(_) => super::wrap(vm, args.get(0))?,
        None => (vm.known(Known::ObjectPrototype), PropertyKey::from_string(vm, JsString::EMPTY)),
    };
    let Some(value) = writer.prepare(vm, holder, key, args.get(0))? else { return Ok(Value::UNDEFINED) };
    writer.out.reserve(vm, 1)?;
    writer.value(vm, key, value)?;
    writer.out.finish(vm).map(Value::from)
}

/// The distinct strings and numbers of a replacer array, as strings.
fn property_list(vm: &mut Vm, array: Object) -> JsResult<ValueArray> {
    let (mut list, mut seen) = (ValueVec::default(), Table::new(vm, 0));
    for index in 0..array.length_of_array_like(vm)? {
        vm.poll()?;
        let item = array.get_index(vm, index)?;
        if item.unwrapped(vm).is_string() || item.unwrapped(vm).is_number() {
            let name = item.to_string(vm)?.into();
            let key = HashedKey::new(vm, name);
            if seen.find(vm, key).is_none() {
                list.push(vm, name)?;
                seen.reserve_entry(vm)?;
                seen = seen.insert_new(vm, key, Value::TRUE);
            }
        }
    }
    Ok(list.to_value_array(vm))
}

fn gap(vm: &mut Vm, space: Value) -> JsResult<TextBuf> {
    let space = unwrap(vm, space)?;
    Ok(match (space.as_number(), space.as_string()) {
        (Some(width), _) => TextBuf::Latin1(vec![b' '; (width as usize).min(MAX_GAP)]),
        (_, Some(string)) => {
            let text = string.to_text(vm);
            text.slice(0..text.len().min(MAX_GAP)).into()
        }
        _ => TextBuf::default(),
    })
}

/// The primitive that JSON takes a Number, String, Boolean or BigInt object for.
#[inline]
fn unwrap(vm: &mut Vm, value: Value) -> JsResult<Value> {
    match value.unwrapped(vm) {
        inner if inner == value || inner.as_symbol().is_some() => Ok(value),
        inner if inner.is_number() => value.to_number(vm).map(Value::from),
        inner if inner.is_string() => value.to_string(vm).map(Value::from),
        inner => Ok(inner),
    }
}

impl Writer {
    /// The first half of <https://tc39.es/ecma262/#sec-serializejsonproperty>: what to write for `value`, if anything.
    #[inline(always)]
    fn prepare(&self, vm: &mut Vm, holder: Object, key: PropertyKey, mut value: Value) -> JsResult<Option<Value>> {
        if value.is_object() || value.as_bigint().is_some() {
            let to_json = value.get(vm, atom::TO_JSON)?;
            if to_json.is_callable(vm) {
                let name = key.to_value(vm);
                value = vm.call(to_json, value, &[name])?;
            }
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_value(vm);
            value = vm.call(replacer, holder.into(), &[name, value])?;
        }
        if value.is_string() || value.is_number() {
            return Ok(Some(value));
        }
        let is_left_out = value.is_undefined() || value.as_symbol().is_some() || value.is_callable(vm);
        (!is_left_out).then(|| unwrap(vm, value)).transpose()
    }

    /// The second half.
    #[inline(always)]
    fn value(&mut self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        if let Some(string) = value.as_string() {
            return quote(vm, &mut self.out, string);
        }
        match (value.as_object(), value.as_number(), value.as_bool()) {
            (Some(object), ..) => return self.object(vm, key, object),
            (_, Some(number), _) if number.is_finite() => self.out.push_number(number),
            (.., Some(flag)) => self.out.text.push_str(if flag { "true" } else { "false" }),
            _ if value.as_bigint().is_some() => return Err(vm.type_error("Do not know how to serialize a BigInt")),
            _ => self.out.text.push_str("null"),
        }
        Ok(())
    }

    #[inline(never)]
    fn object(&mut self, vm: &mut Vm, key: PropertyKey, object: Object) -> JsResult<()> {
        if object.kind(vm) == Kind::RawJson {
            let raw = object.property_at(vm, 0).value.to_string(vm)?;
            return self.out.push(vm, raw);
        }
        vm.poll()?;
        let (is_array, depth) = (Value::from(object).is_array(vm)?, self.path.len());
        let earlier = self.path.iter(vm).position(|open| open == object.into());
        self.path.push(vm, object.into())?;
        self.path.push(vm, key.to_compact_value(vm))?;
        if let Some(start) = earlier {
            return Err(self.circular(vm, start as u32));
        }
        let [open, close] = if is_array { *b"[]" } else { *b"{}" };
        self.out.text.push(open.into());
        let start = self.out.text.len();
        match (self.allowed, object.listing_shape(vm)) {
            _ if is_array => self.elements(vm, object, start)?,
            (None, Some(shape)) => self.shaped_properties(vm, object, shape, start)?,
            (allowed, _) => {
                let keys = allowed.map_or_else(|| object.enumerable_keys(vm), Ok)?;
                self.listed_properties(vm, object, keys, start)?;
            }
        }
        self.path.truncate(depth);
        if self.out.text.len() > start {
            self.break_line();
        }
        self.out.text.push(close.into());
        Ok(())
    }

    /// Starts a member of the object whose first member goes at `start`.
    #[inline(always)]
    fn separate(&mut self, start: usize) {
        if self.out.text.len() > start {
            self.out.text.push(b','.into());
        }
        self.break_line();
    }

    #[inline(always)]
    fn break_line(&mut self) {
        if !self.gap.is_empty() {
            self.out.text.push(b'\n'.into());
            (0..self.path.len() / 2).for_each(|_| self.out.text.push_text(self.gap.as_text()));
        }
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonarray>
    fn elements(&mut self, vm: &mut Vm, array: Object, start: usize) -> JsResult<()> {
        for index in 0..array.length_of_array_like(vm)? {
            vm.poll()?;
            self.out.reserve(vm, 1)?;
            let key = PropertyKey::from_integer(vm, index);
            let value = array.get(vm, key)?;
            let value = self.prepare(vm, array, key, value)?.unwrap_or(Value::NULL);
            self.separate(start);
            self.value(vm, key, value)?;
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonobject>
    fn listed_properties(&mut self, vm: &mut Vm, object: Object, keys: ValueArray, start: usize) -> JsResult<()> {
        for index in 0..keys.len(vm) {
            vm.poll()?;
            let name = keys.get(vm, index).assume();
            let key = PropertyKey::from_string(vm, name);
            let value = object.get(vm, key)?;
            self.property(vm, object, key, name, value, start)?;
        }
        Ok(())
    }

    /// The same with no list of keys and no look-ups, for as long as no script changes the object's shape.
    fn shaped_properties(&mut self, vm: &mut Vm, object: Object, shape: Shape, start: usize) -> JsResult<()> {
        for index in 0..shape.len(vm).into() {
            let (key, attributes) = shape.property(vm, index);
            let Some(name) = key.as_string(vm).filter(|_| attributes.contains(Attributes::ENUMERABLE)) else {
                continue;
            };
            let value = if object.shape(vm) == shape {
                object.property_at(vm, index).read(vm, object.into())?
            } else {
                object.get(vm, key)?
            };
            self.property(vm, object, key.into(), name, value, start)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn property(
        &mut self,
        vm: &mut Vm,
        holder: Object,
        key: PropertyKey,
        name: JsString,
        value: Value,
        start: usize,
    ) -> JsResult<()> {
        let Some(value) = self.prepare(vm, holder, key, value)? else { return Ok(()) };
        self.separate(start);
        quote(vm, &mut self.out, name)?;
        self.out.text.push(b':'.into());
        if !self.gap.is_empty() {
            self.out.text.push(b' '.into());
        }
        self.value(vm, key, value)
    }

    /// The error for a path that ends at the object that it has at `start`. It shows the circle's two ends.
    #[cold]
    fn circular(&self, vm: &mut Vm, start: u32) -> Throw {
        let object = |vm: &mut Vm, at| {
            let name = self.path.get(vm, at).assume::<Object>().constructor_name(vm);
            format!("object with constructor '{}'", name.as_deref().unwrap_or("Object"))
        };
        let key = |vm: &mut Vm, at: u32| match self.path.get(vm, at + 1) {
            index if index.is_number() => format!("index {}", index.describe(vm)),
            name => format!("property '{}'", name.describe(vm)),
        };
        let mut message = format!("Converting circular structure to JSON\n    --> starting at {}", object(vm, start));
        let last = self.path.len() - 2;
        for at in (start + 2..last).step_by(2) {
            if at == start + 2 || at == last - 2 {
                message += &format!("\n    |     {} -> {}", key(vm, at), object(vm, at));
            } else if at == start + 4 {
                message += "\n    |     ...";
            }
        }
        message += &format!("\n    --- {} closes the circle", key(vm, last));
        vm.type_error(message)
    }
}
