//! The golfing that needs types. rustc reports them, the passes propose edits, and a batch of those
//! is kept if it compiles and all that it left alone has the same type and target as before.

mod comparison;
mod thir;

use super::candidates;
use super::oracle::{self, Oracle};
use crate::analysis::program;
use crate::api::error::Error;
use crate::edit::Edits;
use crate::ledger::Ledger;
use crate::passes::golf::{self, Golfer, Proposal};
use crate::syntax::settings::{FULLY_JUDGED, Settings};
use crate::text::token::Token;
use comparison::Typed;
use rustc_hash::FxHashMap;

pub(crate) use golf::TYPED_PASSES as PASSES;

/// Each trial is two compiles side by side. The counts are fixed, so that the result repeats.
const TRIALS_FOR_SMALL: usize = 40;
const TRIALS_FOR_LARGE: usize = 4;
/// The typed tree takes about a kilobyte for each token.
const MOST_TOKENS: usize = 3 * FULLY_JUDGED;
const TOKENS_OVER_ALL_MEASURES: usize = 40_000;

type Tidy<'d> = dyn Fn(Vec<Token>, &mut Ledger) -> Option<Vec<Token>> + 'd;

/// What the driver does for a judge.
pub(crate) struct Driver<'d> {
    /// Runs the early rewrites of -O1.
    pub tidy: &'d Tidy<'d>,
    /// The size that these tokens will have when -O1 is done with them.
    pub measure: &'d dyn Fn(&[Token]) -> usize,
}

