//! The command line.

use crate::host;
use clap::{ArgGroup, Parser, ValueEnum};
use hemi::{CreateParams, MicrotasksPolicy, OptimizerOptions, Tier};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

/// Runs JavaScript files in order, in one global scope.
#[derive(Parser)]
#[command(name = "hemi-shell", version, group(ArgGroup::new("input").args(["files", "eval", "batch"]).required(true).multiple(true)))]
pub struct Options {
    /// Scripts and modules. Promise jobs and timers run after each
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run CODE, after any files
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Vec<String>,
    /// Run the last input as a module, as a FILE that ends in .mjs always is
    #[arg(long)]
    module: bool,
    /// Check the syntax, and run nothing
    #[arg(long)]
    pub check: bool,

    /// End the run after MS milliseconds, with status 124
    #[arg(long, value_name = "MS", help_heading = "Limits")]
    pub timeout: Option<u64>,
    /// End the run when it needs more than MB megabytes for its heap, buffers and code, with status 125
    #[arg(long, value_name = "MB", help_heading = "Limits")]
    max_heap_size: Option<NonZeroU32>,

    /// Install $262, and ignore unhandled rejections
    #[arg(long, help_heading = "Testing")]
    pub test262: bool,
    /// Put a "use strict" directive before the last input
    #[arg(long, help_heading = "Testing")]
    strict: bool,
    /// Run each line of standard input, a list of arguments separated by tabs, in a new isolate
    #[arg(long, exclusive = true, help_heading = "Testing")]
    pub batch: bool,

    /// The highest tier that functions may reach
    #[arg(long, value_name = "TIER", default_value = "optimizer", help_heading = "Engine")]
    max_tier: MaxTier,
    /// Use no executable memory at all
    #[arg(long, help_heading = "Engine")]
    jitless: bool,
    /// Set every tiering threshold to its minimum
    #[arg(long, help_heading = "Engine")]
    eager_tiers: bool,
    /// Optimize on the main thread, so that a run is repeatable
    #[arg(long, help_heading = "Engine")]
    sync_optimizer: bool,
    /// Optimize a small function after N calls of its baseline code
    #[arg(long, value_name = "N", help_heading = "Engine")]
    hot_calls: Option<NonZeroU16>,
    /// Leave optimized code at every Nth instruction
    #[arg(long, value_name = "N", help_heading = "Engine")]
    force_deopt: Option<NonZeroU32>,
    /// Collect at every Nth allocation, and poison what was freed
    #[arg(long, value_name = "N", help_heading = "Engine")]
    gc_stress: Option<NonZeroU32>,

    /// Print each function's bytecode before it first runs
    #[arg(long, help_heading = "Diagnostics")]
    print_bytecode: bool,
    /// Print each optimized function's graph
    #[arg(long, help_heading = "Diagnostics")]
    print_ir: bool,
    /// Print each optimized function's machine code
    #[arg(long, help_heading = "Diagnostics")]
    print_code: bool,
    /// Print a line for each function that is optimized
    #[arg(long, help_heading = "Diagnostics")]
    trace_opt: bool,
    /// Print where and why optimized code is left or discarded
    #[arg(long, help_heading = "Diagnostics")]
    trace_deopt: bool,
    /// Print how long each script took to compile
    #[arg(long, help_heading = "Diagnostics")]
    pub time_compile: bool,
    /// Name machine code for `perf`, in /tmp/perf-PID.map
    #[arg(long, help_heading = "Diagnostics")]
    pub perf_map: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MaxTier {
    Interpreter,
    Baseline,
    Optimizer,
}

pub struct Input {
    pub name: String,
    pub text: String,
    pub is_module: bool,
}

impl Options {
    /// All are read first, so that a missing file is found before any runs.
    pub fn inputs(&self) -> Result<Vec<Input>, String> {
        let input = |name: String, text| Input { is_module: name.ends_with(".mjs"), name, text };
        let files = self.files.iter().map(|path| Ok(input(path.display().to_string(), host::read_text(path)?)));
        let code = self.eval.iter().map(|code| Ok(input("[eval]".to_owned(), code.clone())));
        let mut inputs = files.chain(code).collect::<Result<Vec<_>, String>>()?;
        if let Some(last) = inputs.last_mut() {
            last.is_module |= self.module;
            if self.strict {
                last.text.insert_str(0, "'use strict';");
            }
        }
        Ok(inputs)
    }

    pub fn create_params(&self) -> CreateParams {
        let defaults = CreateParams::default();
        let printer = |is_on: bool| is_on.then_some::<fn(&str)>(|text| _ = host::print_line(text));
        CreateParams {
            max_tier: match self.max_tier {
                MaxTier::Interpreter => Tier::Interpreter,
                MaxTier::Baseline => Tier::Baseline,
                MaxTier::Optimizer => Tier::Optimizer,
            },
            heap_limit: self.max_heap_size.map_or(defaults.heap_limit, |megabytes| (megabytes.get() as usize) << 20),
            microtasks_policy: MicrotasksPolicy::Explicit,
            jitless: self.jitless,
            eager_tiers: self.eager_tiers,
            gc_stress: self.gc_stress,
            on_bytecode: printer(self.print_bytecode),
            optimizer: OptimizerOptions {
                is_synchronous: self.sync_optimizer || self.print_ir || self.print_code,
                hot_calls: self.hot_calls,
                forced_exits: self.force_deopt,
                on_optimize: printer(self.trace_opt),
                on_deoptimize: printer(self.trace_deopt),
                on_graph: printer(self.print_ir),
                on_code: printer(self.print_code),
            },
            ..defaults
        }
    }
}
