//! Address space from the operating system. Pages cost nothing until they are first touched.

use std::io;
use std::ops::Range;

/// A multiple of the page size on every supported system. Ranges given to [`Mapping`] are aligned to it.
pub const PAGE_ALIGN: usize = 64 * 1024;

/// The machine's memory in bytes, if the system says.
pub fn physical_memory() -> Option<usize> {
    // SAFETY: `sysconf` only reads the system's settings.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    usize::try_from(pages).ok()?.checked_mul(size.try_into().ok()?)
}

/// Private anonymous memory, unmapped on drop.
#[derive(Debug)]
pub struct Mapping {
    base: *mut u8,
    len: usize,
}

// SAFETY: a mapping hands out only raw pointers, and the system calls on it are thread-safe.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Reserves `len` bytes that fault when touched.
    pub fn reserve(len: usize) -> io::Result<Mapping> {
        Mapping::new(len, libc::PROT_NONE)
    }

    /// Maps `len` readable and writable bytes of zeros.
    pub fn zeroed(len: usize) -> io::Result<Mapping> {
        Mapping::new(len, libc::PROT_READ | libc::PROT_WRITE)
    }

    fn new(len: usize, protection: i32) -> io::Result<Mapping> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: without `MAP_FIXED` the system picks addresses that nothing else uses.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), len, protection, flags, -1, 0) };
        if base == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(Mapping { base: base.cast(), len }) }
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base
    }

    fn start_of(&self, range: &Range<usize>) -> *mut libc::c_void {
        assert!(range.start <= range.end && range.end <= self.len);
        self.base.wrapping_add(range.start).cast()
    }

    /// Makes `range` readable and writable.
    pub fn open(&self, range: Range<usize>) -> io::Result<()> {
        // SAFETY: the range lies in this mapping, and widening access invalidates nothing.
        let status = unsafe { libc::mprotect(self.start_of(&range), range.len(), libc::PROT_READ | libc::PROT_WRITE) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Returns the pages of an open `range` to the system. They read as zeros afterwards.
    ///
    /// # Safety
    /// No Rust reference may point into `range`.
    pub unsafe fn discard(&self, range: Range<usize>) {
        let start = self.start_of(&range);
        if cfg!(target_os = "linux") {
            // SAFETY: the range lies in this mapping, and the caller vouches that nothing borrows it.
            unsafe { libc::madvise(start, range.len(), libc::MADV_DONTNEED) };
        } else {
            // Elsewhere `MADV_DONTNEED` may keep the contents.
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED;
            // SAFETY: as above.
            unsafe { libc::mmap(start, range.len(), libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        }
    }

    /// Asks for huge pages, or for ordinary ones again. The system may ignore it.
    pub fn advise_huge_pages(&self, range: Range<usize>, huge: bool) {
        #[cfg(target_os = "linux")]
        {
            let advice = if huge { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
            // SAFETY: the range lies in this mapping, and this advice changes no contents.
            unsafe { libc::madvise(self.start_of(&range), range.len(), advice) };
        }
        #[cfg(not(target_os = "linux"))]
        let _ = (range, huge);
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this value owns the mapping, and those who hold raw pointers into it keep it alive.
        unsafe { libc::munmap(self.base.cast(), self.len) };
    }
}
