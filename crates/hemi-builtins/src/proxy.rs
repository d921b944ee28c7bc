use hemi_vm::spec::ObjectSpec;

pub static PROXY: ObjectSpec = ObjectSpec::object(&[]);
