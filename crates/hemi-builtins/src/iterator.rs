use hemi_vm::spec::ObjectSpec;

pub static ITERATOR: ObjectSpec = ObjectSpec::object(&[]);
pub static ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
