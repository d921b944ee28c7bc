//! `Iterator.concat`, `Iterator.zip` and `Iterator.zipKeyed`.

use super::helper::{Helper, Operation};
use super::sources::{Sources, flattenable, require_object};
use hemi_vm::{Args, Array, IteratorRecord, JsResult, Object, PropertyKey, Value, ValueArray, ValueVec, Vm, symbol};

/// <https://tc39.es/ecma262/#sec-iterator.concat>. The operand lists each iterable and its method, and the count is
/// the place of the next in that list.
pub(super) fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let iterables = ValueArray::new(vm, args.len() as u32 * 2);
    for (slot, item) in (0..).step_by(2).zip(args.iter()) {
        let method = require_object(vm, item, "Iterator.concat")?.get_method(vm, symbol::ITERATOR)?;
        let method = method.ok_or_else(|| vm.type_error_about("{} is not iterable", item))?;
        iterables.set(vm, slot, item);
        iterables.set(vm, slot + 1, method);
    }
    let current = Sources::new(vm, 1);
    Ok(Helper::new(vm, Operation::Concat, current, iterables.into(), 0.0).into())
}

pub(super) fn next_concatenated(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    let (current, iterables) = (helper.sources(vm), helper.operand(vm).assume::<ValueArray>());
    loop {
        let (value, slot) = (current.step(vm, 0)?, helper.count(vm) as u32);
        if value.is_some() || slot == iterables.len(vm) {
            return Ok(value);
        }
        helper.set_count(vm, (slot + 2).into());
        let next = IteratorRecord::from_method(vm, iterables.get(vm, slot), iterables.get(vm, slot + 1))?;
        current.set(vm, 0, next);
    }
}

/// The mode, and the padding if that mode has a use for it.
fn zip_options(vm: &mut Vm, options: Value, method: &str) -> JsResult<(Operation, Option<Value>)> {
    if options.is_undefined() {
        return Ok((Operation::ZipShortest, None));
    }
    let name = vm.name("mode");
    let mode = require_object(vm, options, method)?.get(vm, name)?;
    let modes =
        [("shortest", Operation::ZipShortest), ("longest", Operation::ZipLongest), ("strict", Operation::ZipStrict)];
    let (mode, name) = (super::choose(vm, mode, &modes)?, vm.name("padding"));
    let padding = if mode == Operation::ZipLongest { options.get(vm, name)? } else { Value::UNDEFINED };
    Ok((mode, (!padding.is_undefined()).then(|| require_object(vm, padding, method)).transpose()?))
}

/// The iterators to zip, while they are being gathered.
#[derive(Default)]
struct Inputs(ValueVec);

impl Inputs {
    fn add(&mut self, vm: &mut Vm, iterable: Value, method: &str) -> JsResult<()> {
        flattenable(vm, iterable, method)?.to_values().into_iter().try_for_each(|value| self.0.push(vm, value))
    }

