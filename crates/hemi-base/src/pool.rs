//! Keeps a few mappings of one size for reuse. Mapping, touching and unmapping pages costs more than all the rest of
//! a short-lived isolate.

use crate::mapping::Mapping;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_IDLE: usize = 16;
/// A mapping of which more was used goes back to the system.
const MAX_USED: usize = 64 * 1024;

#[derive(Debug)]
pub struct MappingPool {
    len: usize,
    idle: Mutex<Vec<Mapping>>,
}

impl MappingPool {
    pub const fn new(len: usize) -> MappingPool {
        MappingPool { len, idle: Mutex::new(Vec::new()) }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Mapping>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Readable and writable zeros.
    pub fn take(&'static self) -> io::Result<Pooled> {
        let idle = self.idle().pop();
        let mapping = idle.map_or_else(|| Mapping::zeroed(self.len), Ok)?;
        Ok(Pooled { base: mapping.base() as usize, mapping: Some(mapping), used: 0, pool: self })
    }
}

/// A mapping that is wiped and goes back to its pool on drop.
#[derive(Debug)]
pub struct Pooled {
    base: usize,
    mapping: Option<Mapping>,
    used: usize,
    pool: &'static MappingPool,
}

impl Pooled {
    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base as *mut u8
    }

    /// Says that the first `len` bytes may have been written. The rest must stay zero.
    #[inline]
    pub fn note_use(&mut self, len: usize) {
        self.used = self.used.max(len);
    }
}

impl Drop for Pooled {
    fn drop(&mut self) {
        let Some(mapping) = self.mapping.take().filter(|_| self.used <= MAX_USED.min(self.pool.len)) else { return };
        // SAFETY: the range lies in the mapping, and those who hold pointers into it keep this value alive.
        unsafe { mapping.base().write_bytes(0, self.used) };
        let mut idle = self.pool.idle();
        if idle.len() < MAX_IDLE {
            idle.push(mapping);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapping_comes_back_as_zeros() {
        static POOL: MappingPool = MappingPool::new(1 << 20);
        for used in [100, MAX_USED + 1, 100] {
            let mut pooled = POOL.take().unwrap();
            // SAFETY: the range lies in the mapping, which nothing else refers to.
            let bytes = unsafe { std::slice::from_raw_parts_mut(pooled.base(), used) };
            assert!(bytes.iter().all(|&byte| byte == 0));
            bytes.fill(1);
            pooled.note_use(used);
            drop(pooled);
            assert_eq!(POOL.idle().len(), usize::from(used <= MAX_USED));
        }
    }
}
