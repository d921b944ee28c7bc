//! The stack guard: one word that stops both runaway recursion and runaway loops.
//!
//! Invariant: code that recurses, or loops for as long as a script likes, compares the stack pointer with
//! [`Guard`]'s limit word. The word is normally the lowest usable address of the thread's stack. Another thread
//! interrupts by raising it to the highest address, so one comparison serves both purposes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Stack kept free below the limit, for the frames between two checks and for building the error.
const HEADROOM: usize = 64 * 1024;
/// The most stack that scripts may use, however large the thread's is.
const MAX_STACK: usize = 16 * 1024 * 1024;
const INTERRUPTED: usize = usize::MAX;

/// Why a guard check failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    StackOverflow,
    Interrupted,
    /// The operation needs more than [`Guard::working_memory`].
    OutOfMemory,
}

#[repr(C)]
#[derive(Debug)]
pub struct Guard {
    /// Compiled code reads this at offset 0.
    limit: AtomicUsize,
    /// What `limit` is while no interrupt is pending.
    stack_limit: AtomicUsize,
    /// How much less than `MAX_STACK` scripts may use.
    withheld: AtomicUsize,
    working_memory: usize,
}

impl Default for Guard {
    fn default() -> Guard {
        Guard::with_working_memory(usize::MAX)
    }
}

impl Guard {
    pub fn with_working_memory(bytes: usize) -> Guard {
        Guard {
            limit: AtomicUsize::new(0),
            stack_limit: AtomicUsize::new(0),
            withheld: AtomicUsize::new(0),
            working_memory: bytes,
        }
    }

    /// The most bytes that one parse or one match may use. They run no script, so no two are under way at once.
    #[inline(always)]
    pub fn working_memory(&self) -> usize {
        self.working_memory
    }

    pub fn for_current_thread() -> Guard {
        let guard = Guard::default();
        guard.bind_to_current_thread();
        guard
    }

    /// From the next binding on, scripts may use `bytes` of the stack, within what makes sense.
    pub fn set_max_stack(&self, bytes: usize) {
        self.withheld.store(MAX_STACK - bytes.clamp(2 * HEADROOM, MAX_STACK), Relaxed);
    }

    /// Takes the bounds of the calling thread's stack. A pending interrupt stays pending.
    pub fn bind_to_current_thread(&self) {
        thread_local!(static FLOOR: usize = stack_floor());
        let limit =
            FLOOR.with(|floor| *floor).max(stack_pointer().saturating_sub(MAX_STACK - self.withheld.load(Relaxed)))
                + HEADROOM;
        self.stack_limit.store(limit, Relaxed);
        let _ = self.limit.fetch_update(Relaxed, Relaxed, |old| (old != INTERRUPTED).then_some(limit));
    }

    #[inline(always)]
    pub fn check(&self) -> Result<(), Halt> {
        match self.limit.load(Relaxed) {
            limit if stack_pointer() >= limit => Ok(()),
            INTERRUPTED => Err(Halt::Interrupted),
            _ => Err(Halt::StackOverflow),
        }
    }

    #[inline(always)]
    pub fn is_interrupted(&self) -> bool {
        self.limit.load(Relaxed) == INTERRUPTED
    }

    /// Makes every check fail until [`Guard::clear_interrupt`]. Any thread may call this.
    pub fn interrupt(&self) {
        self.limit.store(INTERRUPTED, Relaxed);
    }

    pub fn clear_interrupt(&self) {
        self.limit.store(self.stack_limit.load(Relaxed), Relaxed);
    }
}

/// An address in the caller's frame.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr() as usize
}

#[cfg(target_os = "linux")]
fn stack_floor() -> usize {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (mut floor, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: `attributes` is read and destroyed only after `pthread_getattr_np` has initialized it.
    unsafe {
        assert_eq!(libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()), 0, "no stack bounds");
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    floor as usize
}

#[cfg(target_os = "macos")]
fn stack_floor() -> usize {
    // SAFETY: both calls only read the calling thread's own descriptor.
    unsafe {
        let thread = libc::pthread_self();
        libc::pthread_get_stackaddr_np(thread) as usize - libc::pthread_get_stacksize_np(thread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn descend(guard: &Guard, depth: u32) -> (Halt, u32) {
        let padding = std::hint::black_box([0u8; 256]);
        let result = guard.check().map_or_else(|halt| (halt, depth), |()| descend(guard, depth + 1));
        std::hint::black_box(&padding);
        result
    }

    #[test]
    fn recursion_stops_on_a_small_stack() {
        let thread = std::thread::Builder::new().stack_size(256 * 1024);
        let (halt, depth) = thread.spawn(|| descend(&Guard::for_current_thread(), 0)).unwrap().join().unwrap();
        assert_eq!(halt, Halt::StackOverflow);
        assert!(depth > 100);
    }

    #[test]
    fn an_interrupt_lasts_until_cleared() {
        let guard = Guard::for_current_thread();
        guard.interrupt();
        guard.bind_to_current_thread();
        assert_eq!(guard.check(), Err(Halt::Interrupted));
        guard.clear_interrupt();
        assert_eq!(guard.check(), Ok(()));
    }
}
