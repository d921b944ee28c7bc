//! A function's feedback vector: its inline caches, its constants as values, and what its other instructions have seen.
//! One register reaches it all, so machine code needs to embed none of it.

use crate::cell::{Field, cell};
use crate::function::Template;
use crate::ic::Site;
use crate::observation::Observation;
use crate::{Array, BigInt, Function, JsResult, Kind, Name, Value, Vm};
use hemi_base::Text;
use hemi_bytecode::{Code, ConstIdx, Constant, SiteIdx};
use std::sync::Arc;

cell! {
    /// It never moves.
    pub struct Feedback; {
        IS_STRICT = 5 => pub is_strict, set_strict: bool;
        ENTRY = 8 => pub(crate) entry_index, set_entry_index: u32;
        /// The frame's size in bytes.
        FRAME_SIZE = 12 => pub frame_size, set_frame_size: u32;
        /// The byte offset of constant 0.
        CONSTANTS = 16 => constants, set_constants: u32;
        /// The realm's shape for new arrays, which the realm keeps alive.
        ARRAY_SHAPE = 20 => pub array_shape, set_array_shape: crate::Shape;
        /// The byte offset of the observations, where the constants end.
        OBSERVATIONS = 24 => observations, set_observations: u32;
        /// What baseline code may still spend before it asks for the optimizer. It is signed.
        BUDGET = 28 => pub budget, pub(crate) set_budget: u32;
        /// One bit for each number of arguments.
        ARGUMENT_COUNTS = 32 => argument_counts, set_argument_counts: u16;
        /// How often the optimizer's work on the function has been thrown away.
        SETBACKS = 34 => pub(crate) setbacks, pub(crate) set_setbacks: u8;
    }
}

impl Feedback {
    const ENTRY_OBSERVATION: u32 = 6;
    /// This number of arguments and all greater ones share a bit.
    pub const MANY_ARGUMENTS: u32 = 15;
    pub const SITES: u32 = 40;

    pub const fn site_offset(site: SiteIdx) -> u32 {
        Feedback::SITES + site.0 * 8
    }

    pub const fn constant_offset(code: &Code, constant: ConstIdx) -> u32 {
        Feedback::SITES + (code.site_count + constant.0) * 8
    }

    #[inline(always)]
    pub fn site(self, site: SiteIdx) -> Site {
        Site(self.0 + Feedback::site_offset(site))
    }

    /// Constants that are not values, such as functions, are holes until their instruction caches something there.
    #[inline(always)]
    pub fn constant(self, vm: &Vm, constant: ConstIdx) -> Value {
        Value::from_bits(vm.cage().read(self.0 + vm.cage().read::<u32>(self.0 + Feedback::CONSTANTS) + constant.0 * 8))
    }

    #[inline(always)]
    pub fn name(self, vm: &Vm, constant: ConstIdx) -> Name {
        self.constant(vm, constant).assume()
    }

    pub const fn observation_offset(code: &Code, offset: u32) -> u32 {
        Feedback::constant_offset(code, ConstIdx(code.constants.len() as u32)) + offset
    }

    /// What the instruction at `offset` has seen.
    #[inline(always)]
    pub fn observation(self, vm: &Vm, offset: u32) -> Observation {
        Observation(self.0 + self.observations(vm) + offset)
    }

    /// Counts the times that optimized code was entered with another closure or scope than it was made for.
    pub fn entry_observation(self) -> Observation {
        Observation(self.0 + Feedback::ENTRY_OBSERVATION)
    }

    /// The number of arguments of every call so far, if the function collects them.
    pub fn argument_count(self, vm: &Vm) -> Option<u32> {
        let counts = self.argument_counts(vm);
        (counts.is_power_of_two() && counts < 1 << Feedback::MANY_ARGUMENTS).then(|| counts.ilog2())
    }

    #[inline]
    pub(crate) fn note_argument_count(self, vm: &Vm, argc: u32) {
        self.set_argument_counts(vm, self.argument_counts(vm) | 1 << argc.min(Feedback::MANY_ARGUMENTS));
    }

