//! What each realm remembers about regular expressions.

use super::pattern::Pattern;
use hemi_vm::{FlatString, JsString, Known, KnownList, Protector, Value, ValueArray, Vm};

/// The properties of `RegExp.prototype` that the fast paths do not look up.
const BYPASSED: &[&str] = &[
    "exec",
    "flags",
    "dotAll",
    "global",
    "hasIndices",
    "ignoreCase",
    "multiline",
    "sticky",
    "unicode",
    "unicodeSets",
    "@@match",
    "@@matchAll",
    "@@replace",
    "@@search",
    "@@split",
];

enum Slot {
    Protector,
    /// `RegExp.input`, if a script has set it since the last match.
    Input,
    // Enough to find the last match again, which is cheaper than saving the captures of every match.
    Pattern,
    Subject,
    Start,
    Count,
}

#[derive(Clone, Copy)]
pub struct State(ValueArray);

impl State {
    #[inline(always)]
    pub fn current(vm: &mut Vm) -> State {
        State(vm.known_list(KnownList::RegExpState, Slot::Count as u32))
    }

    #[inline(always)]
    fn get(self, vm: &Vm, slot: Slot) -> Option<Value> {
        self.0.get(vm, slot as u32).unless_hole()
    }

    #[inline(always)]
    fn set(self, vm: &Vm, slot: Slot, value: impl Into<Value>) {
        self.0.set(vm, slot as u32, value.into());
    }

    /// Whether `RegExp.prototype` still has everything in [`BYPASSED`].
    #[inline(always)]
    pub fn is_prototype_intact(self, vm: &mut Vm) -> bool {
        let known = self.get(vm, Slot::Protector).and_then(|protector| protector.assume::<Protector>().holds(vm));
        known.unwrap_or_else(|| self.inspect_prototype(vm))
    }

    #[cold]
    fn inspect_prototype(self, vm: &mut Vm) -> bool {
        let protector = vm.protect_builtins(Known::RegExpPrototype, BYPASSED);
        self.set(vm, Slot::Protector, protector);
        protector.holds(vm) == Some(true)
    }

    #[inline(always)]
    pub fn record_match(self, vm: &Vm, pattern: Pattern, subject: FlatString, start: u32) {
        self.set(vm, Slot::Input, Value::HOLE);
        self.set(vm, Slot::Pattern, pattern);
        self.set(vm, Slot::Subject, subject);
        self.set(vm, Slot::Start, Value::int(start as i32));
    }

    /// The pattern, subject and start of the last successful match.
    pub fn last_match(self, vm: &Vm) -> Option<(Pattern, JsString, u32)> {
        let pattern = self.get(vm, Slot::Pattern)?.assume();
        Some((pattern, self.get(vm, Slot::Subject)?.assume(), self.get(vm, Slot::Start)?.payload()))
    }

    pub fn input(self, vm: &Vm) -> Value {
        self.get(vm, Slot::Input).or(self.get(vm, Slot::Subject)).unwrap_or(JsString::EMPTY.into())
    }

    pub fn set_input(self, vm: &Vm, input: JsString) {
        self.set(vm, Slot::Input, input);
    }
}
