use hemi_vm::spec::ObjectSpec;

pub static OBJECT: ObjectSpec = ObjectSpec::object(&[]);
pub static OBJECT_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]).inherits(None);