    /// Closes them if `result` is an exception.
    fn finish(self, vm: &mut Vm, result: JsResult<()>) -> JsResult<Sources> {
        let sources = Sources::from_values(self.0.to_value_array(vm));
        result.map(|()| sources).map_err(|thrown| sources.close_after(vm, thrown))
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.zip>. The operand is the padding, where a hole means `undefined`.
pub(super) fn zip(vm: &mut Vm, args: Args) -> JsResult<Value> {
    const NAME: &str = "Iterator.zip";
    let iterables = require_object(vm, args.get(0), NAME)?;
    let (mode, padding_option) = zip_options(vm, args.get(1), NAME)?;
    let (mut outer, mut inputs) = (IteratorRecord::new(vm, iterables)?, Inputs::default());
    let mut gather = |vm: &mut Vm| {
        while let Some(iterable) = outer.step(vm)? {
            vm.poll().and_then(|()| inputs.add(vm, iterable, NAME))?;
        }
        Ok(())
    };
    let gathered = gather(vm);
    let sources = inputs.finish(vm, gathered).map_err(|thrown| outer.close_after(vm, thrown))?;
    let padding = ValueArray::new(vm, sources.len(vm));
    if let Some(iterable) = padding_option {
        read_padding(vm, iterable, padding).map_err(|thrown| sources.close_after(vm, thrown))?;
    }
    Ok(Helper::new(vm, mode, sources, padding.into(), 0.0).into())
}

fn read_padding(vm: &mut Vm, iterable: Value, padding: ValueArray) -> JsResult<()> {
    let mut values = IteratorRecord::new(vm, iterable)?;
    for index in 0..padding.len(vm) {
        let value = values.step(vm)?;
        padding.set(vm, index, value.unwrap_or(Value::UNDEFINED));
    }
    values.close(vm)
}

/// <https://tc39.es/ecma262/#sec-iterator.zipkeyed>. As [`zip`], and the helper's extra value lists the keys.
pub(super) fn zip_keyed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    const NAME: &str = "Iterator.zipKeyed";
    let iterables: Object = require_object(vm, args.get(0), NAME)?.assume();
    let (mode, padding_option) = zip_options(vm, args.get(1), NAME)?;
    let (all_keys, mut keys, mut inputs) = (iterables.own_keys(vm)?, ValueVec::default(), Inputs::default());
    let gathered = (0..all_keys.len()).try_for_each(|index| {
        let key = all_keys.get(vm, index);
        let iterable = if iterables.is_enumerable(vm, key)? { iterables.get(vm, key)? } else { Value::UNDEFINED };
        if iterable.is_undefined() {
            return Ok(());
        }
        keys.push(vm, key.to_compact_value(vm))?;
        inputs.add(vm, iterable, NAME)
    });
    let (sources, padding) = (inputs.finish(vm, gathered)?, ValueArray::new(vm, keys.len()));
    if let Some(object) = padding_option {
        for index in 0..keys.len() {
            let value = object.get(vm, PropertyKey::from_compact_value(keys.get(vm, index)));
            let value = value.map_err(|thrown| sources.close_after(vm, thrown))?;
            padding.set(vm, index, value);
        }
    }
    let (helper, keys) = (Helper::new(vm, mode, sources, padding.into(), 0.0), keys.to_value_array(vm));
    helper.set_extra(vm, keys.into());
    Ok(helper.into())
}

/// <https://tc39.es/ecma262/#sec-IteratorZip>
pub(super) fn next_zipped(vm: &mut Vm, helper: Helper, mode: Operation) -> JsResult<Option<Value>> {
    let (sources, padding) = (helper.sources(vm), helper.operand(vm).assume::<ValueArray>());
    let (mut values, mut has_value) = (ValueVec::default(), false);
    for index in 0..sources.len(vm) {
        let value = sources.step(vm, index)?;
        has_value |= value.is_some();
        match (value, mode) {
            (None, Operation::ZipShortest) => return Ok(None),
            (None, Operation::ZipStrict) => return check_all_done(vm, sources, index).map(|()| None),
            _ => values.push(vm, value.unwrap_or(padding.get(vm, index).or_undefined()))?,
        }
    }
    if !has_value {
        return Ok(None);
    }
    let Some(keys) = helper.extra(vm).unless_hole().map(Value::assume::<ValueArray>) else {
        return Ok(Some(Array::from_list(vm, &values).into()));
    };
    let result = Object::with_prototype(vm, None);
    for index in 0..keys.len(vm) {
        result.create_data_property(vm, PropertyKey::from_compact_value(keys.get(vm, index)), values.get(vm, index))?;
    }
    Ok(Some(result.into()))
}

/// `first_done` is the source that was found to be done. Those before it gave a value.
fn check_all_done(vm: &mut Vm, sources: Sources, first_done: u32) -> JsResult<()> {
    for index in 1..sources.len(vm) {
        if first_done > 0 || sources.skip(vm, index)? {
            return Err(vm.type_error("The zipped iterators differ in length, and the mode is 'strict'"));
        }
    }
    Ok(())
}
