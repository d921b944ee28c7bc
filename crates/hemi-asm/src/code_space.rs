//! The code space: one arena for the whole process, mapped twice, once writable and once executable.
//!
//! No page is ever both, and none changes its protection, which would cost microseconds and disturb other threads
//! that run the same code. The arena is small enough for any code in it to reach any other with 32 bits.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

const ARENA_SIZE: usize = 1 << 30;
const ALIGN: usize = 32;
/// Pages are asked for in batches, which is several times cheaper than a fault for each.
const POPULATE_STEP: usize = 128 * 1024;

struct Arena {
    writable: usize,
    executable: usize,
    used: usize,
    /// The length and offset of each freed block.
    free: BTreeSet<(usize, usize)>,
}

impl Arena {
    #[cfg(target_os = "linux")]
    fn map() -> Option<Arena> {
        use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_SHARED, PROT_EXEC, PROT_READ, PROT_WRITE};
        // SAFETY: both mappings get fresh addresses. An old size of zero makes `mremap` map the same pages again.
        unsafe {
            let flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
            let writable = libc::mmap(std::ptr::null_mut(), ARENA_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0);
            let executable =
                (writable != MAP_FAILED).then(|| libc::mremap(writable, 0, ARENA_SIZE, libc::MREMAP_MAYMOVE))?;
            let is_ready =
                executable != MAP_FAILED && libc::mprotect(executable, ARENA_SIZE, PROT_READ | PROT_EXEC) == 0;
            let (writable, executable) = (writable as usize, executable as usize);
            is_ready.then(|| Arena { writable, executable, used: 0, free: BTreeSet::new() })
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn map() -> Option<Arena> {
        None
    }

    fn lock() -> Option<MutexGuard<'static, Arena>> {
        static ARENA: OnceLock<Option<Mutex<Arena>>> = OnceLock::new();
        let arena = ARENA.get_or_init(|| Arena::map().map(Mutex::new)).as_ref()?;
        Some(arena.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn take(&mut self, len: usize) -> Option<usize> {
        if let Some(&(free_len, offset)) = self.free.range((len, 0)..).next() {
            self.free.remove(&(free_len, offset));
            if free_len > len {
                self.free.insert((free_len - len, offset + len));
            }
            return Some(offset);
        }
        let offset = self.used;
        self.used = Some(offset + len).filter(|&end| end <= ARENA_SIZE)?;
        #[cfg(target_os = "linux")]
        if let (start @ POPULATE_STEP.., end) =
            (offset.next_multiple_of(POPULATE_STEP), self.used.next_multiple_of(POPULATE_STEP))
            && end > start
        {
            // SAFETY: the range lies in the arena, and this advice changes no contents.
            unsafe { libc::madvise((self.writable + start) as *mut _, end - start, libc::MADV_POPULATE_WRITE) };
        }
        Some(offset)
    }
}

/// Executable code. It must not be running when this is dropped.
#[derive(Debug)]
pub struct CodeBlock {
    start: usize,
    len: usize,
}

impl CodeBlock {
    /// `write` gets the block's bytes, and the address at which they will run.
    pub(crate) fn new(len: usize, write: impl FnOnce(&mut [u8], usize)) -> Option<CodeBlock> {
        let len = len.next_multiple_of(ALIGN);
        let mut arena = Arena::lock()?;
        let offset = arena.take(len)?;
        let (bytes, start) = ((arena.writable + offset) as *mut u8, arena.executable + offset);
        drop(arena);
        // SAFETY: the range lies in the writable mapping, which lasts for ever, and belongs to this block alone.
        write(unsafe { std::slice::from_raw_parts_mut(bytes, len) }, start);
        Some(CodeBlock { start, len })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the executable mapping is readable, and nothing writes the block after `new`.
        unsafe { std::slice::from_raw_parts(self.start as *const u8, self.len) }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

impl Drop for CodeBlock {
    fn drop(&mut self) {
        if let Some(mut arena) = Arena::lock() {
            let offset = self.start - arena.executable;
            arena.free.insert((self.len, offset));
        }
    }
}
