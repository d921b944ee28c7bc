//! Error messages that name the expression at fault.

use crate::{Name, Throw, Value, Vm};
use hemi_bytecode::Opcode;

impl Vm {
    /// The running instruction, if the bytecode blames an expression for it, and that expression if it can be spelled.
    fn culprit(&self) -> Option<(Opcode, Option<String>)> {
        let offset = self.stack.position.offset()?;
        let script = self.stack.frame.callee().script(self).filter(|script| !script.is_builtin)?;
        let (opcode, span) = (script.code()?.bytes[offset as usize], script.code()?.culprit(offset)?);
        Some((Opcode::ALL[usize::from(opcode)], hemi_bytecode::spell(&script.source, span, &self.guard)))
    }

    fn spelled_culprit(&self) -> Option<String> {
        self.culprit()?.1
    }

    /// A `TypeError` about the running instruction's operand.
    #[cold]
    pub(crate) fn bad_operand(&mut self, value: Value, problem: &str) -> Throw {
        let culprit = self.spelled_culprit().unwrap_or_else(|| value.describe_with_type(self));
        self.type_error(format_args!("{culprit} {problem}"))
    }

    #[cold]
    pub(crate) fn not_a_function(&mut self, value: Value) -> Throw {
        let culprit = value.describe_with_type(self);
        self.type_error(format_args!("{culprit} is not a function"))
    }

    /// The `TypeError` for reading or writing a property of `null` or `undefined`.
    #[cold]
    pub(crate) fn nullish_access(&mut self, base: Value, key: Value, verb: &str, participle: &str) -> Throw {
        // Only the first read of a pattern has a culprit.
        if let Some((Opcode::GetNamed, _)) = self.culprit() {
            return self.cannot_destructure(base, Some(key));
        }
        let (base, key) = (base.describe(self), key.describe(self));
        self.type_error(format_args!("Cannot {verb} properties of {base} ({participle} '{key}')"))
    }

    /// A private name that does not start with `#` is a class's brand, which stands for all of its private methods.
    #[cold]
    pub(crate) fn missing_private_member(&mut self, name: Name) -> Throw {
        let name = name.to_value(self).describe(self);
        self.type_error(match name.starts_with('#') {
            true => format!("Cannot read private member {name} from an object whose class did not declare it"),
            false => format!("Receiver must be an instance of class {name}"),
        })
    }

    #[cold]
    pub(crate) fn cannot_destructure(&mut self, source: Value, key: Option<Value>) -> Throw {
        let property = key.map(|key| format!("property '{}' of ", key.describe(self))).unwrap_or_default();
        let value = source.describe(self);
        let culprit = self.spelled_culprit().unwrap_or_else(|| value.clone());
        self.type_error(format_args!("Cannot destructure {property}'{culprit}' as it is {value}."))
    }
}

impl Value {
    /// [`Value::describe`], for a message in which a bare string or number would read as a name.
    fn describe_with_type(self, vm: &mut Vm) -> String {
        let text = self.describe(vm);
        match self {
            _ if self.is_string() => format!("string \"{text}\""),
            _ if self.is_number() => format!("number {text}"),
            _ => text,
        }
    }
}