    pub(crate) fn set_constant(self, vm: &Vm, constant: ConstIdx, value: Value) {
        value.store(vm.cage(), self.0, self.constants(vm) + constant.0 * 8);
    }

    pub(crate) fn function(self, vm: &Vm) -> Arc<hemi_bytecode::Function> {
        vm.dispatch.function(self.entry_index(vm)).clone()
    }

    pub fn signature(self, vm: &Vm) -> u32 {
        crate::observation::signature(self.entry_index(vm))
    }

    pub fn script(self, vm: &Vm) -> &hemi_bytecode::Function {
        vm.dispatch.function(self.entry_index(vm))
    }

    /// The function's name and place, for profilers.
    pub fn describe_function(self, vm: &Vm) -> String {
        let function = self.function(vm);
        let at = function.source.locate(function.span.start);
        format!("{} {}:{}:{}", function.name.as_text(), function.source.name(), at.line, at.column)
    }

    /// What `make` builds from a constant, once.
    #[inline(always)]
    pub(crate) fn cached(
        self,
        vm: &mut Vm,
        constant: ConstIdx,
        make: impl FnOnce(&mut Vm, &Constant) -> JsResult<Value>,
    ) -> JsResult<Value> {
        if let Some(value) = self.constant(vm, constant).unless_hole() {
            return Ok(value);
        }
        let value = self.with_constant(vm, constant, make)?;
        self.set_constant(vm, constant, value);
        Ok(value)
    }

    pub(crate) fn with_constant<R>(
        self,
        vm: &mut Vm,
        constant: ConstIdx,
        body: impl FnOnce(&mut Vm, &Constant) -> R,
    ) -> R {
        let function = self.function(vm);
        body(vm, &function.code().expect("a running function has bytecode").constants[constant.0 as usize])
    }
}

impl Vm {
    /// Prepares a closure's first run: compiles its bytecode, and gives its template a feedback vector.
    #[cold]
    pub(crate) fn link(&mut self, closure: Function) -> JsResult<()> {
        let (index, template) = (closure.entry_index(self), Template::of(self, closure));
        let function = self.dispatch.function(index).clone();
        let code = function.compile(&self.guard).map_err(|error| self.throw_parse_error(&function.source, error))?;
        if let Some((report, listing)) = self
            .options
            .on_bytecode
            .filter(|_| !function.is_builtin)
            .and_then(|report| Some((report, function.disassemble()?)))
        {
            report(&listing);
        }
        let observations = Feedback::observation_offset(code, 0);
        let size = observations + (code.bytes.len() as u32).next_multiple_of(8);
        let feedback = Feedback(self.allocate_fixed(Kind::Feedback, size));
        feedback.set_constants(self, Feedback::constant_offset(code, ConstIdx(0)));
        feedback.set_observations(self, observations);
        feedback.set_strict(self, function.is_strict);
        feedback.set_entry_index(self, index);
        self.renew_budget(feedback);
        feedback.set_frame_size(self, code.register_count * 8);
        let array_shape = Array::initial_shape(self);
        feedback.set_array_shape(self, array_shape);
        for (index, constant) in (0..).zip(&code.constants) {
            let value = match constant {
                Constant::Import(name) => self.import(&function.source, name)?,
                _ => self.primitive_constant(constant)?,
            };
            feedback.set_constant(self, ConstIdx(index), value);
        }
        template.set_first_closure(self, Some(closure));
        template.set_feedback(self, Some(feedback));
        self.activate_entry(index, feedback);
        Ok(())
    }

    /// The hole for a constant that is not a primitive.
    pub(crate) fn primitive_constant(&mut self, constant: &Constant) -> JsResult<Value> {
        Ok(match constant {
            Constant::Number(number) => Value::number(*number),
            Constant::String(text) => self.intern(text.as_text()).into(),
            Constant::BigInt(digits) => {
                BigInt::parse(self, Text::Latin1(digits.as_bytes()))?.map_or(Value::NAN, Into::into)
            }
            _ => Value::HOLE,
        })
    }
}
