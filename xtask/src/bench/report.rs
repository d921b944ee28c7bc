//! Prints a suite's table, a row at a time: each engine's figures, then Hemi's as a multiple of each peer's.

use super::Suite;
use super::engines::Engine;

const NAME_WIDTH: usize = 30;
const COLUMN_WIDTH: usize = 18;

#[derive(Clone, Copy)]
pub struct Sample {
    /// A time, a ratio of times, or Octane's score.
    pub figure: f64,
    pub peak_bytes: f64,
}

impl Sample {
    pub fn median(samples: &[Sample]) -> Sample {
        let median = |field: fn(&Sample) -> f64| {
            let mut values: Vec<f64> = samples.iter().map(field).collect();
            values.sort_by(f64::total_cmp);
            f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
        };
        Sample { figure: median(|sample| sample.figure), peak_bytes: median(|sample| sample.peak_bytes) }
    }
}

/// Hemi's speed and peak memory as multiples of a peer's.
type Ratios = [f64; 2];

pub struct Table {
    suite: Suite,
    engine_count: usize,
    /// For each peer, the ratios of the cases that both it and Hemi got right.
    ratios: Vec<Vec<Ratios>>,
    row_count: usize,
}

impl Table {
    /// Hemi is the first of `engines`, and the peers are the last.
    pub fn start(suite: Suite, engines: &[Engine]) -> Table {
        let peers: Vec<_> = engines.iter().filter(|engine| engine.peer.is_some()).collect();
        let unit = match suite {
            Suite::Check => "results",
            Suite::Octane => "score and peak MB",
            Suite::Builtins | Suite::Optimize => "microseconds and peak MB",
            Suite::Scaling => "ratio and peak MB",
            _ => "ms and peak MB",
        };
        let legend = if peers.is_empty() { "" } else { "; then Hemi's speed and peak memory over each peer's" };
        println!("\n{suite:?}: {unit}{legend}");
        let names = engines.iter().map(|engine| engine.name.to_owned());
        print_row("", names.chain(peers.iter().map(|peer| format!("vs {}", peer.name))));
        Table { suite, engine_count: engines.len(), ratios: vec![Vec::new(); peers.len()], row_count: 0 }
    }

    /// `None` stands for a wrong result.
    pub fn add_row(&mut self, name: &str, samples: Vec<Option<Sample>>) {
        let mut cells: Vec<String> = samples.iter().map(|sample| self.describe(*sample)).collect();
        let peers = &samples[self.engine_count - self.ratios.len()..];
        for (peer, all) in peers.iter().zip(&mut self.ratios) {
            let ratios = samples[0].zip(*peer).map(|(hemi, peer)| {
                let speed =
                    if self.suite == Suite::Octane { hemi.figure / peer.figure } else { peer.figure / hemi.figure };
                [speed, hemi.peak_bytes / peer.peak_bytes]
            });
            all.extend(ratios);
            cells.push(describe_ratios(ratios));
        }
        self.row_count += 1;
        print_row(name, cells.into_iter());
    }

    pub fn finish(self) {
        if self.ratios.is_empty() {
            return;
        }
        let means = self.ratios.iter().map(|all| describe_ratios(geometric_mean(all)));
        print_row("geometric mean", std::iter::repeat_n(String::new(), self.engine_count).chain(means));
        if self.ratios.iter().any(|all| all.len() < self.row_count) {
            println!("The means leave out the cases with a wrong result.");
        }
    }

    fn describe(&self, sample: Option<Sample>) -> String {
        match sample {
            None => "WRONG".to_owned(),
            Some(_) if self.suite == Suite::Check => "ok".to_owned(),
            Some(Sample { figure, peak_bytes }) => {
                let decimals = if figure < 10.0 { 2 } else { 0 };
                format!("{figure:.decimals$} {:6.0}", peak_bytes / f64::from(1 << 20))
            }
        }
    }
}

fn geometric_mean(all: &[Ratios]) -> Option<Ratios> {
    let mean = |index: usize| (all.iter().map(|ratios| ratios[index].ln()).sum::<f64>() / all.len() as f64).exp();
    (!all.is_empty()).then(|| [mean(0), mean(1)])
}

fn describe_ratios(ratios: Option<Ratios>) -> String {
    ratios.map_or_else(|| "-".to_owned(), |[speed, memory]| format!("{speed:.3} {memory:6.2}"))
}

fn print_row(name: &str, cells: impl Iterator<Item = String>) {
    println!("{name:NAME_WIDTH$}{}", cells.map(|cell| format!("{cell:>COLUMN_WIDTH$}")).collect::<String>());
}
