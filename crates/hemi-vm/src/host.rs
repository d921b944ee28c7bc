//! Rust data that a cell owns. The cell holds an index, and the data is dropped when the cell dies.

use crate::{Cell, Vm};
use std::any::Any;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostId(pub u32);

struct Item {
    owner: u32,
    bytes: usize,
    data: Option<Box<dyn Any + Send>>,
}

#[derive(Default)]
pub(crate) struct HostTable {
    items: Vec<Item>,
    free: Vec<u32>,
    /// The sweep lists. A minor collection looks only at items attached since the last one.
    young: Vec<u32>,
    old: Vec<u32>,
}

impl HostTable {
    /// Drops the data of dead owners, and returns the bytes that were charged for it.
    pub(crate) fn sweep(&mut self, include_old: bool, survivor: impl Fn(u32) -> Option<u32>) -> usize {
        let first = if include_old { 0 } else { self.old.len() };
        self.old.append(&mut self.young);
        let mut released = 0;
        self.free.extend(self.old.extract_if(first.., |&mut index| {
            let item = &mut self.items[index as usize];
            survivor(item.owner).map(|owner| item.owner = owner).is_none() && {
                released += item.bytes;
                item.data = None;
                true
            }
        }));
        released
    }
}

impl Vm {
    /// Keeps `data`, which must hold no values, for as long as `owner` lives. `bytes` counts toward the heap limit.
    pub fn attach(&mut self, owner: impl Cell, data: impl Any + Send, bytes: usize) -> HostId {
        let item = Item { owner: owner.offset(), bytes: bytes + size_of::<Item>(), data: Some(Box::new(data)) };
        self.heap.charge_external(item.bytes);
        let index = self.host.free.pop().unwrap_or(self.host.items.len() as u32);
        match self.host.items.get_mut(index as usize) {
            Some(vacant) => *vacant = item,
            None => self.host.items.push(item),
        }
        self.host.young.push(index);
        HostId(index)
    }

    #[inline]
    pub fn host<T: Any>(&self, id: HostId) -> &T {
        self.try_host(id).expect("the cell's host data has this type")
    }

    /// `None` if the data has another type.
    #[inline]
    pub fn try_host<T: Any>(&self, id: HostId) -> Option<&T> {
        self.host.items[id.0 as usize].data.as_ref()?.downcast_ref()
    }

    /// Drops the data before its owner dies.
    pub(crate) fn release_host(&mut self, id: HostId) {
        let item = &mut self.host.items[id.0 as usize];
        item.data = None;
        self.heap.release_external(std::mem::take(&mut item.bytes));
    }
}
