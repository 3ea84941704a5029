//! Generated programs print the same when they are minified.
//!
//! `HALFKILO=BINARY` tries that minifier instead, such as an earlier release.

use crate::{batch, forms, generator, seeds};
use end_to_end::program::{Outcome, Program, assert_all, first_difference};
use halfkilo::Level;
use std::process::Command;

const PROGRAMS_TO_A_COMPILE: usize = 25;

fn minify(program: &Program, level: Level) -> Outcome<Program> {
    let Some(binary) = std::env::var_os("HALFKILO") else {
        return program.minify(&program.options(level));
    };
    let file = tempfile::Builder::new().suffix(".rs").tempfile().unwrap();
    std::fs::write(&file, &program.source).unwrap();
    let flag = if level == Level::Typed { "-O2" } else { "-O1" };
    let output = Command::new(binary)
        .args([flag, "--edition", program.edition.year()])
        .arg(file.path())
        .output()
        .unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    match output.status.success() && output.stderr.is_empty() {
        true => Ok(Program::new(text(output.stdout)).edition(program.edition)),
        false => Err(text(output.stderr)),
    }
}

fn check(seeds: &[u64], generate: fn(u64) -> Program, level: Level) -> Outcome {
    let programs: Vec<Program> = seeds.iter().map(|&seed| generate(seed)).collect();
    let results: Vec<Outcome<Program>> = programs.iter().map(|one| minify(one, level)).collect();
    let minified: Vec<Program> = results.iter().flatten().cloned().collect();
    let mut printed = batch::run(&minified).into_iter();
    let mut problems = Vec::new();
    for (at, expected) in batch::run(&programs).into_iter().enumerate() {
        let found = results[at].clone().and_then(|_| printed.next().unwrap());
        let problem = match (expected, found) {
            (Ok(expected), Ok(found)) if expected == found => continue,
            (Ok(expected), Ok(found)) => first_difference(&expected, &found),
            (Err(problem), _) => format!("the generator is wrong: {problem}"),
            (_, Err(problem)) => problem,
        };
        let (seed, Program { source, edition }) = (seeds[at], &programs[at]);
        let year = edition.year();
        problems.push(format!(
            "\n=== seed {seed}, edition {year}: {problem}\nfrom\n{source}"
        ));
    }
    match problems.is_empty() {
        true => Ok(()),
        false => Err(problems.concat()),
    }
}

fn assert_the_same(count: u64, generate: fn(u64) -> Program, level: Level) {
    let mut seeds: Vec<u64> = seeds(count).map(|(_, seed)| seed).collect();
    seeds.sort_by_cached_key(|&seed| generate(seed).edition);
    let batches = seeds.chunks(PROGRAMS_TO_A_COMPILE).enumerate();
    assert_all(
        batches.map(|(number, seeds)| (format!("batch {number}"), seeds)),
        |seeds| check(seeds, generate, level),
    );
}

#[test]
fn scopes_at_level_1() {
    assert_the_same(30, generator::program, Level::Syntax);
}

#[test]
fn scopes_at_level_2() {
    assert_the_same(4, generator::program, Level::Typed);
}

#[test]
fn effects_at_level_1() {
    assert_the_same(200, forms::program, Level::Syntax);
}

#[test]
fn effects_at_level_2() {
    assert_the_same(6, forms::program, Level::Typed);
}
