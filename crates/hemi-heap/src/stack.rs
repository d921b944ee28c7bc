//! Finds roots on the native stack, so that runtime code needs no handles.
//!
//! Invariant: a cell that a stack word or a register may refer to (as an offset or an address, into the cell or just
//! past it) is neither freed nor moved. The word may be an integer, so we cannot rewrite it.
//!
//! The Rust heap is not scanned: a reference in a `Vec` or a boxed closure is invisible.

use std::arch::asm;

/// The outermost frame that may hold references.
#[derive(Clone, Copy, Debug)]
pub struct StackBase(usize);

impl StackBase {
    /// Runs `body` below a new base.
    ///
    /// # Safety
    /// The base may be used for a collection only on this thread, and only until `body` returns.
    #[inline(never)]
    pub unsafe fn enter<R>(body: impl FnOnce(StackBase) -> R) -> R {
        #[inline(never)]
        fn below<R>(body: impl FnOnce(StackBase) -> R, base: StackBase) -> R {
            body(base)
        }
        let marker = 0usize;
        let result = below(body, StackBase(&raw const marker as usize));
        std::hint::black_box(&marker);
        result
    }

    /// Calls `visit` with every word between here and the base, and with every register that a caller may rely on.
    #[inline(never)]
    pub(crate) fn scan(self, mut visit: impl FnMut(usize)) {
        let mut registers = [0usize; 20];
        let top = spill_registers(&mut registers);
        for address in (top..self.0).step_by(size_of::<usize>()) {
            visit(read_word(address));
        }
        std::hint::black_box(&registers);
    }
}

/// Stores the callee-saved registers in `to`, and returns the stack pointer.
#[inline(always)]
fn spill_registers(to: &mut [usize; 20]) -> usize {
    let top;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: writes six words of `to`.
    unsafe {
        asm!(
            "mov [rax], rbx", "mov [rax+8], rbp", "mov [rax+16], r12", "mov [rax+24], r13", "mov [rax+32], r14",
            "mov [rax+40], r15", "mov rax, rsp",
            inout("rax") to.as_mut_ptr() as usize => top, options(preserves_flags),
        );
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: writes twenty words of `to`.
    unsafe {
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "stp x29, x30, [x0, 80]", "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]",
            "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]", "mov x0, sp",
            inout("x0") to.as_mut_ptr() as usize => top, options(preserves_flags),
        );
    }
    top
}

/// Rust may not read other frames' uninitialized slots, but assembly may.
#[inline(always)]
fn read_word(address: usize) -> usize {
    let word;
    // SAFETY: `scan` passes only addresses in the live part of this thread's stack, by the contract of `enter`.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("ldr {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
    }
    word
}
