//! The list of games, and their executables.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

/// A line of `golf/games.txt`.
pub struct Game {
    pub name: String,
    pub budget: u64,
    /// Otherwise the budget is on the executable.
    pub budget_is_on_source: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Explained,
    Golfed,
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Form::Explained => "explained",
            Form::Golfed => "golfed",
        }
    }
}

/// The top of the repository.
pub fn root() -> &'static Path {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    tests.parent().expect("the package is in the workspace")
}

pub fn all() -> Vec<Game> {
    let list = fs::read_to_string(root().join("golf/games.txt")).expect("golf/games.txt");
    list.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| {
            let columns: Vec<&str> = line.split_whitespace().collect();
            Game {
                name: columns[0].to_owned(),
                budget: columns[1].parse().expect("a budget is a number"),
                budget_is_on_source: columns[2] == "source",
            }
        })
        .collect()
}

pub fn source(game: &str, form: Form) -> PathBuf {
    root().join(format!("golf/{game}/{}.rs", form.name()))
}

/// A command for one of the files in `scripts/`.
pub fn script(name: &str) -> Command {
    Command::new(root().join("scripts").join(name))
}

/// Builds a game's file alone in a new package, once for each process, and returns the executable.
pub fn build(game: &str, form: Form) -> PathBuf {
    static BUILT: Mutex<BTreeMap<(String, Form), PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let executable = built.entry((game.to_owned(), form)).or_insert_with(|| {
        let output = script("build").args([game, form.name()]).output();
        let output = output.expect("scripts/build starts");
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}");
        PathBuf::from(String::from_utf8_lossy(&output.stdout).trim_end())
    });
    executable.clone()
}
