use hemi_vm::spec::ObjectSpec;

pub static EVAL: ObjectSpec = ObjectSpec::object(&[]);
pub static PARSE_INT: ObjectSpec = ObjectSpec::object(&[]);
pub static PARSE_FLOAT: ObjectSpec = ObjectSpec::object(&[]);
pub static GLOBALS: &[hemi_vm::spec::Property] = &[];
