//! Passes a parsed value through a reviver.

use hemi_vm::{Array, Attributes, JsResult, Object, PropertyKey, Value, Vm, atom};

/// <https://tc39.es/ecma262/#sec-json-parse-record>: a value as it was parsed, and then the source text of a
/// primitive, or an object that has the record of each member under the member's key.
#[derive(Clone, Copy)]
pub(super) struct Record(Array);

impl Record {
    pub(super) fn new(vm: &mut Vm, value: Value, detail: Value) -> Record {
        Record(Array::from_slice(vm, &[value, detail]))
    }

    pub(super) fn assume(value: Value) -> Record {
        Record(value.assume())
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Value {
        record.0.into()
    }
}

/// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
pub(super) fn internalize(
    vm: &mut Vm,
    holder: Object,
    key: PropertyKey,
    reviver: Value,
    record: Option<Record>,
) -> JsResult<Value> {
    vm.poll()?;
    let (value, context) = (holder.get(vm, key)?, Object::new(vm));
    // The reviver may have replaced the value, which then has no source.
    let detail = record
        .filter(|record| record.0.elements(vm).get(vm, 0).same_value(vm, value))
        .map(|record| record.0.elements(vm).get(vm, 1));
    match (value.as_object(), detail) {
        (Some(object), _) => internalize_members(vm, object, reviver, detail.and_then(Value::as_object))?,
        (_, Some(source)) => context.init_property(vm, atom::SOURCE, source, Attributes::PLAIN),
        _ => {}
    }
    let name = key.to_value(vm);
    vm.call(reviver, holder.into(), &[name, value, context.into()])
}

fn internalize_members(vm: &mut Vm, object: Object, reviver: Value, records: Option<Object>) -> JsResult<()> {
    let visit = |vm: &mut Vm, key| {
        let record = records.map_or(Ok(None), |records| records.get_own_property(vm, key))?;
        match internalize(vm, object, key, reviver, record.map(|record| Record::assume(record.value)))? {
            Value::UNDEFINED => object.delete(vm, key).map(|_| ()),
            value => object.try_create_data_property(vm, key, value).map(|_| ()),
        }
    };
    if Value::from(object).is_array(vm)? {
        return (0..object.length_of_array_like(vm)?).try_for_each(|index| {
            let key = PropertyKey::from_integer(vm, index);
            visit(vm, key)
        });
    }
    let keys = object.enumerable_keys(vm)?;
    (0..keys.len(vm)).try_for_each(|index| keys.get(vm, index).to_property_key(vm).and_then(|key| visit(vm, key)))
}
