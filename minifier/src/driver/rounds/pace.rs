//! Decides which rewrites a round runs, where they look, and whether the round is the last.

use super::Goal;
use crate::analysis::program::Program;
use crate::api::options::Level;
use crate::edit::Edits;
use crate::ledger::Ledger;
use crate::passes;
use crate::syntax::settings::Settings;
use crate::text::token::Token;

/// A round is always done if it saves this share of the program, however large that is.
const WORTHWHILE: f64 = 0.004;
/// After a round that saved less than this, and far less than the one before, no more is sought.
const FADING: f64 = 0.015;
/// Rounds that save less are done too, until they have read this many tokens. So a short program
/// loses its last byte, and so does a long one where rustc takes far more time than any round.
const PATIENCE: usize = 40_000;
const PATIENCE_WITH_RUSTC: usize = 1_000_000;
/// Ends the run if two rewrites keep undoing each other.
const MOST_ROUNDS: usize = 200;

pub(super) struct Pace {
    goal: Goal,
    rounds: usize,
    /// The tokens that rounds may still read, whatever they save.
    patience: usize,
    /// The shares that the last two rounds saved, the earlier first.
    savings: [f64; 2],
    /// Every rewrite ran in the last round.
    ran_all: bool,
    /// Where the last round changed tokens, if the next need look only there.
    changed: Option<Vec<usize>>,
}

impl Pace {
    pub fn new(settings: &Settings<'_>, goal: Goal) -> Self {
        Self {
            goal,
            rounds: 0,
            savings: [0.0; 2],
            ran_all: false,
            changed: None,
            patience: match settings.options.level >= Level::Typed {
                true => PATIENCE_WITH_RUSTC,
                false => PATIENCE,
            },
        }
    }

    pub fn stop(&mut self) {
        self.rounds = MOST_ROUNDS;
    }

    /// Whether the savings fall so fast that the next would not be worthwhile.
    fn is_fading(&self) -> bool {
        let [earlier, last] = self.savings;
        self.changed.is_some() && last < FADING && last * last < WORTHWHILE * earlier
    }

    /// The edits of the next round, or `None` if the program is to stay as it is.
    pub fn next_round(&mut self, program: &Program<'_>, ledger: &mut Ledger) -> Option<Edits> {
        if self.rounds == MOST_ROUNDS {
            return None;
        }
        // The input is read in any case, and most of it may be dead code.
        let cost = program.table.len();
        if self.rounds > 0 {
            self.patience = self.patience.saturating_sub(cost);
        }
        self.rounds += 1;
        let is_impatient = self.patience < cost;
        if is_impatient && self.is_fading() {
            return None;
        }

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
            Some(changed) if is_impatient => program.focused(changed, run_all),
            _ => run_all(),
        }
        let saving = share_saved(program, &edits);
        self.savings = [self.savings[1], saving];
        if edits.is_empty() || (is_impatient && saving < WORTHWHILE) {
            before.into_iter().for_each(|before| *ledger = before);
            return None;
        }
        passes::keep_statements(program, &mut edits);
        Some(edits)
    }

    pub fn note_changes(&mut self, edits: &Edits, before: &[Token], after: &[Token]) {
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

fn share_saved(program: &Program<'_>, edits: &Edits) -> f64 {
    let size: usize = (0..program.source().len())
        .map(|id| program.width(id))
        .sum();
    edits.saving(program) as f64 / size.max(1) as f64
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
