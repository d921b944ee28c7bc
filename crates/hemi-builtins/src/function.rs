use hemi_vm::spec::ObjectSpec;

pub static FUNCTION: ObjectSpec = ObjectSpec::object(&[]);
pub static FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static THROW_TYPE_ERROR: ObjectSpec = ObjectSpec::object(&[]);
