use crate::*;
use hemi::{ArrayBufferAllocator, IsolateGroup, Local};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

#[test]
fn bytes_go_in_and_out_without_moving() -> Outcome {
    with_scope(stressed(), |scope| {
        let mut store = scope.backing_store(8)?;
        store[..4].copy_from_slice(b"hemi");
        store.truncate(4);
        let (address, array) = (store.as_ptr(), scope.uint8_array(store)?);
        define(scope, "array", array);
        assert_eq!(scope.eval::<Local>("array[1] = 69; array.subarray(1, 3)")?.bytes(scope).unwrap(), b"Em");
        let store = array.get(scope, "buffer")?.detach(scope)?.unwrap();
        assert_eq!((store.as_ptr(), &*store), (address, &b"hEmi"[..]));
        assert_eq!(show(scope, "[array.length, array.buffer.detached]"), "0,true");
        assert!(array.bytes(scope).unwrap().is_empty());
        assert!(scope.eval::<Local>("new Uint8Array(new SharedArrayBuffer(4))")?.bytes(scope).is_none());
        with_scope(CreateParams { group: IsolateGroup::separate(), ..stressed() }, |other| {
            define(other, "buffer", store);
            assert_eq!(show(other, "String.fromCharCode(...new Uint8Array(buffer))"), "hEmi");
        });
        Ok(())
    })
}

#[derive(Debug)]
struct Budget(AtomicUsize);

impl ArrayBufferAllocator for Budget {
    fn allocate(&self, len: usize) -> bool {
        self.0.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(len)).is_ok()
    }

    fn free(&self, len: usize) {
        self.0.fetch_add(len, SeqCst);
    }
}

#[test]
fn an_allocator_can_refuse_and_gets_everything_back() {
    let budget = Arc::new(Budget(10_000.into()));
    with_scope(CreateParams { array_buffer_allocator: Some(budget.clone()), ..CreateParams::default() }, |scope| {
        assert_eq!(show(scope, "for (var i = 0; i < 100; i++) new ArrayBuffer(1000); i"), "100");
        assert_eq!(show(scope, "new Uint8Array(10001)"), "RangeError: Array buffer allocation failed");
    });
    assert_eq!(budget.0.load(SeqCst), 10_000);
}
