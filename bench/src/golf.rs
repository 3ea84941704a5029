//! `golf`: the tasks in `inputs/golf` at -O2 and -O3, each result built and run on its cases.

use crate::markdown::{Table, grouped};
use crate::minifier::Level;
use crate::{Request, process, workspace};
use anyhow::Result;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const EDITION: [&str; 2] = ["--edition", "2024"];
const TARGET_AT_O2: usize = 2_450;
const TARGET_AT_O3: usize = 2_100;

pub fn run(request: &Request) -> Result<bool> {
    let mut tasks: Vec<PathBuf> = entries(&workspace::repository().join("bench/inputs/golf"))?;
    tasks.retain(|task| name_of(task).contains(&request.only));
    // -O3 takes minutes, so asking for a level leaves it out.
    let searches: bool = request.levels_or(&[]).is_empty();
    let mut table = Table::new(
        "Golf tasks with `--raw-controls`, in bytes",
        ["Task", "Source", "-O2", "-O3", "Seconds at -O3"],
    );
    let row = |name: &str, [source, proven, searched]: [usize; 3], seconds: f64| {
        let at_o3 = |text: String| if searches { text } else { String::new() };
        [
            name.to_owned(),
            grouped(source),
            grouped(proven),
            at_o3(grouped(searched)),
            at_o3(format!("{seconds:.0}")),
        ]
    };
    let (mut totals, mut all_seconds, mut passed) = ([0; 3], 0.0, true);
    for task in &tasks {
        let mut sizes: [usize; 3] = [workspace::read(&task.join("main.rs"))?.len(), 0, 0];
        let mut seconds: f64 = 0.0;
        for (column, level) in [(1, "-O2"), (2, "-O3")]
            .into_iter()
            .take(1 + usize::from(searches))
        {
            let start = Instant::now();
            let text: String = minify(request, task, level)?;
            seconds = start.elapsed().as_secs_f64();
            sizes[column] = text.len();
            let result: PathBuf = workspace::path(format!("golf/{}{level}.rs", name_of(task)));
            workspace::write(&result, &text)?;
            passed &= passes(&result, &task.join("cases"))?;
        }
        table.row(row(&name_of(task), sizes, seconds));
        totals = std::array::from_fn(|column| totals[column] + sizes[column]);
        all_seconds += seconds;
    }
    table.row(row("Together", totals, all_seconds));
    if request.only.is_empty() {
        let blank = String::new;
        table.row([
            "Target".to_owned(),
            blank(),
            grouped(TARGET_AT_O2),
            grouped(TARGET_AT_O3),
            blank(),
        ]);
    }
    table.print();
    Ok(passed)
}

fn minify(request: &Request, task: &Path, level: &str) -> Result<String> {
    let mut command = Command::new(request.minifier.command(Level::O2).get_program());
    command
        .arg(task.join("main.rs"))
        .args([level, "--raw-controls"])
        .args(EDITION);
    if level == "-O3" {
        command.arg("--cases").arg(task.join("cases"));
    }
    process::output(&mut command)
}

/// Judges with nothing of the minifier's own.
fn passes(source: &Path, cases: &Path) -> Result<bool> {
    let program: PathBuf = source.with_extension(std::env::consts::EXE_EXTENSION);
    process::output(
        Command::new("rustc")
            .arg(source)
            .args(EDITION)
            .arg("-o")
            .arg(&program),
    )?;
    let mut passed: bool = true;
    for expected in entries(cases)? {
        if expected
            .extension()
            .is_none_or(|extension| extension != "out")
        {
            continue;
        }
        let mut command = Command::new(&program);
        command.args(
            workspace::read(&expected.with_extension("args"))
                .unwrap_or_default()
                .lines(),
        );
        if let Ok(input) = File::open(expected.with_extension("in")) {
            command.stdin(input);
        }
        if process::output(&mut command).ok() != Some(workspace::read(&expected)?) {
            eprintln!("FAILED: {} on {}", source.display(), expected.display());
            passed = false;
        }
    }
    Ok(passed)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<PathBuf> = paths.collect::<Result<_>>()?;
    paths.sort();
    Ok(paths)
}

fn name_of(task: &Path) -> String {
    task.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
