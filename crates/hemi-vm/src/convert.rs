//! Type conversion: <https://tc39.es/ecma262/#sec-type-conversion>.

use crate::{BigInt, JsResult, JsString, Name, Object, PropertyKey, Value, Vm, Wrapper, atom, symbol};
use hemi_base::TextBuf;
use hemi_base::number::{MAX_SAFE_INTEGER, string_to_number, to_int32};
use hemi_bytecode::TypeName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Name {
    /// For a name that is known not to be a symbol, such as one from [`atom`].
    #[inline(always)]
    pub const fn string(self) -> JsString {
        JsString(self.0)
    }
}

impl Value {
    #[inline(always)]
    pub fn to_boolean(self, vm: &Vm) -> bool {
        if self.tag() == 0 {
            // `true` and objects lie above the other constants.
            self.bits() >= Value::TRUE.bits()
        } else if let Some(int) = self.as_int() {
            int != 0
        } else if let Some(string) = self.as_string() {
            !string.is_empty(vm)
        } else if let Some(number) = self.as_number() {
            number.abs() > 0.0
        } else {
            self.as_bigint().is_none_or(|bigint| !bigint.is_zero(vm))
        }
    }

    #[inline(always)]
    pub(crate) fn type_name(self, vm: &Vm) -> TypeName {
        match self.tag() {
            _ if self.is_number() => TypeName::Number,
            Value::STRING_TAG => TypeName::String,
            Value::SYMBOL_TAG => TypeName::Symbol,
            Value::BIGINT_TAG => TypeName::BigInt,
            _ if self.is_callable(vm) => TypeName::Function,
            _ if self.is_object() || self.is_null() => TypeName::Object,
            _ if self.as_bool().is_some() => TypeName::Boolean,
            _ => TypeName::Undefined,
        }
    }

    pub fn type_of(self, vm: &Vm) -> Name {
        match self.type_name(vm) {
            TypeName::Undefined => atom::UNDEFINED,
            TypeName::Object => atom::OBJECT,
            TypeName::Boolean => atom::BOOLEAN,
            TypeName::Number => atom::NUMBER,
            TypeName::String => atom::STRING,
            TypeName::Symbol => atom::SYMBOL,
            TypeName::BigInt => atom::BIGINT,
            TypeName::Function => atom::FUNCTION,
        }
    }

