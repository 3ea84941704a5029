//! `examples`: every example behaves the same when minified.

use crate::behaviour::Behaviour;
use crate::examples::{BOOKS, Example};
use crate::markdown::Table;
use crate::minifier::{Level, Minifier};
use crate::{Request, process};
use anyhow::{Result, bail};

const LINES_QUOTED: usize = 3;

#[derive(PartialEq)]
enum Verdict {
    Same,
    /// The original's output varies, so only the exit status was compared.
    Varies,
    Different,
}

pub fn run(request: &Request) -> Result<bool> {
    let mut table = Table::new(
        "Behaviour of the examples",
        [
            "Corpus",
            "Level",
            "Examples",
            "Same",
            "Output varies by itself",
            "Different",
        ],
    );
    let mut passed = true;
    for book in BOOKS {
        let examples = book.examples(&request.only)?;
        for &level in request.levels_or(&Level::ALL) {
            eprintln!("running {} at {}", book.title, level.flag());
            let verdicts = process::in_parallel(&examples, |example| {
                compare(&request.minifier, example, level).unwrap_or_else(|error| {
                    eprintln!("FAILED {} at {}: {error:#}\n", example.name, level.flag());
                    Verdict::Different
                })
            });
            let count = |wanted: Verdict| verdicts.iter().filter(|&found| *found == wanted).count();
            passed &= count(Verdict::Different) == 0;
            table.row([
                book.title.to_owned(),
                level.flag().to_owned(),
                examples.len().to_string(),
                count(Verdict::Same).to_string(),
                count(Verdict::Varies).to_string(),
                count(Verdict::Different).to_string(),
            ]);
        }
    }
    table.print();
    Ok(passed)
}

fn compare(minifier: &Minifier, example: &Example, level: Level) -> Result<Verdict> {
    let Example {
        source, edition, ..
    } = example;
    let minified = minifier.minify_example(example, level)?;
    let before = Behaviour::of_original(source, edition)?;
    let after = Behaviour::of_minified(&minified, edition)?;
    let problem = if minified.len() > source.len() {
        "it grew".to_owned()
    } else if before.account == after.account {
        return Ok(Verdict::Same);
    } else if !after.compiles() {
        let errors = after.account.lines().filter(|line| line.contains("error"));
        let errors: Vec<&str> = errors.take(LINES_QUOTED).collect();
        format!("it does not compile\n  {}", errors.join("\n  "))
    } else if before.exit_status() == after.exit_status()
        && (before.varies() || Behaviour::ever_varies(source, edition)?)
    {
        return Ok(Verdict::Varies);
    } else {
        let mut lines = before.account.lines().zip(after.account.lines());
        let (old, new) = lines.find(|(old, new)| old != new).unwrap_or_default();
        format!("{old:?} became {new:?}")
    };
    bail!(
        "{problem}\n  source:    {}\n  minified:  {}\n  behaviour: diff {} {}",
        example.file().display(),
        example.minified_file(level).display(),
        before.file.display(),
        after.file.display(),
    )
}
