//! What must not compile. Each example differs by one line from this one, which does.
//!
//! ```
//! # let mut isolate = hemi::Isolate::new(Default::default()).unwrap();
//! # let context = hemi::Context::new(&mut isolate);
//! isolate.scope(&context, |scope| {
//!     let mut local = scope.object();
//!     local = scope.escapable(|inner| Ok(inner.object())).unwrap();
//!     local.is_object(scope);
//! });
//! ```

macro_rules! rejected {
    ($($(#[$doc:meta])* $name:ident: $line:literal;)*) => {$(
        $(#[$doc])*
        /// # let mut isolate = hemi::Isolate::new(Default::default()).unwrap();
        /// # let context = hemi::Context::new(&mut isolate);
        /// isolate.scope(&context, |scope| {
        ///     let mut local = scope.object();
        #[doc = $line]
        ///     local.is_object(scope);
        /// });
        /// ```
        struct $name;
    )*};
}

rejected! {
    /// ```compile_fail
    LocalIsReturnedFromItsScope: "local = scope.nested(|inner| inner.object());";
    /// ```compile_fail,E0521
    LocalIsStoredOutsideItsScope: "scope.nested(|inner| local = inner.object());";
    /// ```compile_fail,E0277
    LocalIsCapturedByAFunction: "scope.typed_function(\"f\", move || drop(local));";
    /// ```compile_fail,E0277
    LocalGoesToAnotherThread: "std::thread::scope(|threads| _ = threads.spawn(move || drop(local)));";
    /// ```compile_fail,E0277
    ScopeGoesToAnotherThread: "std::thread::scope(|threads| _ = threads.spawn(|| scope.collect_garbage()));";
    /// ```compile_fail,E0499
    OuterScopeIsUsedInAnInnerOne: "scope.nested(|_| scope.collect_garbage());";
    /// ```compile_fail,E0499
    BytesAreKeptAcrossACollection: "let bytes = local.bytes(scope); scope.collect_garbage(); drop(bytes);";
    /// ```compile_fail,E0505
    IsolateIsDroppedInItsScope: "drop(isolate);";
}
