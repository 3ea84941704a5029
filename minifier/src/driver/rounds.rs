//! Runs the rewrites round after round, until a round finds nothing worth another analysis.

mod pace;

use crate::analysis::program::{self, ParseError, Program};
use crate::ledger::Ledger;
use crate::syntax::settings::Settings;
use crate::syntax::table::Table;
use crate::text::token::Token;
use pace::Pace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Leave out the late rewrites, because more is to come.
    Prepare,
    Finish,
}

/// Rewrites `tokens` and hands the final program to `finish`. The error is the input's own: a
/// round that breaks the syntax is undone, with a warning.
pub(crate) fn rewrite<R>(
    mut tokens: Vec<Token>,
    settings: &Settings<'_>,
    goal: Goal,
    ledger: &mut Ledger,
    finish: impl Fn(&Program<'_>) -> R,
) -> Result<R, ParseError> {
    rewrite_taking(&mut tokens, settings, goal, ledger, finish)
}

/// The same, but after an error `input` is as it was, so that the caller need not keep a copy.
pub(crate) fn rewrite_taking<R>(
    input: &mut Vec<Token>,
    settings: &Settings<'_>,
    goal: Goal,
    ledger: &mut Ledger,
    finish: impl Fn(&Program<'_>) -> R,
) -> Result<R, ParseError> {
    let mut pace = Pace::new(settings, goal);
    let mut table = Table::new(std::mem::take(input));
    let mut last_good: Option<Vec<Token>> = None;
    loop {
        let file = match (program::parse(&table), last_good.take()) {
            (Ok(file), _) => file,
            (Err(error), None) => {
                *input = table.into_source();
                return Err(error);
            }
            (Err(error), Some(earlier)) => {
                ledger.warn(format!(
                    "a round of rewrites was undone because it broke the syntax ({}); \
                     please report this",
                    error.message
                ));
                ledger.record("undone", &earlier);
                table = Table::new(earlier);
                pace.stop();
                continue;
            }
        };
        let step = program::analyse_parsed(&file, &mut table, settings, |program| {
            pace.next_round(program, ledger).ok_or_else(|| {
                warn_of_shortfalls(program, ledger);
                finish(program)
            })
        });
        drop(file);
        let edits = match step {
            Ok(edits) => edits,
            Err(result) => return Ok(result),
        };
        let before = table.into_source();
        table = Table::new(edits.apply(&before));
        pace.note_changes(&edits, &before, table.tokens());
        last_good = Some(before);
    }
}

fn warn_of_shortfalls(program: &Program<'_>, ledger: &mut Ledger) {
    let of_macros = program.index.shortfalls.iter();
    for shortfall in of_macros.chain(&program.resolution.shortfall) {
        let origin = program.token(program.table.source(shortfall.token)).origin;
        let warning = shortfall
            .budget
            .warning(program.settings.sources.place(origin));
        // -O2 comes here several times.
        if !ledger.report.warnings.contains(&warning) {
            ledger.warn(warning);
        }
    }
}
