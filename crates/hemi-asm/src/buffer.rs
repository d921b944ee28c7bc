//! Code under construction: a hot and a cold section, labels, and the displacements to fill in at the end.

use crate::{Assembled, CodeBlock, Label, Target};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, VecAssembler};

pub(crate) type Section = VecAssembler<X64Relocation>;

/// Set in a position that lies in the cold section.
const COLD: u32 = 1 << 31;
const UNBOUND: u32 = u32::MAX;

pub(crate) struct Buffer {
    /// The section being written.
    pub(crate) ops: Section,
    other: Section,
    is_cold: bool,
    labels: Vec<u32>,
    /// The position after each displacement, which is also what it is relative to.
    fixups: Vec<(u32, Target)>,
    /// The position after each immediate that is the frame's size.
    frame_fixups: Vec<u32>,
    pub(crate) frame_size: u32,
}

impl Default for Buffer {
    fn default() -> Buffer {
        let section = || Section::new_with_capacity(0, 4096, 0, 0, 0, 0, 0);
        Buffer {
            ops: section(),
            other: section(),
            is_cold: false,
            labels: Vec::with_capacity(128),
            fixups: Vec::with_capacity(256),
            frame_fixups: Vec::new(),
            frame_size: 0,
        }
    }
}

impl Buffer {
    #[inline]
    fn position(&self) -> u32 {
        self.ops.offset().0 as u32 | if self.is_cold { COLD } else { 0 }
    }

    #[inline]
    pub(crate) fn label(&mut self) -> Label {
        self.labels.push(UNBOUND);
        Label(self.labels.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.position();
    }

    #[inline]
    pub(crate) fn switch_section(&mut self) {
        std::mem::swap(&mut self.ops, &mut self.other);
        self.is_cold = !self.is_cold;
    }

    pub(crate) fn is_cold(&self) -> bool {
        self.is_cold
    }

    /// `target`, marked as near if it lies a short way back.
    #[inline]
    pub(crate) fn shortened(&self, target: Target) -> Target {
        match target {
            Target::Label(label)
                if self.position().wrapping_sub(self.labels[label.0 as usize]) < 120
                    && self.labels[label.0 as usize] != UNBOUND =>
            {
                label.near()
            }
            _ => target,
        }
    }

    /// Emits the displacement to `target`: one byte if it is near, else four.
    #[inline]
    pub(crate) fn displacement(&mut self, target: Target) {
        if let Target::Near(_) = target {
            self.ops.push(0)
        } else {
            self.ops.push_u32(0)
        }
        self.fixups.push((self.position(), target));
    }

    /// The four bytes just emitted are to be the frame's size.
    pub(crate) fn was_frame_size(&mut self) {
        self.frame_fixups.push(self.position());
    }

    pub(crate) fn finish(self) -> Option<Assembled> {
        let (hot, cold) = (self.ops.finalize().ok()?, self.other.finalize().ok()?);
        let offset_of = |position: u32| {
            if position & COLD == 0 { position } else { (position - COLD).wrapping_add(hot.len() as u32) }
        };
        let code = CodeBlock::new(hot.len() + cold.len(), |bytes, start| {
            bytes[..hot.len()].copy_from_slice(&hot);
            bytes[hot.len()..][..cold.len()].copy_from_slice(&cold);
            for end in self.frame_fixups.iter().map(|&position| offset_of(position) as usize) {
                bytes[end - 4..end].copy_from_slice(&self.frame_size.to_le_bytes());
            }
            for &(position, target) in &self.fixups {
                let end = offset_of(position) as usize;
                let distance = match target {
                    Target::Address(address) => address.wrapping_sub(start + end),
                    Target::Label(label) | Target::Near(label) => {
                        assert_ne!(self.labels[label.0 as usize], UNBOUND, "a jump to an unbound label");
                        (offset_of(self.labels[label.0 as usize]) as usize).wrapping_sub(end)
                    }
                } as isize;
                if let Target::Near(_) = target {
                    bytes[end - 1] = i8::try_from(distance).expect("a near label is near") as u8;
                } else {
                    let distance = i32::try_from(distance).expect("the target is in the code space");
                    bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
                }
            }
        })?;
        Some(Assembled { code, label_offsets: self.labels.into_iter().map(offset_of).collect() })
    }
}
