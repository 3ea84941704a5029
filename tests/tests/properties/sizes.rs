//! No pass makes a program longer, and no size changes unnoticed.

use crate::samples;
use end_to_end::program::{Outcome, Program, assert_all};
use end_to_end::{games, hazards};
use halfkilo::{Edition, Level, Options};
use std::fs;
use std::path::{Path, PathBuf};

const UPDATE: &str = "UPDATE=1 cargo test -p end-to-end --test properties snapshot";

/// The result's own size. The minifier hands back an input that is shorter than its result, so the
/// input gets a long comment.
fn size(program: &Program, options: &Options) -> Outcome<usize> {
    let padding = "x".repeat(program.source.len() + 100);
    let padded = Program::new(format!("{}\n/*{padding}*/", program.source));
    Ok(padded.minify(options)?.source.len())
}

fn skipping<'p>(program: &Program, passes: impl Iterator<Item = &'p str>) -> Options {
    let mut options = program.options(Level::Syntax);
    options.skip = passes.map(String::from).collect();
    options
}

/// The passes that change this program.
fn active_passes(program: &Program) -> Vec<&'static str> {
    let mut options = program.options(Level::Syntax);
    options.details = true;
    let report = halfkilo::minify(&program.source, &options).unwrap().report;
    let is_active = |pass: &&str| report.passes.iter().any(|saving| saving.pass == *pass);
    halfkilo::passes()
        .map(|(pass, _)| pass)
        .filter(is_active)
        .collect()
}

#[test]
fn each_level_and_a_second_run_never_grow() {
    assert_all(samples(), |program| {
        let [first, second] =
            [Level::Whitespace, Level::Syntax].map(|level| program.options(level));
        let once = program.minify(&second)?;
        let sizes = [
            program.source.len(),
            size(&program, &first)?,
            size(&program, &second)?,
            size(&once, &second)?,
        ];
        match sizes.is_sorted_by(|before, after| after <= before) {
            true => Ok(()),
            false => Err(format!("the source, -O0, -O1 and -O1 again take {sizes:?}")),
        }
    });
}

/// A pass goes by estimates of the final names, so it may be out by a hundredth.
#[test]
fn leaving_out_a_pass_gives_nothing_shorter() {
    assert_all(samples(), |program| {
        let with_all = size(&program, &program.options(Level::Syntax))?;
        let mut costs = Vec::new();
        for pass in active_passes(&program) {
            let without = size(&program, &skipping(&program, [pass].into_iter()))?;
            if without + with_all / 100 < with_all {
                costs.push(format!(
                    "{pass} costs {} of {with_all} bytes",
                    with_all - without
                ));
            }
        }
        costs.is_empty().then_some(()).ok_or(costs.join(", "))
    });
}

fn sources_in(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
    {
        if path.is_dir() {
            sources_in(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
}

/// The games, the benchmark's own inputs and the hazards, each with its path.
fn snapshot_inputs() -> Vec<(String, Program)> {
    let root = games::root();
    let mut files = Vec::new();
    sources_in(&root.join("bench/inputs"), &mut files);
    let games = ["bare", "classic", "elvis", "half-kilo"];
    files.extend(games.map(|game| root.join(format!("golf/{game}/explained.rs"))));
    files.sort();
    let load = |file: PathBuf| {
        let name = file.strip_prefix(root).unwrap().display().to_string();
        let program = Program::new(fs::read_to_string(&file).unwrap());
        (name, program.edition(Edition::E2024))
    };
    let hazards = hazards::all().into_iter();
    let hazards =
        hazards.map(|(name, hazard)| (format!("tests/hazards/{name}.rs"), hazard.program));
    files.into_iter().map(load).chain(hazards).collect()
}

/// -O2 is left out, since its sizes depend on the compiler's version.
#[test]
fn the_snapshot_of_sizes_holds() {
    let mut fresh = format!("    -O0    -O1  bytes; {UPDATE}\n");
    for (name, program) in snapshot_inputs() {
        for level in [Level::Whitespace, Level::Syntax] {
            fresh += &format!("{:>7}", size(&program, &program.options(level)).unwrap());
        }
        fresh += &format!("  {name}\n");
    }
    let file = games::root().join("tests/sizes.txt");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&file, &fresh).unwrap();
    }
    let stored = fs::read_to_string(&file).unwrap();
    let only_in = |text: &str, other: &str, sign: char| -> String {
        let lines = text
            .lines()
            .filter(|line| !other.lines().any(|old| old == *line));
        lines.map(|line| format!("{sign}{line}\n")).collect()
    };
    let (old, new) = (only_in(&stored, &fresh, '-'), only_in(&fresh, &stored, '+'));
    assert!(
        stored == fresh,
        "sizes changed:\n{old}{new}If that is meant, run\n{UPDATE}"
    );
}
