use hemi_vm::spec::ObjectSpec;

pub static NUMBER: ObjectSpec = ObjectSpec::object(&[]);
pub static NUMBER_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
