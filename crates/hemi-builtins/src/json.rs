use hemi_vm::spec::ObjectSpec;

pub static JSON: ObjectSpec = ObjectSpec::object(&[]);
