//! Runs many programs with one compile, each as a module of one file.

use end_to_end::program::{Outcome, Program};
use std::collections::BTreeMap;

/// Printed after each program.
const SEPARATOR: &str = "\u{1e}\n";

/// What each program prints, with a last line `panicked` if it does.
pub fn run(programs: &[Program]) -> Vec<Outcome<String>> {
    let mut by_edition = BTreeMap::new();
    for (index, program) in programs.iter().enumerate() {
        let group: &mut Vec<_> = by_edition.entry(program.edition).or_default();
        group.push((index, program));
    }
    let mut outcomes = vec![Ok(String::new()); programs.len()];
    for group in by_edition.into_values() {
        let (indices, programs): (Vec<usize>, Vec<&Program>) = group.into_iter().unzip();
        for (index, outcome) in indices.into_iter().zip(run_together(&programs)) {
            outcomes[index] = outcome;
        }
    }
    outcomes
}

/// A batch that fails is split, until the programs at fault stand alone.
fn run_together(programs: &[&Program]) -> Vec<Outcome<String>> {
    let (whole, first_lines) = joined(programs);
    let problem = match whole.run() {
        Ok(printed) => {
            let parts = printed.split_terminator(SEPARATOR);
            let outcomes: Vec<_> = parts.map(|part| Ok(part.to_owned())).collect();
            assert_eq!(outcomes.len(), programs.len(), "a program called `exit`");
            return outcomes;
        }
        Err(problem) if programs.len() == 1 => return vec![Err(problem)],
        Err(problem) => problem,
    };
    // An error of rustc's points at its program. A crash does not, so then the batch is halved.
    let blamed = first_error_line(&problem)
        .and_then(|line| first_lines.iter().rposition(|&first| first <= line));
    let Some(blamed) = blamed else {
        let (first, second) = programs.split_at(programs.len() / 2);
        return [run_together(first), run_together(second)].concat();
    };
    let mut others = programs.to_vec();
    let alone = run_together(&[others.remove(blamed)]);
    let mut outcomes = run_together(&others);
    outcomes.splice(blamed..blamed, alone);
    outcomes
}

fn first_error_line(problem: &str) -> Option<usize> {
    let (_, place) = problem.split_once("\ncase.rs:")?;
    place.split(':').next()?.parse().ok()
}

/// The file that holds all of `programs`, and the line on which each starts.
fn joined(programs: &[&Program]) -> (Program, Vec<usize>) {
    let (mut modules, mut calls) = ("#![allow(warnings)]\n".to_owned(), String::new());
    let mut first_lines = Vec::new();
    for (number, program) in programs.iter().enumerate() {
        let name = format!("program_{number}");
        let source = program
            .source
            .replace("crate::", &format!("crate::{name}::"));
        first_lines.push(modules.lines().count() + 1);
        modules += &format!("mod {name} {{ {source}\npub fn start_program() {{ main(); }} }}\n");
        calls += &format!(
            "if std::panic::catch_unwind({name}::start_program).is_err() {{ println!(\"panicked\"); }}\n\
             print!({SEPARATOR:?});\n"
        );
    }
    let hush = "std::panic::set_hook(Box::new(|_| {}));";
    let source = format!("{modules}fn main() {{\n{hush}\n{calls}}}\n");
    let whole = Program::new(source).edition(programs[0].edition);
    (whole, first_lines)
}
