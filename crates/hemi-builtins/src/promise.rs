use hemi_vm::spec::ObjectSpec;

pub static PROMISE: ObjectSpec = ObjectSpec::object(&[]);
pub static PROMISE_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
