use hemi_vm::spec::ObjectSpec;

pub static REFLECT: ObjectSpec = ObjectSpec::object(&[]);
