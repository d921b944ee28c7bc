use hemi_vm::spec::ObjectSpec;

pub static STRING: ObjectSpec = ObjectSpec::object(&[]);
pub static STRING_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static STRING_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
