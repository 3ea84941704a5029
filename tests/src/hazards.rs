//! The programs in `tests/hazards`, each with a trap for a minifier.
//!
//! To add one, write `NAME.rs` (or `NAME.e2018.rs` for an edition other than 2021) and put what
//! it prints in `NAME.out` (or `NAME.e2018.out`). `HAZARD=TEXT` runs only those whose name holds
//! the text.

use crate::program::Program;
use halfkilo::Edition;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Hazard {
    pub program: Program,
    pub expected: String,
}

/// Every hazard with its name, in order of name.
pub fn all() -> Vec<(String, Hazard)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("hazards");
    let entries = fs::read_dir(folder).expect("the hazards folder");
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let wanted = std::env::var("HAZARD").unwrap_or_default();
    let hazards = files.iter().filter_map(|file| {
        let name = file.file_name()?.to_str()?.strip_suffix(".rs")?;
        name.contains(&wanted)
            .then(|| (name.to_owned(), load(name, file)))
    });
    hazards.collect()
}

fn load(name: &str, file: &Path) -> Hazard {
    let read = |file: &Path| {
        fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    };
    let year = name.split_once(".e").map_or("2021", |(_, year)| year);
    let edition = Edition::from_year(year).unwrap_or_else(|| panic!("{name}: no such edition"));
    Hazard {
        program: Program::new(read(file)).edition(edition),
        expected: read(&file.with_extension("out")),
    }
}
