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
                (table, pace.rounds) = (Table::new(earlier), MOST_ROUNDS);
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

/// Decides which rewrites a round runs, and whether it is the last.
struct Pace {
    goal: Goal,
    rounds: usize,
    /// The tokens that rounds may still read, whatever they save.
    patience: usize,
    /// Every rewrite ran in the last round.
    ran_all: bool,
    /// Where the last round changed tokens, if the next need look only there.
    changed: Option<Vec<usize>>,
}

impl Pace {
    fn new(settings: &Settings<'_>, goal: Goal) -> Self {
        Self {
            goal,
            rounds: 0,
            ran_all: false,
            changed: None,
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
        // The late rewrites wait for the others as long as there are rounds to spare.
        let can_wait = self.patience >= 3 * cost;
        self.ran_all = !can_wait;
        let mut run_all = || {
            run(program, &mut edits, false, ledger);
            if self.goal == Goal::Finish && (edits.is_empty() || !can_wait) {
                run(program, &mut edits, true, ledger);
            }
        };
        match &self.changed {
            Some(changed) if self.patience < cost => program.focused(changed, run_all),
            _ => run_all(),
        }
        if edits.is_empty() || (self.patience < cost && !is_worthwhile(program, &edits)) {
            before.into_iter().for_each(|before| *ledger = before);
            return None;
        }
        passes::keep_statements(program, &mut edits);
        Some(edits)
    }

    fn note_changes(&mut self, edits: &Edits, before: &[Token], after: &[Token]) {
        // With much of the program gone, what is known about any part of it may be new.
        let is_shaken = after.len() < before.len() / 4 * 3;
        self.changed = (self.ran_all && !is_shaken).then(|| {
            let old = edits.old_indices(before.len());
            let is_changed = |&at: &usize| {
                (at > 0 && old[at] != old[at - 1] + 1)
                    || before
                        .get(old[at])
                        .is_none_or(|token| token.text != after[at].text)
            };
            (0..after.len().min(old.len())).filter(is_changed).collect()
        });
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
