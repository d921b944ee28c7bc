//! Weak references and finalization: <https://tc39.es/ecma262/#sec-processing-model-of-weakref-and-finalizationregistry-targets>.
//!
//! The collector knows only [`WeakCell`], which a major collection empties. Registries are searched for empty cells
//! afterwards, when the host runs tasks: that costs no more than the collection did, and the collector queues nothing.

use crate::cell::{cell, header};
use crate::vm::Root;
use crate::{HashedKey, JsResult, Kind, Table, TableCursor, Value, ValueArray, ValueVec, Vm, object_class};

cell! {
    /// Refers to an object or a symbol without keeping it alive.
    pub struct WeakCell: Value::INTERNAL_TAG; {
        /// The hole once the target has died.
        TARGET = 8 => raw_target, set_target: Value;
        /// The hole, unless the cell is on the list of those that are strong until the job ends.
        NEXT_KEPT = 16 => next_kept, set_next_kept: Value;
    }
}

impl WeakCell {
    const SIZE: u32 = 24;

    pub fn new(vm: &mut Vm, target: Value) -> WeakCell {
        let cell = WeakCell(vm.allocate(WeakCell::SIZE));
        vm.cage().write(cell.0, header(WeakCell::SIZE, Kind::WeakCell, 0));
        cell.set_target(vm, target);
        cell.set_next_kept(vm, Value::HOLE);
        cell
    }

    pub fn target(self, vm: &Vm) -> Option<Value> {
        self.raw_target(vm).unless_hole()
    }

    /// <https://tc39.es/ecma262/#sec-addtokeptobjects>: the target lives until the microtask queue is next empty.
    pub fn keep_during_job(self, vm: &mut Vm) {
        if self.next_kept(vm).is_hole() {
            self.set_next_kept(vm, vm.roots[Root::KeptDuringJob as usize].or_undefined());
            vm.set_root(Root::KeptDuringJob, self);
        }
    }
}

impl Value {
    /// <https://tc39.es/ecma262/#sec-canbeheldweakly>
    #[inline]
    pub fn can_be_held_weakly(self, vm: &Vm) -> bool {
        self.is_object() || self.as_symbol().is_some_and(|symbol| !symbol.is_registered(vm))
    }
}

object_class! {
    pub struct FinalizationRegistry: Kind::FinalizationRegistry {
        callback, set_callback: Value;
        /// From a serial number to a list of `TARGET`, `HELD` and `TOKEN`.
        registrations, set_registrations: Table;
        /// Weakly, from an unregister token to a table whose keys are serial numbers.
        tokens, set_tokens: Table;
        last_serial, set_last_serial: f64;
    }
}

const TARGET: u32 = 0;
const HELD: u32 = 1;
/// A [`WeakCell`], or the hole.
const TOKEN: u32 = 2;

/// [`Table::insert`] for a table whose length a script controls.
fn insert(vm: &mut Vm, table: Table, key: Value, value: Value) -> JsResult<Table> {
    table.reserve_entry(vm)?;
    let key = HashedKey::new(vm, key);
    Ok(table.insert(vm, key, value))
}

fn lookup(vm: &mut Vm, table: Table, key: Value) -> Option<Value> {
    let key = HashedKey::new(vm, key);
    table.find(vm, key).map(|entry| table.value(vm, entry))
}

fn remove(vm: &mut Vm, table: Table, key: Value) -> Table {
    let key = HashedKey::new(vm, key);
    table.find(vm, key).map_or(table, |entry| table.remove(vm, entry))
}

impl FinalizationRegistry {
    pub fn init(self, vm: &mut Vm, callback: Value) -> JsResult<()> {
        let (registrations, tokens) = (Table::new(vm, 0), Table::new_weak(vm));
        self.set_callback(vm, callback);
        self.set_registrations(vm, registrations);
        self.set_tokens(vm, tokens);
        let all = vm.root_table(Root::Registries).unwrap_or_else(|| Table::new_weak(vm));
        let all = insert(vm, all, self.into(), Value::UNDEFINED)?;
        vm.set_root(Root::Registries, all);
        Ok(())
    }

