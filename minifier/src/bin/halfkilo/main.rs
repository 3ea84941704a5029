//! The `halfkilo` command.

mod arguments;
mod explain;
mod failure;
mod input;
mod json;
mod output;
mod progress;
mod snippet;
mod stats;
mod table;
mod terminal;

use arguments::Arguments;
use failure::Failure;
use halfkilo::{Minified, Report};
use input::Input;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let (minified, outcome) = match minify(&arguments) {
        Ok(minified) => {
            show_reports(&minified.report, &arguments);
            let outcome = deliver(&minified, &arguments);
            (Some(minified), outcome)
        }
        Err(failure) => (None, Err(failure)),
    };
    let outcome = if arguments.json {
        let document = json::render(minified.as_ref(), outcome.as_ref().err(), &arguments);
        outcome.and(output::print(&document))
    } else {
        outcome
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::tell(&failure.render());
            ExitCode::FAILURE
        }
    }
}

fn minify(arguments: &Arguments) -> Result<Minified, Failure> {
    let input = Input::open(arguments.path.as_deref())?;
    let options = arguments.options();
    let result = input.minify(&options);
    progress::clear();
    result.map_err(|error| Failure::refused(error, &input, &options))
}

fn show_reports(report: &Report, arguments: &Arguments) {
    for warning in &report.warnings {
        terminal::warn(warning);
    }
    if !report.needed_crates.is_empty() {
        let crates = report.needed_crates.join(", ");
        terminal::note(&format!("the output needs these crates: {crates}"));
    }
    if arguments.explain {
        terminal::tell(&explain::render(report, arguments));
    }
    if arguments.stats {
        terminal::tell(&stats::render(report, arguments));
    }
}

fn deliver(minified: &Minified, arguments: &Arguments) -> Result<(), Failure> {
    let report = &minified.report;
    if let Some(budget) = arguments.budget.filter(|&limit| report.size_after > limit) {
        return Err(Failure::over_budget(report, budget, arguments.unit));
    }
    match arguments.output_file() {
        Some(path) => output::save(path, &minified.text),
        None if arguments.json => Ok(()),
        None => output::print(&minified.text),
    }
}
