//! Runs the rewrites round after round, until a round finds nothing worth another analysis.

use crate::analysis::program::{self, ParseError, Program};
use crate::api::options::Level;
use crate::edit::Edits;
use crate::ledger::Ledger;
use crate::passes;
use crate::syntax::settings::Settings;
use crate::syntax::table::Table;
use crate::text::token::Token;

/// A round is always done if it saves one byte in this many, however large the program is.
const WORTHWHILE: usize = 250;
/// Rounds that save less are done too, until they have read this many tokens. So a short program
/// loses its last byte, and so does a long one where rustc takes far more time than any round.
const PATIENCE: usize = 40_000;
const PATIENCE_WITH_RUSTC: usize = 1_000_000;
/// Ends the run if two rewrites keep undoing each other.
const MOST_ROUNDS: usize = 200;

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
    let mut pace = Pace::new(settings, goal);
    let mut last_good: Option<Vec<Token>> = None;
    loop {
        let mut table = Table::new(tokens);
        let step = program::analyse_in(&mut table, settings, |program| {
            last_good = None;
            pace.next_round(program, ledger).ok_or_else(|| {
                warn_of_shortfalls(program, ledger);
                finish(program)
            })
        });
        match (step, last_good.take()) {
            (Ok(Err(result)), _) => return Ok(result),
            (Ok(Ok(edits)), _) => {
                let before = table.into_source();
                tokens = edits.apply(&before);
                last_good = Some(before);
            }
            (Err(error), None) => return Err(error),
            (Err(error), Some(earlier)) => {
                ledger.warn(format!(
                    "a round of rewrites was undone because it broke the syntax ({}); \
                     please report this",
                    error.message
                ));
                ledger.record("undone", &earlier);
                (tokens, pace.rounds) = (earlier, MOST_ROUNDS);
            }
        }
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

/// Decides which rewrites a round runs, and whether it is the last.
struct Pace {
    goal: Goal,
    rounds: usize,
    /// The tokens that rounds may still read, whatever they save.
    patience: usize,
}

impl Pace {
    fn new(settings: &Settings<'_>, goal: Goal) -> Self {
        Self {
            goal,
            rounds: 0,
            patience: match settings.options.level >= Level::Typed {
                true => PATIENCE_WITH_RUSTC,
                false => PATIENCE,
            },
        }
    }

    /// The edits of the next round, or `None` if the program is to stay as it is.
    fn next_round(&mut self, program: &Program<'_>, ledger: &mut Ledger) -> Option<Edits> {
        if self.rounds == MOST_ROUNDS {
            return None;
        }
        // The input is read in any case, and most of it may be dead code.
        let cost = program.table.len();
        if self.rounds > 0 {
            self.patience = self.patience.saturating_sub(cost);
        }
        self.rounds += 1;

        let before = ledger.is_detailed().then(|| ledger.clone());
        let mut edits = Edits::new(program.source().len());
        run(program, &mut edits, false, ledger);
        // The late rewrites wait for the others as long as there are rounds to spare.
        let can_wait = self.patience >= 3 * cost;
        if self.goal == Goal::Finish && (edits.is_empty() || !can_wait) {
            run(program, &mut edits, true, ledger);
        }
        if edits.is_empty() || (self.patience < cost && !is_worthwhile(program, &edits)) {
            before.into_iter().for_each(|before| *ledger = before);
            return None;
        }
        passes::keep_statements(program, &mut edits);
        Some(edits)
    }
}

fn is_worthwhile(program: &Program<'_>, edits: &Edits) -> bool {
    let size: usize = (0..program.source().len())
        .map(|id| program.width(id))
        .sum();
    edits.saving(program) > (size / WORTHWHILE) as isize
}

fn run(program: &Program<'_>, edits: &mut Edits, is_late: bool, ledger: &mut Ledger) {
    for rewrite in passes::rewrites()
        .filter(|rewrite| rewrite.is_late == is_late && program.settings.runs(rewrite.name))
    {
        let before = edits.len();
        edits.begin(rewrite.name);
        (rewrite.run)(program, edits);
        if edits.len() > before && ledger.is_detailed() {
            ledger.record(rewrite.name, &edits.apply(program.source()));
        }
    }
}
