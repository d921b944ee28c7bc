use hemi_vm::spec::ObjectSpec;

pub static ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static EVAL_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static EVAL_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static RANGE_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static RANGE_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static REFERENCE_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static REFERENCE_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static SYNTAX_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static SYNTAX_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static TYPE_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static TYPE_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static URI_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static URI_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
pub static AGGREGATE_ERROR: ObjectSpec = ObjectSpec::object(&[]);
pub static AGGREGATE_ERROR_PROTOTYPE: ObjectSpec = ObjectSpec::object(&[]);
