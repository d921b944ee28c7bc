//! The optimizing compiler.
//!
//! `build` makes an optimized graph on the isolate's thread, which is the only step that reads the heap. `liveness`
//! and `codegen` then run on another thread.

mod build;
mod codegen;
mod dominators;
mod ir;
mod liveness;
mod print;
mod types;
mod verify;

use crate::perf_map;
use crate::stubs::Stubs;
use crate::stubs::optimized::OptimizedStubs;
use hemi_asm::MacroAssembler;
use hemi_vm::Vm;
use hemi_vm::abi::{Plan, Request, Template};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// A function with more bytecode or registers stays in baseline code.
const MAX_BYTECODE: usize = 256 * 1024;
const MAX_REGISTERS: u32 = 4096;

pub fn optimize<M: MacroAssembler + 'static>(
    vm: &Vm,
    request: Request,
    stubs: &Stubs,
    own_stubs: Arc<OptimizedStubs>,
) -> Option<Plan> {
    let (options, started) = (vm.options.optimizer?, Instant::now());
    let feedback = Template::of(vm, request.frame.callee()).feedback(vm)?;
    let size = feedback
        .script(vm)
        .code()
        .filter(|code| code.bytes.len() <= MAX_BYTECODE && code.register_count <= MAX_REGISTERS)?
        .bytes
        .len();
    let build::Built { graph, pinned, assumptions } = build::build(vm, request, M::can_round())?;
    let is_reported = perf_map::is_enabled() || options.on_optimize.or(options.on_graph).or(options.on_code).is_some();
    let place = request.loop_header.map_or(String::new(), |header| format!(" from the loop @{header}"));
    let name = if is_reported { feedback.describe_function(vm) + &place } else { String::new() };
    let (code, enter_function, building) =
        (Arc::new(OnceLock::new()), stubs.prologue(feedback.script(vm).code()?.collect), started.elapsed());
    let result = code.clone();

    let compile = move || {
        let (started, mut graph) = (Instant::now(), graph);
        let liveness = liveness::analyze(&mut graph);
        options.on_graph.inspect(|report| report(&format!("{name}\n{}", print::Listing(&graph))));
        if cfg!(debug_assertions) {
            verify::verify(&graph).unwrap_or_else(|fault| panic!("{fault} in\n{}", print::Listing(&graph)));
        }
        let (code, listing) =
            codegen::generate::<M>(&graph, &liveness, &own_stubs, enter_function, options.on_code.is_some())?;
        perf_map::record(code.range.clone(), || format!("*{name}"));
        options.on_code.inspect(|report| report(&format!("{name}\n{listing}")));
        options.on_optimize.inspect(|report| {
            let [building, generating] = [building, started.elapsed()].map(|time| time.as_micros());
            report(&format!(
                "optimized {name}: {size} bytes of bytecode to {} in {building} + {generating} us",
                code.range.len()
            ));
        });
        Some(code)
    };
    if options.is_synchronous || vm.options.eager_tiers {
        _ = result.set(compile());
    } else {
        // A panic there must not leave the function waiting for ever.
        vm.post_job(move || {
            _ = result.set(std::panic::catch_unwind(std::panic::AssertUnwindSafe(compile)).ok().flatten())
        });
    }
    Some(Plan { pinned, assumptions, code })
}
