//! The tables in `tests/idioms`: what the golfing passes do once they have rustc's types.
//!
//! They read as those in `tests/passes`, but many cases share one program, because each run of -O2
//! costs several compiles. A case is a function's body, and can print any value with `show`.
//! `given:` lines add items, and the first after some cases starts anew. `PASS=NAME` runs one table.

use end_to_end::program::{Outcome, Program, assert_all};
use halfkilo::Level;
use std::fs;
use std::path::Path;

/// More could use up the judge's trials.
const CASES_PER_PROGRAM: usize = 24;

struct Case {
    line: usize,
    before: String,
    after: String,
}

struct Batch {
    pass: String,
    given: String,
    cases: Vec<Case>,
}

fn batches(pass: &str, table: &str) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    let (mut given, mut is_new) = (String::new(), true);
    let lines = table.lines().zip(1..);
    for (text, line) in lines.filter(|(text, _)| !text.is_empty() && !text.starts_with("//")) {
        let (keyword, rest) = text.split_once(": ").unwrap();
        let (before, after) = match (keyword, rest.split_once("==>")) {
            ("becomes", Some(sides)) => sides,
            ("stays", None) => (rest, rest),
            ("given", _) => {
                given = if is_new { given + rest } else { rest.into() };
                is_new = true;
                continue;
            }
            _ => panic!("{pass}.txt:{line}: this line is neither a case nor a setting"),
        };
        if std::mem::take(&mut is_new) || batches.last().unwrap().cases.len() == CASES_PER_PROGRAM {
            batches.push(Batch {
                pass: pass.into(),
                given: given.clone(),
                cases: Vec::new(),
            });
        }
        batches.last_mut().unwrap().cases.push(Case {
            line,
            before: before.into(),
            after: after.into(),
        });
    }
    batches
}

/// Each case runs in a thread, so that one may panic.
fn program(batch: &Batch, body: fn(&Case) -> &str) -> Program {
    let mut source = batch.given.clone();
    let mut calls = String::new();
    for case in &batch.cases {
        source += &format!("fn case_{}() {{ {} }}", case.line, body(case));
        calls += &format!("run(case_{});", case.line);
    }
    Program::new(format!(
        r#"{source} fn case_end() {{}}
        fn show(value: impl std::fmt::Debug) {{ print!("{{value:?}} ") }}
        fn run(case: fn()) {{ println!("{{}}", std::thread::spawn(case).join().is_ok()) }}
        fn main() {{ {calls} }}"#
    ))
}

fn check(batch: Batch) -> Outcome {
    let (before, after) = (
        program(&batch, |case| &case.before),
        program(&batch, |case| &case.after),
    );
    let mut options = before.options(Level::Typed);
    let others = halfkilo::passes().filter(|(pass, _)| *pass != batch.pass);
    options.skip = others.map(|(pass, _)| pass.to_owned()).collect();
    let found = before.minify(&options)?;
    let expected = after.minify(&after.options(Level::Whitespace))?;
    let [found_cases, expected_cases] =
        [&found, &expected].map(|it| it.source.split("fn case_").skip(1));
    let pairs = found_cases.zip(expected_cases).take(batch.cases.len());
    let wrong = pairs.filter(|(found, expected)| found != expected);
    let wrong: String = wrong
        .map(|(found, expected)| format!("\n  expected {expected}\n  found    {found}"))
        .collect();
    if !wrong.is_empty() {
        return Err(wrong);
    }
    found.prints(&before.run()?)
}

#[test]
fn each_case_becomes_or_stays_and_prints_the_same() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("idioms");
    let wanted = std::env::var("PASS").ok();
    let mut all = Vec::new();
    for file in fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(|file| file.path())
    {
        let pass = file.file_stem().unwrap().to_str().unwrap();
        if wanted.as_ref().is_none_or(|wanted| wanted == pass) {
            all.extend(batches(pass, &fs::read_to_string(&file).unwrap()));
        }
    }
    let named = |batch: Batch| (format!("{}.txt:{}", batch.pass, batch.cases[0].line), batch);
    assert_all(all.into_iter().map(named), check);
}
