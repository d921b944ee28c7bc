use crate::convert::mismatch;
use crate::handles::Owner;
use crate::tasks::Task;
use crate::{Error, Global, HandleScope, Local};
use hemi_vm::WeakCell;
use std::sync::Arc;

/// Refers to an object without keeping it alive.
#[derive(Debug)]
pub struct Weak {
    cell: Global,
    /// A finalizer runs only while this exists.
    interest: Option<Arc<()>>,
}

/// Belongs to the object, and posts the finalizer when that dies.
struct Tombstone(Arc<Owner>, Option<Task>);

impl Drop for Tombstone {
    fn drop(&mut self) {
        self.1.take().into_iter().for_each(|task| self.0.post(task));
    }
}

impl Weak {
    /// Fails if the value is not an object.
    pub fn new(scope: &mut HandleScope<'_>, local: Local<'_>) -> Result<Weak, Error> {
        let value = scope.value(local);
        if !value.is_object() {
            return Err(mismatch(scope.vm, "an object", value));
        }
        let cell = WeakCell::new(scope.vm, value);
        Ok(Weak { cell: Global::from_value(scope.vm, scope.owner, cell.into()), interest: None })
    }

    /// `finalizer` runs as a [task](HandleScope::run_tasks) after the object is collected, unless this handle has been
    /// dropped by then.
    pub fn with_finalizer(
        scope: &mut HandleScope<'_>,
        local: Local<'_>,
        finalizer: impl FnOnce(&mut HandleScope<'_>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Weak, Error> {
        let (mut weak, size) = (Weak::new(scope, local)?, size_of_val(&finalizer));
        let interest = Arc::downgrade(weak.interest.insert(Arc::new(())));
        let task: Task = Box::new(move |scope| interest.upgrade().map_or(Ok(()), |_| finalizer(scope)));
        let object: hemi_vm::Object = scope.value(local).assume();
        scope.vm.attach(object, Tombstone(scope.owner.clone(), Some(task)), size);
        Ok(weak)
    }

    /// `None` once the object has been collected.
    ///
    /// # Panics
    /// If `scope` belongs to another isolate.
    pub fn get<'s>(&self, scope: &mut HandleScope<'s>) -> Option<Local<'s>> {
        let target = self.cell.value(scope.vm, scope.owner).assume::<WeakCell>().target(scope.vm)?;
        Some(scope.local(target))
    }
}
