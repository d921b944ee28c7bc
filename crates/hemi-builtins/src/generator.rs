use hemi_vm::spec::ObjectSpec;

pub static GENERATOR_FUNCTION: ObjectSpec = ObjectSpec::object(&[]);
pub static GENERATOR_FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static GENERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_FUNCTION: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_GENERATOR_FUNCTION: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static ASYNC_GENERATOR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