    #[inline]
    pub fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    #[inline(always)]
    pub fn to_number(self, vm: &mut Vm) -> JsResult<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    fn convert_to_number(self, vm: &mut Vm) -> JsResult<f64> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        match primitive.type_name(vm) {
            TypeName::Number => primitive.to_number(vm),
            TypeName::String => Ok(string_to_number(primitive.assume::<JsString>().to_text(vm))),
            TypeName::Symbol => Err(vm.type_error("Cannot convert a Symbol value to a number")),
            TypeName::BigInt => Err(vm.type_error("Cannot convert a BigInt value to a number")),
            TypeName::Undefined => Ok(f64::NAN),
            _ => Ok((primitive == Value::TRUE).into()),
        }
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, vm: &mut Vm) -> JsResult<Value> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        if primitive.is_number() || primitive.as_bigint().is_some() {
            return Ok(primitive);
        }
        primitive.convert_to_number(vm).map(Value::number)
    }

    #[inline]
    pub fn to_integer_or_infinity(self, vm: &mut Vm) -> JsResult<f64> {
        if let Some(int) = self.as_int() {
            return Ok(int.into());
        }
        let number = self.to_number(vm)?;
        // Adding zero turns -0 into 0.
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    #[inline(always)]
    pub fn to_int32(self, vm: &mut Vm) -> JsResult<i32> {
        self.as_int().map_or_else(|| self.to_number(vm).map(to_int32), Ok)
    }

    #[inline(always)]
    pub fn to_uint32(self, vm: &mut Vm) -> JsResult<u32> {
        self.to_int32(vm).map(|int| int as u32)
    }

    #[inline]
    pub fn to_length(self, vm: &mut Vm) -> JsResult<u64> {
        match self.as_int() {
            Some(int) => Ok(int.max(0) as u64),
            None => Ok((self.to_number(vm)? as u64).min(MAX_SAFE_INTEGER)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-toindex>, with the message for its `RangeError`.
    pub fn to_index(self, vm: &mut Vm, message: &str) -> JsResult<u64> {
        let integer = self.to_integer_or_infinity(vm)?;
        if (0.0..=MAX_SAFE_INTEGER as f64).contains(&integer) {
            Ok(integer as u64)
        } else {
            Err(vm.range_error(message))
        }
    }

    /// An argument like those of `slice`: from the end if negative, clamped to `0..=len`, `default` if `undefined`.
    #[inline]
    pub fn to_relative_index(self, vm: &mut Vm, len: u64, default: u64) -> JsResult<u64> {
        let relative = match self.as_int() {
            Some(int) => i64::from(int),
            None if self.is_undefined() => return Ok(default),
            None => self.to_integer_or_infinity(vm)? as i64,
        };
        Ok(if relative < 0 { len.saturating_sub(relative.unsigned_abs()) } else { len.min(relative as u64) })
    }

    pub fn to_bigint(self, vm: &mut Vm) -> JsResult<BigInt> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        match primitive.type_name(vm) {
            TypeName::BigInt => Ok(primitive.assume()),
            TypeName::Boolean => Ok(BigInt::from_u64(vm, (primitive == Value::TRUE).into())),
            TypeName::String => primitive.assume::<JsString>().parse_bigint(vm)?.ok_or_else(|| {
                let text = primitive.describe(vm);
                vm.syntax_error(format_args!("Cannot convert {text} to a BigInt"))
            }),
            _ => Err(vm.type_error_about("Cannot convert {} to a BigInt", primitive)),
        }
    }

    #[inline(always)]
    pub fn to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    fn convert_to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        let primitive = self.to_primitive(vm, Hint::String)?;
        if primitive.is_number() {
            return Ok(vm.spell_number(primitive));
        }
        match primitive.type_name(vm) {
            TypeName::String => Ok(primitive.assume()),
            TypeName::Symbol => Err(vm.type_error("Cannot convert a Symbol value to a string")),
            TypeName::BigInt => primitive.assume::<BigInt>().to_string(vm, 10),
            TypeName::Boolean => Ok(if primitive == Value::TRUE { atom::TRUE } else { atom::FALSE }.string()),
            TypeName::Undefined => Ok(atom::UNDEFINED.string()),
            _ => Ok(atom::NULL.string()),
        }
    }

    #[inline(always)]
    pub fn to_object(self, vm: &mut Vm) -> JsResult<Object> {
        self.as_object().map_or_else(|| Wrapper::new(vm, self, None).map(|wrapper| *wrapper), Ok)
    }

    #[inline]
    pub fn to_property_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        match (self.as_int(), self.as_string()) {
            (Some(index @ 0..), _) => Ok(PropertyKey::Index(index as u32)),
            (_, Some(string)) => Ok(PropertyKey::from_string(vm, string)),
            _ => self.convert_to_property_key(vm),
        }
    }

    fn convert_to_property_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        let primitive = self.to_primitive(vm, Hint::String)?;
        match (primitive.as_symbol(), primitive.as_number()) {
            (Some(symbol), _) => Ok(Name::from(symbol).into()),
            (_, Some(number)) if f64::from((number as u32).min(u32::MAX - 1)) == number => {
                Ok(PropertyKey::Index(number as u32))
            }
            _ => primitive.to_string(vm).map(|string| PropertyKey::from_string(vm, string)),
        }
    }
}

impl JsString {
    pub(crate) fn parse_bigint(self, vm: &mut Vm) -> JsResult<Option<BigInt>> {
        vm.reserve(self.len(vm) as usize * 3)?;
        let text = TextBuf::from(self.to_text(vm));
        BigInt::parse(vm, text.as_text())
    }
}

impl Object {
    fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        let Some(method) = Value::from(self).get_method(vm, symbol::TO_PRIMITIVE)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let hint = match hint {
            Hint::Default => atom::DEFAULT,
            Hint::Number => atom::NUMBER,
            Hint::String => atom::STRING,
        };
        let result = vm.call(method, self.into(), &[hint.string().into()])?;
        if result.is_object() { Err(vm.type_error("Cannot convert object to primitive value")) } else { Ok(result) }
    }

    /// <https://tc39.es/ecma262/#sec-ordinarytoprimitive>
    pub fn ordinary_to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        let order =
            if hint == Hint::String { [atom::TO_STRING, atom::VALUE_OF] } else { [atom::VALUE_OF, atom::TO_STRING] };
        for name in order {
            let method = self.get(vm, name)?;
            if method.is_callable(vm) {
                let result = vm.call(method, self.into(), &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(vm.type_error("Cannot convert object to primitive value"))
    }
}
