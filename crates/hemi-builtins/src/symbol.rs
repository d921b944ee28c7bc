use hemi_vm::spec::ObjectSpec;

pub static SYMBOL: ObjectSpec = ObjectSpec::object(&[]);
pub static SYMBOL_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
