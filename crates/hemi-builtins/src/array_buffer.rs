use hemi_vm::spec::ObjectSpec;

pub static ARRAY_BUFFER: ObjectSpec = ObjectSpec::object(&[]);
pub static ARRAY_BUFFER_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
