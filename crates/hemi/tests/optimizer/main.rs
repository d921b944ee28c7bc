//! The graphs that the optimizer makes. Each optimization has a twin, in which it would be wrong.
//!
//! Most tests count the nodes that matter, so that they outlast changes to the others.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod arithmetic;
mod constants;
mod escapes;
mod inlining;
mod interrupts;
mod memory;

use hemi::{Context, CreateParams, Isolate, OptimizerOptions, Script};
use std::cell::RefCell;
use std::num::NonZeroU16;

thread_local! {
    static LAST_GRAPH: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The last graph of the function `f`, once it has been called many times with `arguments`. They may use `i`, the
/// number of the call, and `opaque` is a function that the optimizer knows nothing about.
#[track_caller]
fn optimize(source: &str, arguments: &str) -> Graph {
    let keep = |text: &str| {
        if let Some((_, listing)) = text.strip_prefix("f ").and_then(|text| text.split_once('\n')) {
            LAST_GRAPH.set(Some(listing.to_owned()));
        }
    };
    let optimizer = OptimizerOptions {
        is_synchronous: true,
        hot_calls: NonZeroU16::new(100),
        on_graph: Some(keep),
        ..OptimizerOptions::default()
    };
    let mut isolate = Isolate::new(CreateParams { optimizer, ..CreateParams::default() }).unwrap();
    let context = Context::new(&mut isolate);
    // `Reflect.apply` keeps `f` from being inlined into the loop.
    let code = format!(
        "const opaque = new Proxy(() => {{}}, {{}}); {source};
        for (let i = 0; i < 1000; i++) Reflect.apply(f, null, [{arguments}])"
    );
    isolate.scope(&context, |scope| Script::compile(scope, "test.js", &*code)?.run(scope).map(drop)).unwrap();
    Graph(LAST_GRAPH.take().expect("`f` is optimized"))
}

struct Graph(String);

impl Graph {
    fn count(&self, text: &str) -> usize {
        self.0.lines().filter(|line| line.contains(text)).count()
    }

    #[track_caller]
    fn has_exactly(&self, count: usize, text: &str) -> &Graph {
        assert_eq!(self.count(text), count, "lines with `{text}` in\n{}", self.0);
        self
    }

    #[track_caller]
    fn has(&self, text: &str) -> &Graph {
        assert!(self.count(text) > 0, "no `{text}` in\n{}", self.0);
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Graph {
        self.has_exactly(0, text)
    }

    #[track_caller]
    fn makes_no_call(&self) -> &Graph {
        self.lacks("Call").lacks("Stub").lacks("Helper")
    }

    /// The blocks from the header of the only loop to its back edge.
    #[track_caller]
    fn in_loop(&self) -> Graph {
        let back_edge = self.0.match_indices(" -> ").find_map(|(at, arrow)| {
            let target = self.0[at + arrow.len()..].split_whitespace().next()?;
            Some(self.0[..at].find(&format!("\n{target}("))?..at)
        });
        Graph(self.0[back_edge.unwrap_or_else(|| panic!("no loop in\n{}", self.0))].to_owned())
    }
}
