//! Times the parser: `cargo run --release -p hemi-syntax --example parse FILE...`

use hemi_base::Guard;
use hemi_syntax::{Arena, Goal, LazyFunction, ParseError, Source, parse};
use std::sync::Arc;
use std::time::Instant;

const RUNS: usize = 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let guard = Guard::for_current_thread();
    for path in std::env::args().skip(1) {
        let source = Arc::new(Source::new(&path, std::fs::read_to_string(&path)?));
        let failure = |error| format!("{path}: {error:?}");
        let (first, functions) = best_time(|| first_parse(&source, &guard)).map_err(failure)?;
        let (rest, count) = best_time(|| parse_all(functions.clone(), &guard)).map_err(failure)?;
        let speed = source.bytes().len() as f64 / first / 1e3;
        println!("{path}: {first:.1} ms ({speed:.0} MB/s), then {rest:.1} ms for all {count} lazy functions");
    }
    Ok(())
}

/// In milliseconds.
fn best_time<T>(mut run: impl FnMut() -> Result<T, ParseError>) -> Result<(f64, T), ParseError> {
    let mut best = f64::INFINITY;
    for _ in 1..RUNS {
        let start = Instant::now();
        run()?;
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok((best, run()?))
}

fn first_parse(source: &Arc<Source>, guard: &Guard) -> Result<Vec<LazyFunction>, ParseError> {
    Ok(parse(&Arena::new(), source, Goal::Script, guard)?.scopes.lazy_functions().collect())
}

fn parse_all(mut functions: Vec<LazyFunction>, guard: &Guard) -> Result<usize, ParseError> {
    let (mut arena, mut count) = (Arena::new(), 0);
    while let Some(function) = functions.pop() {
        functions.extend(function.parse(&arena, guard)?.scopes.lazy_functions());
        arena.reset();
        count += 1;
    }
    Ok(count)
}
