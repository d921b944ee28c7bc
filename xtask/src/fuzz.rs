//! Runs generated programs in the interpreter and in optimized code, which must print the same.
//!
//! Each run has a new isolate, so a program may spoil any prototype or protector, and a fault repeats without the
//! programs that came before it.

mod grammar;
mod program;
mod reduce;

use crate::worker::{Ending, Outcome, Worker};
use anyhow::Result;
use grammar::Grammar;
use program::Program;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(10);
/// More are likely to be the same ones again.
const MAX_FAULTS: u32 = 10;

#[derive(clap::Args)]
pub struct Options {
    /// The seed of the first program; each further one has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many programs to run
    #[arg(long, value_name = "N", default_value_t = 1000)]
    count: u32,
    /// How deeply statements and expressions may nest. Larger programs take longer, and use more registers
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=12))]
    depth: u32,
    /// Repeat the calls, and use --hot-calls in place of --eager-tiers. Slower, but with richer feedback
    #[arg(long)]
    hot: bool,
    /// The shell to test [default: a fresh release build]
    #[arg(long)]
    shell: Option<PathBuf>,
    /// Print the programs, and run nothing
    #[arg(long)]
    print: bool,
}

/// Whether no program showed a fault.
pub fn run(options: &Options) -> Result<bool> {
    let grammar = Grammar::parse(include_str!("fuzz/grammar.txt"))?;
    let seeds = (u64::from(options.seed)..).take(options.count as usize);
    let facts = if options.hot { grammar.hot } else { 0 };
    let programs = seeds.map(|seed| (seed, Program::generate(&grammar, seed, facts, options.depth)));
    if options.print {
        programs.for_each(|(seed, program)| println!("// Seed {seed}\n{}", program.text()));
        return Ok(true);
    }
    let shell = crate::find_shell(options.shell.as_deref())?;
    let (mut worker, started) = (Worker::new(&shell, TIME_LIMIT), Instant::now());
    let (mut count, mut faults) = (0, 0);
    for (seed, program) in programs {
        count += 1;
        if let Some(fault) = find_fault(&mut worker, &program, &modes(seed, options.hot))? {
            report(&mut worker, seed, program, fault)?;
            faults += 1;
        }
        if faults == MAX_FAULTS {
            break;
        }
    }
    println!("{count} programs in {:.1} s; {faults} with faults", started.elapsed().as_secs_f64());
    Ok(faults == 0)
}

/// The flags of each run that is compared with the interpreter's.
fn modes(seed: u64, is_hot: bool) -> [String; 3] {
    // The first of the hot runs compiles on the background thread.
    let plain = if is_hot { format!("--hot-calls={}", 2 + seed % 23) } else { "--eager-tiers".to_owned() };
    let stressed = if is_hot { format!("{plain} --sync-optimizer") } else { plain.clone() };
    let (exits, collections) = (10 + seed % 291, 20 + seed % 281);
    [plain, format!("{stressed} --force-deopt={exits}"), format!("{stressed} --gc-stress={collections}")]
}

struct Fault {
    flags: String,
    expected: String,
    actual: Outcome,
}

fn find_fault(worker: &mut Worker, program: &Program, modes: &[String]) -> Result<Option<Fault>> {
    // A command is one line, and to JavaScript a carriage return is as good as a newline.
    let code = program.text().replace('\n', "\r");
    let mut run =
        |flags: &str| worker.run(&flags.split(' ').chain(["-e", &code]).map(str::to_owned).collect::<Vec<_>>());
    let reference = run("--jitless")?;
    if reference.ending != Ending::Finished {
        return Ok(Some(Fault { flags: "--jitless".to_owned(), expected: "an end".to_owned(), actual: reference }));
    }
    for flags in modes {
        let actual = run(flags)?;
        if actual.ending != Ending::Finished || actual.output != reference.output {
            return Ok(Some(Fault { flags: flags.clone(), expected: reference.output, actual }));
        }
    }
    Ok(None)
}

/// Writes the smallest program that we can find with the same kind of fault.
fn report(worker: &mut Worker, seed: u64, mut program: Program, mut fault: Fault) -> Result<()> {
    let mode = [fault.flags.clone()];
    // Each try at a hang would take the whole time limit.
    if fault.actual.ending != Ending::Hung {
        reduce::reduce(&mut program, |smaller| {
            let found = find_fault(worker, smaller, &mode)?;
            let alike = found.filter(|it| it.flags == fault.flags && it.actual.ending == fault.actual.ending);
            Ok(alike.map(|alike| fault = alike).is_some())
        })?;
    }
    let folder = crate::cache_dir()?.join("fuzz");
    let path = folder.join(format!("{seed}.js"));
    fs::create_dir_all(folder)?;
    fs::write(&path, format!("// {fault}\n{}", program.text()))?;
    println!("FAULT with seed {seed}, in {}: {fault}", path.display());
    Ok(())
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Fault { flags, expected, actual } = self;
        if actual.ending != Ending::Finished {
            return write!(f, "{flags}: {}", actual.summary());
        }
        let shared = expected.chars().zip(actual.output.chars()).take_while(|(a, b)| a == b).count();
        let excerpt = |text: &str| text.chars().skip(shared.saturating_sub(30)).take(100).collect::<String>();
        write!(f, "{flags}: expected `{}`, got `{}`", excerpt(expected.trim_end()), excerpt(actual.output.trim_end()))
    }
}
