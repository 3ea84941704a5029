//! Runs the rewrites round after round, until they find nothing more or their share of time is up.

use crate::analysis::program::{self, ParseError, Program};
use crate::edit::Edits;
use crate::ledger::Ledger;
use crate::passes;
use crate::syntax::settings::Settings;
use crate::text::token::Token;

/// Each round parses the whole program. A large one gets fewer, which keeps the time linear; the
/// first finds nearly all there is.
const FEWEST: usize = 1;
const MOST: usize = 60;
const TOKENS_OVER_ALL_ROUNDS: usize = 400_000;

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
    let mut last_good: Option<Vec<Token>> = None;
    let mut limit = MOST;
    for round in 0.. {
        let allowed = (TOKENS_OVER_ALL_ROUNDS / tokens.len().max(1))
            .clamp(FEWEST, MOST)
            .min(limit);
        let step = program::analyse(&tokens, settings, |program| {
            let left = allowed.saturating_sub(round);
            let rewritten = (left > 0)
                .then(|| one_round(program, goal, left <= (allowed / 3).max(2), ledger))
                .flatten();
            rewritten.ok_or_else(|| {
                warn_of_shortfalls(program, ledger);
                finish(program)
            })
        });
        match (step, last_good.take()) {
            (Ok(Err(result)), _) => return Ok(result),
            (Ok(Ok(rewritten)), _) => last_good = Some(std::mem::replace(&mut tokens, rewritten)),
            (Err(error), None) => return Err(error),
            (Err(error), Some(earlier)) => {
                ledger.warn(format!(
                    "a round of rewrites was undone because it broke the syntax ({}); \
                     please report this",
                    error.message
                ));
                ledger.record("undone", &earlier);
                (tokens, limit) = (earlier, 0);
            }
        }
    }
    unreachable!("the rounds are limited")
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

fn one_round(
    program: &Program<'_>,
    goal: Goal,
    is_time_short: bool,
    ledger: &mut Ledger,
) -> Option<Vec<Token>> {
    let tokens = program.source();
    let mut edits = Edits::new(tokens.len());
    let mut run = |edits: &mut Edits, is_wanted: &dyn Fn(bool) -> bool| {
        for rewrite in passes::rewrites()
            .filter(|rewrite| is_wanted(rewrite.is_late) && program.settings.runs(rewrite.name))
        {
            let before = edits.len();
            edits.begin(rewrite.name);
            (rewrite.run)(program, edits);
            if edits.len() > before && ledger.is_detailed() {
                ledger.record(rewrite.name, &edits.apply(tokens));
            }
        }
    };
    run(&mut edits, &|is_late| !is_late);
    if goal == Goal::Finish && (edits.is_empty() || is_time_short) {
        run(&mut edits, &|is_late| is_late);
    }
    passes::keep_statements(program, &mut edits);
    (!edits.is_empty()).then(|| edits.apply(tokens))
}
