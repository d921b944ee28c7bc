//! Writes the emoji sequences, which ICU4X lacks, as lines of text. Linking the `emojis` tables themselves would
//! make the loader relocate thousands of pointers at every start.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let with_tones = |emoji: &'static emojis::Emoji| emoji.skin_tones().map_or(vec![emoji], Iterator::collect);
    let lines: Vec<&str> = emojis::iter().flat_map(with_tones).map(emojis::Emoji::as_str).collect();
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("emoji.txt"), lines.join("\n"))
}
