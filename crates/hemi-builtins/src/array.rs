use hemi_vm::spec::ObjectSpec;

pub static ARRAY: ObjectSpec = ObjectSpec::object(&[]);
pub static ARRAY_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ARRAY_VALUES: ObjectSpec = ObjectSpec::object(&[]);
pub static ARRAY_UNSCOPABLES: ObjectSpec = ObjectSpec::object(&[]);
pub static ARRAY_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub fn values_from(_: &mut hemi_vm::Vm, _array: hemi_vm::Object, _index: u32) -> hemi_vm::Object {
    todo!()
}
