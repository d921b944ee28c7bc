use hemi_vm::spec::ObjectSpec;

pub static DATA_VIEW: ObjectSpec = ObjectSpec::object(&[]);
pub static DATA_VIEW_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
