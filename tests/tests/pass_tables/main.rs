//! The tables in `tests/passes`: what each pass changes, and what it leaves alone.
//! `PASS=NAME` runs one table.

#[path = "../batch/mod.rs"]
mod batch;
mod table;

use end_to_end::program::{Outcome, Program, assert_all, first_difference};
use halfkilo::Level;
use std::fs;
use std::path::Path;
use table::Case;

fn tables() -> Vec<(String, Vec<Case>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("passes");
    let files = fs::read_dir(folder).unwrap().flatten();
    let tables = files.filter_map(|file| {
        let name = file.file_name().into_string().unwrap();
        let pass = name.strip_suffix(".txt")?;
        let cases = table::parse(pass, &fs::read_to_string(file.path()).unwrap());
        Some((pass.to_owned(), cases))
    });
    tables.collect()
}

/// Minifies with `names` and the case's other passes, and with its own pass if `is_on`.
fn minify(case: &Case, program: &Program, is_on: bool) -> Outcome<Program> {
    let is_other = |pass: &str| case.setting.other_passes.iter().any(|other| other == pass);
    let runs = |pass: &str| match pass == case.pass {
        true => is_on,
        false => pass == "names" || is_other(pass),
    };
    let level = halfkilo::passes()
        .filter(|&(pass, _)| pass == case.pass || is_other(pass))
        .map(|(_, level)| level)
        .max();
    let mut options = program.options(level.ok_or("there is no such pass")?);
    options.rust_version = case.setting.rust_version;
    let skipped = halfkilo::passes().filter(|(pass, _)| !runs(pass));
    options.skip = skipped.map(|(pass, _)| pass.to_owned()).collect();
    program.minify(&options)
}

/// The case's result, if it reads as the table says.
fn result(case: &Case) -> Outcome<Program> {
    let found = minify(case, &case.before, true)?;
    let unchanged = minify(case, &case.before, false)?;
    let expected = match &case.after {
        Some(_) if found.source == unchanged.source => {
            return Err(format!("it stays\n  {}", found.source));
        }
        // These two are about the names themselves.
        Some(after) if matches!(case.pass.as_str(), "names" | "shorthand") => {
            after.minify(&after.options(Level::Whitespace))?
        }
        Some(after) => minify(case, after, false)?,
        None => unchanged,
    };
    if found.source != expected.source {
        return Err(format!(
            "\n  expected {}\n  found    {}",
            expected.source, found.source
        ));
    }
    Ok(found)
}

fn check(cases: &[Case]) -> Outcome {
    let mut problems = Vec::new();
    let (mut places, mut programs) = (Vec::new(), Vec::new());
    for case in cases {
        match result(case) {
            Ok(result) => {
                places.push(&case.place);
                programs.extend([case.before.clone(), result]);
            }
            Err(problem) => problems.push(format!("{}: {problem}", case.place)),
        }
    }
    for (place, pair) in places.iter().zip(batch::run(&programs).chunks(2)) {
        let problem = match (&pair[0], &pair[1]) {
            (Ok(before), Ok(after)) if before == after => continue,
            (Ok(before), Ok(after)) => first_difference(before, after),
            (Err(problem), _) => format!("the case itself is wrong: {problem}"),
            (_, Err(problem)) => format!("the result is wrong: {problem}"),
        };
        problems.push(format!("{place}: {problem}"));
    }
    match problems.is_empty() {
        true => Ok(()),
        false => Err(format!("\n{}", problems.join("\n"))),
    }
}

#[test]
fn each_case_becomes_or_stays_and_prints_the_same() {
    let mut tables = tables();
    if let Ok(wanted) = std::env::var("PASS") {
        tables.retain(|(pass, _)| *pass == wanted);
    }
    assert_all(tables, |cases| check(&cases));
}

#[test]
fn each_pass_of_level_1_has_cases_of_both_kinds() {
    let tables = tables();
    let passes = halfkilo::passes().filter(|&(_, level)| level == Level::Syntax);
    assert_all(passes.map(|(pass, _)| (pass.to_owned(), pass)), |pass| {
        let table = tables.iter().find(|(name, _)| name == pass);
        let (_, cases) = table.ok_or("it has no table")?;
        let changed = cases.iter().filter(|case| case.after.is_some()).count();
        match (1..cases.len()).contains(&changed) {
            true => Ok(()),
            false => Err("it needs a `becomes` and a `stays`".to_owned()),
        }
    });
}
