//! Precise roots for code outside the engine, whose references the collector cannot find on the stack.

use crate::Value;

#[derive(Default)]
pub struct Handles {
    /// A stack, cut back when a handle scope ends.
    scoped: Vec<Value>,
    persistent: Vec<Value>,
    free: Vec<u32>,
}

impl Handles {
    pub fn push(&mut self, value: Value) -> u32 {
        self.scoped.push(value);
        self.scoped.len() as u32 - 1
    }

    pub(crate) fn get(&self, index: u32) -> Value {
        self.scoped[index as usize]
    }

    pub fn mark(&self) -> u32 {
        self.scoped.len() as u32
    }

    pub fn release_to(&mut self, mark: u32) {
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

    pub fn get_persistent(&self, index: u32) -> Value {
        self.persistent[index as usize]
    }

    pub fn release_persistent(&mut self, index: u32) {
        self.persistent[index as usize] = Value::HOLE;
        self.free.push(index);
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.scoped.iter_mut().chain(&mut self.persistent)
    }
}
