use hemi_vm::spec::ObjectSpec;

pub static DATE: ObjectSpec = ObjectSpec::object(&[]);
pub static DATE_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
