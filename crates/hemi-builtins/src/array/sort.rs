//! What the sorting methods in `sort.js` import. They sort a private copy, so a comparator cannot disturb them.

use super::callbacks::{LENGTH_OF, TO_OBJECT, zeros};
use super::operations::{check_array_length, get_if_present, readable, set_or_delete, writable};
use hemi_base::number::NumberBuffer;
use hemi_vm::spec::{Property, ScriptLibrary, method};
use hemi_vm::{Args, Array, JsResult, Object, Value, Vm};

/// Other libraries import `mergeSort(items, count, compare)` with `script_as("$mergeSort", &SORT, "mergeSort")`.
pub(crate) static SORT: ScriptLibrary = ScriptLibrary::new(
    "sort.js",
    include_str!("sort.js"),
    &[
        LENGTH_OF,
        TO_OBJECT,
        COMPARATOR,
        method("$compareAsStrings", 2, compare_as_strings),
        method("$trySortAsText", 2, |vm, args| {
            let count = args.get(1).to_uint32(vm)?;
            super::sort_text::try_sort(vm, args.get(0).assume(), count).map(Value::from)
        }),
        method("$listItems", 3, list_items),
        method("$writeBack", 3, write_back),
        method("$scratch", 1, |vm, args| args.get(0).to_length(vm).and_then(|len| zeros(vm, len))),
    ],
);

pub(crate) const COMPARATOR: Property = method("$checkComparator", 1, check_comparator);

fn check_comparator(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.get(0) {
        compare if compare.is_undefined() || compare.is_callable(vm) => Ok(compare),
        other => Err(vm.type_error_about("The comparison function must be either a function or undefined: {}", other)),
    }
}

/// <https://tc39.es/ecma262/#sec-comparearrayelements> with no comparator.
fn compare_as_strings(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let order = match args.get(0).as_number().zip(args.get(1).as_number()) {
        Some((a, b)) => NumberBuffer::default().format(a).cmp(NumberBuffer::default().format(b)),
        None => {
            let (a, b) = (args.get(0).to_string(vm)?, args.get(1).to_string(vm)?);
            a.compare(vm, b)
        }
    };
    Ok(Value::int(order as i32))
}

/// The list of <https://tc39.es/ecma262/#sec-sortindexedproperties>, with its `undefined`s moved to the end. The
/// third argument says whether to skip holes.
fn list_items(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, len): (Object, _) = (args.get(0).assume(), args.get(1).to_length(vm)?);
    let skips_holes = args.get(2) == Value::TRUE;
    if !skips_holes {
        check_array_length(vm, len)?;
    }
    if let Some(elements) = readable(vm, object, len)
        && elements.iter(vm).take(len as usize).all(|value| !value.or_undefined().is_undefined())
    {
        vm.reserve_values(len)?;
        return Ok(Array::from_elements(vm, elements, 0, len as u32).into());
    }
    let (items, mut undefined_count) = (Array::new(vm), 0);
    for index in 0..len {
        vm.poll()?;
        match if skips_holes { get_if_present(vm, object, index)? } else { Some(object.get_index(vm, index)?) } {
            Some(Value::UNDEFINED) => undefined_count += 1_u64,
            Some(value) => items.push(vm, value)?,
            None => {}
        }
    }
    (0..undefined_count).try_for_each(|_| items.push(vm, Value::UNDEFINED))?;
    Ok(items.into())
}

/// Stores the sorted items in the object, and deletes its other elements below the length.
fn write_back(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, items, len): (Object, Array, _) =
        (args.get(0).assume(), args.get(1).assume(), args.get(2).to_length(vm)?);
    let (sorted, count) = (items.elements(vm), items.length(vm));
    match writable(vm, object).filter(|(array, _)| len == count.into() && count <= array.length(vm)) {
        Some((_, elements)) => elements.copy_from(vm, 0, sorted, 0, count),
        None => (0..len).try_for_each(|index| {
            let item = (index < count.into()).then(|| sorted.get(vm, index as u32));
            set_or_delete(vm, object, index, item)
        })?,
    }
    Ok(Value::UNDEFINED)
}
