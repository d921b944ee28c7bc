//! Atoms: strings of which there is one per text, so that comparing them is comparing offsets.

use super::{FlatString, JsString, MIN_SLICE, hash_text};
use crate::cell::set_header_rest;
use crate::intern_set::InternSet;
use crate::vm::Root;
use crate::{Kind, Name, Symbol, Vm, atom, symbol};
use hemi_base::{Text, TextBuf};

impl JsString {
    /// The atom for this string, if that is known without a look-up.
    #[inline(always)]
    pub fn known_atom(self, vm: &Vm) -> Option<JsString> {
        if self.is(vm, Kind::Atom) { Some(self) } else { self.is(vm, Kind::Thin).then(|| self.first(vm)) }
    }

    /// `false` where the lengths, or both being atoms, rule it out.
    #[inline(always)]
    pub(crate) fn may_equal_atom(self, vm: &Vm, atom: JsString) -> bool {
        self == atom || (!self.is(vm, Kind::Atom) && self.len(vm) == atom.len(vm))
    }

    fn write_atom(self, vm: &Vm, text: Text, wide: bool, hash: u32) {
        self.write_header(vm.cage(), Kind::Atom, wide, text.len() as u32, JsString::CHARS);
        set_header_rest(vm.cage(), self.0, hash);
        self.write_units(vm.cage(), wide, 0, text);
    }
}

impl FlatString {
    #[inline]
    pub fn intern(self, vm: &mut Vm) -> JsString {
        self.known_atom(vm).unwrap_or_else(|| self.look_up_atom(vm))
    }

    fn look_up_atom(self, vm: &mut Vm) -> JsString {
        let hash = self.hash(vm);
        let atom = vm.find_atom(self.text(vm), hash).unwrap_or_else(|| {
            let wide = !self.text(vm).fits_latin1();
            let atom = JsString(vm.allocate_fixed(Kind::Atom, JsString::flat_size(self.len(vm), wide)));
            atom.write_atom(vm, self.text(vm), wide, hash);
            vm.register_atom(atom, hash)
        });
        self.become_thin(vm, atom);
        atom
    }

    /// Remembers the atom, for the next time that this string is a key.
    fn become_thin(self, vm: &mut Vm, atom: JsString) {
        if self.is(vm, Kind::Flat) {
            if self.len(vm) >= MIN_SLICE {
                return;
            }
            let size = JsString::flat_size(self.len(vm), self.is_wide(vm));
            vm.cage().write_filler(self.0.0 + JsString::NODE_SIZE, size - JsString::NODE_SIZE);
        }
        self.set_kind_byte(vm, Kind::Thin as u8 | u8::from(atom.is_wide(vm)));
        self.point_into(vm, atom, 0);
    }
}

impl Vm {
    pub(crate) fn write_immortal_names(&mut self) {
        let write = |vm: &Vm, atom: JsString, bytes: &[u8]| {
            let hash = hash_text(vm.hash_seed, Text::Latin1(bytes));
            atom.write_atom(vm, Text::Latin1(bytes), false, hash);
            hash
        };
        write(self, JsString::EMPTY, b"");
        (0..=u8::MAX).for_each(|unit| _ = write(self, JsString::from_latin1_char(unit), &[unit]));
        let atoms = InternSet::new(self, 512);
        self.set_root(Root::Atoms, atoms);
        for &(name, text) in atom::ALL {
            let hash = write(self, JsString(name.0), text.as_bytes());
            self.register_atom(JsString(name.0), hash);
        }
        symbol::ALL.iter().for_each(|(name, _)| Symbol(name.0).write_header(self));
    }

    #[inline]
    fn find_atom(&self, text: Text, hash: u32) -> Option<JsString> {
        let is_match = |cell| JsString(cell).assume_flat().text(self) == text;
        JsString::immortal(text)
            .or_else(|| self.root::<InternSet>(Root::Atoms).find(self, hash, is_match).map(JsString))
    }

    fn register_atom(&mut self, atom: JsString, hash: u32) -> JsString {
        let atoms = self.root::<InternSet>(Root::Atoms).insert(self, hash, atom.0);
        self.set_root(Root::Atoms, atoms);
        atom
    }

    /// The atom for text that lies outside the heap.
    pub fn intern(&mut self, text: Text) -> JsString {
        let hash = hash_text(self.hash_seed, text);
        self.find_atom(text, hash).unwrap_or_else(|| {
            let wide = !text.fits_latin1();
            let atom = JsString(self.allocate_fixed(Kind::Atom, JsString::flat_size(text.len() as u32, wide)));
            atom.write_atom(self, text, wide, hash);
            self.register_atom(atom, hash)
        })
    }

    /// The property name `text`, which must not be an array index.
    pub fn name(&mut self, text: &str) -> Name {
        if text.is_ascii() {
            Name(self.intern(Text::Latin1(text.as_bytes())).0)
        } else {
            Name(self.intern(TextBuf::from(text).as_text()).0)
        }
    }
}