    pub fn register(self, vm: &mut Vm, target: Value, held: Value, token: Option<Value>) -> JsResult<()> {
        self.set_last_serial(vm, self.last_serial(vm) + 1.0);
        let (serial, target) = (Value::number(self.last_serial(vm)), WeakCell::new(vm, target));
        let weak_token = token.map_or(Value::HOLE, |token| WeakCell::new(vm, token).into());
        let registration = ValueArray::from_slice(vm, &[target.into(), held, weak_token]);
        let registrations = insert(vm, self.registrations(vm), serial, registration.into())?;
        self.set_registrations(vm, registrations);
        let Some(token) = token else { return Ok(()) };
        let serials = self.serials(vm, token).unwrap_or_else(|| Table::new(vm, 0));
        let serials = insert(vm, serials, serial, Value::UNDEFINED)?;
        self.set_serials(vm, token, serials)
    }

    /// Says whether anything was registered with `token`.
    pub fn unregister(self, vm: &mut Vm, token: Value) -> JsResult<bool> {
        let Some(serials) = self.serials(vm, token) else { return Ok(false) };
        let mut cursor = TableCursor::new(serials);
        while let Some(serial) = cursor.advance(vm).map(|entry| cursor.table.key(vm, entry)) {
            self.forget(vm, serial, Some(token))?;
        }
        Ok(true)
    }

    fn serials(self, vm: &mut Vm, token: Value) -> Option<Table> {
        lookup(vm, self.tokens(vm), token).map(Value::assume)
    }

    fn set_serials(self, vm: &mut Vm, token: Value, serials: Table) -> JsResult<()> {
        let tokens = match serials.len(vm) {
            0 => remove(vm, self.tokens(vm), token),
            _ => insert(vm, self.tokens(vm), token, serials.into())?,
        };
        self.set_tokens(vm, tokens);
        Ok(())
    }

    fn forget(self, vm: &mut Vm, serial: Value, token: Option<Value>) -> JsResult<()> {
        let registrations = remove(vm, self.registrations(vm), serial);
        self.set_registrations(vm, registrations);
        let Some((token, serials)) = token.and_then(|token| Some((token, self.serials(vm, token)?))) else {
            return Ok(());
        };
        let serials = remove(vm, serials, serial);
        self.set_serials(vm, token, serials)
    }

    /// <https://tc39.es/ecma262/#sec-cleanup-finalization-registry>
    fn clean_up(self, vm: &mut Vm) -> JsResult<()> {
        let mut cursor = TableCursor::new(self.registrations(vm));
        while let Some(entry) = cursor.advance(vm) {
            let (serial, registration) = (cursor.table.key(vm, entry), cursor.table.value(vm, entry));
            let registration: ValueArray = registration.assume();
            let target_in = |slot| registration.get(vm, slot).unless_hole()?.assume::<WeakCell>().target(vm);
            if let (None, token) = (target_in(TARGET), target_in(TOKEN)) {
                self.forget(vm, serial, token)?;
                vm.poll()?;
                vm.call(self.callback(vm), Value::UNDEFINED, &[registration.get(vm, HELD)])?;
            }
        }
        Ok(())
    }
}

impl Vm {
    fn root_table(&self, root: Root) -> Option<Table> {
        self.roots[root as usize].unless_hole().map(Value::assume)
    }

    /// <https://tc39.es/ecma262/#sec-clear-kept-objects>
    pub(crate) fn clear_kept_objects(&mut self) {
        let mut next = std::mem::replace(&mut self.roots[Root::KeptDuringJob as usize], Value::HOLE).or_undefined();
        while !next.is_undefined() {
            let cell: WeakCell = next.assume();
            next = cell.next_kept(self);
            cell.set_next_kept(self, Value::HOLE);
        }
    }

    pub fn has_finalizers_due(&self) -> bool {
        self.root_table(Root::Registries).is_some()
            && self.finalized_collections != self.heap_statistics().major_collections
    }

    /// If a callback throws, the rest stay due.
    pub(crate) fn run_finalizers(&mut self) -> JsResult<()> {
        if !self.has_finalizers_due() {
            return Ok(());
        }
        let (collections, mut registries) = (self.heap_statistics().major_collections, ValueVec::default());
        // Listed first, because callbacks may make more.
        let mut cursor = TableCursor::new(self.root(Root::Registries));
        while let Some(registry) = cursor.advance(self).map(|entry| cursor.table.key(self, entry)) {
            registries.push(self, registry)?;
        }
        for index in 0..registries.len() {
            registries.get(self, index).assume::<FinalizationRegistry>().clean_up(self)?;
        }
        self.finalized_collections = collections;
        Ok(())
    }
}
