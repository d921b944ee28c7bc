use hemi_vm::spec::ObjectSpec;

pub static REGEXP: ObjectSpec = ObjectSpec::object(&[]);
pub static REGEXP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static REGEXP_STRING_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub fn create_literal(
    _: &mut hemi_vm::Vm,
    _pattern: hemi_vm::JsString,
    _flags: hemi_vm::JsString,
) -> hemi_vm::JsResult<hemi_vm::Object> {
    todo!()
}
pub fn copy_literal(_: &mut hemi_vm::Vm, _model: hemi_vm::Object) -> hemi_vm::Object {
    todo!()
}
