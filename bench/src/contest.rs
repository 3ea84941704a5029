//! `contest`: a solution with a library as a path dependency becomes one file for a judge.

use crate::downloads::Published;
use crate::markdown::{Table, grouped, percent};
use crate::minifier::Level;
use crate::peers::Peers;
use crate::{Request, one_file, process, workspace};
use anyhow::Result;
use std::fs::File;
use std::path::Path;
use std::process::Command;

const LIBRARY: Published = Published::new("ac-library-rs", "0.2.0");
const SOLUTION: &str = include_str!("../inputs/solution.rs");
const EDITION: &str = "2021";
const TOWNS: u64 = 300;
const QUERIES: u64 = 2_000;

pub fn run(request: &Request) -> Result<bool> {
    let folder = workspace::path("contest");
    let (library, package) = (folder.join("library"), folder.join("solution"));
    LIBRARY.copy_to(&library)?;
    let dependency = format!("{} = {{ path = \"../library\" }}", LIBRARY.name);
    workspace::write_manifest(&package, "solution", EDITION, &dependency)?;
    workspace::write(&package.join("src/main.rs"), SOLUTION)?;
    let question = folder.join("question.txt");
    workspace::write(&question, &queries())?;
    let expected = process::output(
        process::cargo(&package)
            .arg("run")
            .stdin(File::open(&question)?),
    )?;

    let pasted =
        SOLUTION.to_owned() + &one_file::as_module("ac_library", &one_file::library(&library)?);
    let pasted_file = folder.join("pasted.rs");
    workspace::write(&pasted_file, &pasted)?;
    let peer_size = Peers::install()?.better_size(&pasted_file)?;

    let mut table = Table::new(
        &format!(
            "A solution with {} {}, in bytes",
            LIBRARY.name, LIBRARY.version
        ),
        [
            "Level",
            "Source",
            "Better peer",
            "halfkilo",
            "Of the peer",
            "Answers",
        ],
    );
    let mut passed = true;
    for &level in request.levels_or(&[Level::O1, Level::O2]) {
        let minified = request.minifier.minify(&package, level, &[])?;
        let submission = level.folder().join("submission.rs");
        workspace::write(&submission, &minified)?;
        let is_same = judge(&submission, &question)? == expected;
        if !is_same {
            eprintln!(
                "FAILED: {} answers {} differently",
                submission.display(),
                question.display()
            );
        }
        passed &= is_same;
        table.row([
            level.flag().to_owned(),
            grouped(pasted.len()),
            grouped(peer_size),
            grouped(minified.len()),
            percent(minified.len(), peer_size),
            if is_same { "the same" } else { "different" }.to_owned(),
        ]);
    }
    table.print();
    Ok(passed)
}

fn judge(submission: &Path, question: &Path) -> Result<String> {
    let program = submission.with_extension(std::env::consts::EXE_EXTENSION);
    let flags = ["--edition", EDITION, "--error-format=short", "-o"];
    process::output(
        Command::new("rustc")
            .arg(submission)
            .args(flags)
            .arg(&program),
    )?;
    process::output(Command::new(program).stdin(File::open(question)?))
}

/// Every kind of query, with numbers from a fixed pseudo-random sequence.
fn queries() -> String {
    let mut state: u64 = 1;
    let mut below = |limit: u64| {
        state = state * 48_271 % 0x7fff_ffff;
        state % limit
    };
    let lines: String = (0..QUERIES)
        .map(|_| {
            format!(
                "{} {} {} {}\n",
                below(5),
                below(TOWNS),
                below(TOWNS),
                below(1_000)
            )
        })
        .collect();
    format!("{TOWNS} {QUERIES}\n{lines}")
}
