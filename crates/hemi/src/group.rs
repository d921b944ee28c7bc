use std::sync::{Arc, LazyLock};

/// The address space that some isolates' heaps and buffers lie in. Clones stand for the same group.
///
/// A group reserves a sandbox for each 128 living isolates. Only isolates in one sandbox can share memory.
#[derive(Clone, Debug)]
pub struct IsolateGroup(pub(crate) Arc<hemi_vm::IsolateGroup>);

impl IsolateGroup {
    /// A group whose isolates share no sandbox with those of any other.
    pub fn separate() -> IsolateGroup {
        IsolateGroup(Arc::default())
    }

    /// The process's own group, which isolates join unless they are given another.
    pub fn shared() -> IsolateGroup {
        static SHARED: LazyLock<IsolateGroup> = LazyLock::new(IsolateGroup::separate);
        SHARED.clone()
    }
}
