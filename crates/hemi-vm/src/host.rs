//! Rust data that a cell owns. The cell holds an index, and the data is dropped when the cell dies.

use crate::{Cell, Kind, Vm, object_class};
use std::any::Any;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostId(pub u32);

object_class! {
    pub struct HostObject: Kind::Host {
        /// A [`HostId`].
        pub data, set_data: u32;
    }
}

/// Reports the persistent handles that some data holds.
type EdgeFn = fn(&dyn Any, &mut dyn FnMut(u32));

struct Item {
    edges: Option<EdgeFn>,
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
    pub(crate) has_edges: bool,
}

impl HostTable {
    /// Visits each traced handle, after the cell whose data holds it.
    pub(crate) fn for_each_edge(&self, mut visit: impl FnMut(u32, u32)) {
        for item in self.old.iter().chain(&self.young).map(|&index| &self.items[index as usize]) {
            if let (Some(edges), Some(data)) = (item.edges, &item.data) {
                edges(&**data, &mut |slot| visit(item.owner, slot));
            }
        }
    }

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
        let item =
            Item { edges: None, owner: owner.offset(), bytes: bytes + size_of::<Item>(), data: Some(Box::new(data)) };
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

    /// Makes the handles that `edges` reports live only as long as the data's owner.
    pub fn trace_host(&mut self, id: HostId, edges: EdgeFn) {
        self.host.items[id.0 as usize].edges = Some(edges);
        self.host.has_edges = true;
    }

    /// Lends the data of a function or a [`HostObject`] to code that may collect, along with whatever holds the VM.
    /// `None` if the data has another type.
    #[inline(always)]
    pub fn lend_host<H, T: Any, R>(
        holder: &mut H,
        vm_of: impl FnOnce(&H) -> &Vm,
        id: HostId,
        body: impl FnOnce(&mut H, &T) -> R,
    ) -> Option<R> {
        let vm = vm_of(holder);
        let (data, owner) = (std::ptr::from_ref(vm.try_host::<T>(id)?), vm.host.items[id.0 as usize].owner);
        // SAFETY: the data is boxed, so it does not move with the table. Only a buffer's is dropped before its owner
        // dies, and the use of `owner` below keeps that where the scan of the native stack finds it.
        let result = body(holder, unsafe { &*data });
        std::hint::black_box(owner);
        Some(result)
    }

    /// Takes the data out before its owner dies.
    pub(crate) fn release_host(&mut self, id: HostId) -> Option<Box<dyn Any + Send>> {
        let item = &mut self.host.items[id.0 as usize];
        self.heap.release_external(std::mem::take(&mut item.bytes));
        item.data.take()
    }
}
