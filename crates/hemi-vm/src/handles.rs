//! Precise roots for code outside the engine, whose references the collector cannot find on the stack.

use crate::Value;

/// What a debugger finds in a released slot.
const ZAPPED: Value = Value::int(0x1BAD_DEAD);

#[derive(Default)]
pub struct Handles {
    /// A stack, cut back when a handle scope ends.
    scoped: Vec<Value>,
    persistent: Vec<Value>,
    free: Vec<u32>,
}

impl Handles {
    #[inline]
    pub fn push(&mut self, value: Value) -> u32 {
        self.scoped.push(value);
        self.scoped.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Value {
        self.scoped[index as usize]
    }

    #[inline]
    pub fn mark(&self) -> u32 {
        self.scoped.len() as u32
    }

    #[inline]
    pub fn release_to(&mut self, mark: u32) {
        if cfg!(debug_assertions) {
            self.scoped.iter_mut().skip(mark as usize).for_each(|slot| *slot = ZAPPED);
        }
        self.scoped.truncate(mark as usize);
    }

    pub fn persist(&mut self, value: Value) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.persistent.push(Value::HOLE);
            self.persistent.len() as u32 - 1
        });
        self.persistent[index as usize] = value;
        index
    }

    #[inline]
    pub fn get_persistent(&self, index: u32) -> Value {
        self.persistent[index as usize]
    }

    pub(crate) fn set_persistent(&mut self, index: u32, value: Value) {
        self.persistent[index as usize] = value;
    }

    pub fn release_persistent(&mut self, index: u32) {
        self.set_persistent(index, if cfg!(debug_assertions) { ZAPPED } else { Value::HOLE });
        self.free.push(index);
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.scoped.iter_mut().chain(&mut self.persistent)
    }
}