/// `tokens` compile, and so does the result.
pub(crate) fn run(
    tokens: Vec<Token>,
    oracle: &Oracle,
    settings: &Settings<'_>,
    driver: &Driver<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<Token>, Error> {
    if tokens.len() > MOST_TOKENS || !golf::has_typed_work(settings) {
        return Ok(tokens);
    }
    settings.announce("trying idioms");
    let mut search = Search {
        oracle,
        settings,
        driver,
        trials: match tokens.len() {
            0..=FULLY_JUDGED => TRIALS_FOR_SMALL,
            _ => TRIALS_FOR_LARGE,
        },
        measures: TOKENS_OVER_ALL_MEASURES / tokens.len().max(1),
        doubts: FxHashMap::default(),
        size: None,
        current: typed(oracle, settings, tokens)?,
    };
    // What is measured comes last, when the sizes that it competes with have settled.
    let mut is_tidy = true;
    while search.trials > 0 {
        let proposals = search.proposals();
        let mut batch = search.least_doubted(&proposals);
        if batch.is_empty() && !is_tidy {
            is_tidy = true;
            search.tidy(ledger)?;
            continue;
        }
        if batch.is_empty() {
            batch = search.shorter_group(&proposals);
        }
        if batch.is_empty() {
            break;
        }
        is_tidy &= !search.try_batch(&batch, ledger)?;
    }
    Ok(search.current.tokens)
}

fn typed(oracle: &Oracle, settings: &Settings<'_>, tokens: Vec<Token>) -> Result<Typed, Error> {
    let reported = thir::ask(oracle, &tokens, settings.options.keep_tests)?;
    Ok(Typed { tokens, reported })
}

/// A rule, and the origin of the token where it applies. It stays the same as other code changes.
type Key = (&'static str, usize, u32);

const REFUSED: u32 = u32::MAX;

struct Search<'s> {
    oracle: &'s Oracle,
    settings: &'s Settings<'s>,
    driver: &'s Driver<'s>,
    current: Typed,
    /// The final size of `current`, once it has been measured.
    size: Option<usize>,
    /// How often each proposal was suspected of making its batch fail.
    doubts: FxHashMap<Key, u32>,
    trials: usize,
    measures: usize,
}

impl Search<'_> {
    fn key(&self, proposal: &Proposal) -> Key {
        let origin = self.current.tokens[proposal.extent.start].origin;
        (proposal.pass, proposal.rule, origin)
    }

    fn doubt(&self, proposal: &Proposal) -> u32 {
        self.doubts.get(&self.key(proposal)).copied().unwrap_or(0)
    }

    fn raise_doubt(&mut self, proposal: &Proposal, by: u32) {
        let doubt = self.doubt(proposal).saturating_add(by);
        self.doubts.insert(self.key(proposal), doubt);
    }

    fn proposals(&self) -> Vec<Proposal> {
        let Typed { tokens, reported } = &self.current;
        if reported.steps.is_empty() {
            return Vec::new();
        }
        let found = program::analyse(tokens, self.settings, |program| {
            let is_judged = candidates::typed_alike_everywhere(program);
            let mut proposals = golf::typed_proposals(&Golfer::new(program, Some(reported)));
            proposals.retain(|proposal| {
                is_judged[program.node_at(proposal.extent.start)]
                    && self.doubt(proposal) != REFUSED
                    && (proposal.is_measured || proposal.edit.saving(program) > 0)
            });
            proposals
        });
        found.unwrap_or_default()
    }

    /// Those of `wanted` that do not clash, and their edits.
    fn together<'p>(
        &self,
        wanted: impl IntoIterator<Item = &'p Proposal>,
    ) -> (Vec<&'p Proposal>, Edits) {
        let mut edits = Edits::new(self.current.tokens.len());
        let wanted = wanted.into_iter();
        let taken = wanted.filter(|proposal| edits.take(proposal.edit.clone()));
        (taken.collect(), edits)
    }

    fn least_doubted<'p>(&self, proposals: &'p [Proposal]) -> Vec<&'p Proposal> {
        let counted = || proposals.iter().filter(|proposal| !proposal.is_measured);
        let least = counted().map(|proposal| self.doubt(proposal)).min();
        self.together(counted().filter(|proposal| Some(self.doubt(proposal)) == least))
            .0
    }

    /// The proposals of the first measured rule that makes the final program shorter.
    fn shorter_group<'p>(&mut self, proposals: &'p [Proposal]) -> Vec<&'p Proposal> {
        let measured = proposals.iter().filter(|proposal| proposal.is_measured);
        let mut waiting: Vec<&Proposal> = measured.filter(|it| self.doubt(it) == 0).collect();
        while let Some(rule) = waiting.first().map(|first| (first.pass, first.rule))
            && self.measures > 0
        {
            self.measures -= 1;
            let (group, edits) =
                self.together(waiting.extract_if(.., |it| (it.pass, it.rule) == rule));
            let (measure, tokens) = (self.driver.measure, &self.current.tokens);
            if measure(&edits.apply(tokens)) < *self.size.get_or_insert_with(|| measure(tokens)) {
                return group;
            }
            group
                .iter()
                .for_each(|proposal| self.raise_doubt(proposal, REFUSED));
        }
        Vec::new()
    }

    /// Lets -O1 follow up on what was kept. That may inline a function that has just lost its `return`.
    fn tidy(&mut self, ledger: &mut Ledger) -> Result<(), Error> {
        let (tokens, untouched) = (&self.current.tokens, ledger.clone());
        let is_new = |tidied: &Vec<Token>| {
            !(tidied.iter().map(|token| &token.text)).eq(tokens.iter().map(|token| &token.text))
        };
        if let Some(tidied) = (self.driver.tidy)(tokens.clone(), ledger).filter(is_new) {
            let tidied = typed(self.oracle, self.settings, tidied)?;
            match tidied.reported.steps.is_empty() {
                true => *ledger = untouched,
                false => self.current = tidied,
            }
        }
        Ok(())
    }

    fn try_batch(&mut self, batch: &[&Proposal], ledger: &mut Ledger) -> Result<bool, Error> {
        self.trials -= 1;
        let (_, edits) = self.together(batch.iter().copied());
        let tokens = edits.apply(&self.current.tokens);
        let old_indices = edits.old_indices(self.current.tokens.len());
        let (oracle, settings) = (self.oracle, self.settings);
        // The lints against overflow run only where MIR is asked for.
        let (answer, after) = oracle::both(
            || oracle.trial(&tokens, true, &[]),
            || typed(oracle, settings, tokens.clone()),
        );
        let (answer, after) = (answer?, after?);
        if !answer.compiles || after.reported.steps.is_empty() {
            let spans = answer.errors().filter_map(|error| error.extents.first());
            let places: Vec<usize> = spans
                .filter_map(|span| old_indices.get(span.start).copied())
                .collect();
            self.blame(batch, &places);
            return Ok(false);
        }
        if let Some(place) = comparison::first_change(&self.current, &after, batch, &edits) {
            self.blame(batch, &[place]);
            return Ok(false);
        }
        self.record(batch, ledger);
        (self.current, self.size) = (after, None);
        Ok(true)
    }

    /// Puts the likeliest causes of a failure behind the rest, and refuses one that failed alone.
    fn blame(&mut self, batch: &[&Proposal], places: &[usize]) {
        if let [only] = batch {
            return self.raise_doubt(only, REFUSED);
        }
        let nearest = |place: &usize| {
            let distance = |index: &usize| {
                let extent = &batch[*index].extent;
                let gap = extent.start.saturating_sub(*place) + place.saturating_sub(extent.end);
                (gap, extent.len())
            };
            (0..batch.len()).min_by_key(distance)
        };
        let mut suspects: Vec<usize> = places.iter().filter_map(nearest).collect();
        suspects.sort_unstable();
        suspects.dedup();
        if suspects.is_empty() || suspects.len() == batch.len() {
            suspects = (batch.len() / 2..batch.len()).collect();
        }
        // Suspects are likely to fail again, so each gets a turn of its own.
        for (turn, index) in (1..).zip(suspects) {
            self.raise_doubt(batch[index], turn);
        }
    }

    fn record(&self, batch: &[&Proposal], ledger: &mut Ledger) {
        let mut done = 0;
        for run in batch.chunk_by(|left, right| left.pass == right.pass) {
            done += run.len();
            if ledger.is_detailed() {
                let (_, edits) = self.together(batch[..done].iter().copied());
                ledger.record(run[0].pass, &edits.apply(&self.current.tokens));
            }
        }
    }
}
