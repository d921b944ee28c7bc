use hemi_vm::spec::ObjectSpec;

pub static MATH: ObjectSpec = ObjectSpec::object(&[]);
