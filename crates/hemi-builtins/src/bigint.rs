use hemi_vm::spec::ObjectSpec;

pub static BIGINT: ObjectSpec = ObjectSpec::object(&[]);
pub static BIGINT_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
