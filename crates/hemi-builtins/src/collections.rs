use hemi_vm::spec::ObjectSpec;

pub static MAP: ObjectSpec = ObjectSpec::object(&[]);
pub static MAP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static MAP_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static SET: ObjectSpec = ObjectSpec::object(&[]);
pub static SET_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static SET_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static WEAK_MAP: ObjectSpec = ObjectSpec::object(&[]);
pub static WEAK_MAP_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static WEAK_SET: ObjectSpec = ObjectSpec::object(&[]);
pub static WEAK_SET_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
