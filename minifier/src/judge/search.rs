//! Keeps the candidates under which the compiler's own output stays the same.
//!
//! A compile is slow, so each tries a batch in every function at once. Errors and changed MIR show
//! which batches failed, and often which candidate did it; a failed batch is split and tried again.

use crate::analysis::program::{self, Program};
use crate::api::error::Error;
use crate::edit::{Edit, Edits};
use crate::judge::candidates::{self, Candidate};
use crate::judge::oracle::{self, Answer, Finding, Oracle};
use crate::ledger::Ledger;
use crate::passes;
use crate::resolve::ForeignPath;
use crate::syntax::settings::FULLY_JUDGED;
use crate::syntax::settings::Settings;
use crate::text::token::{Name, Token};
use std::collections::{BTreeMap, VecDeque};

/// Each step is up to two compiles side by side. The count is fixed, and not a time, so that the
/// same input always gives the same result.
const STEPS_FOR_SMALL: usize = 60;
const FEWEST_STEPS: usize = 2;
const TOKENS_OVER_ALL_STEPS: usize = 40_000;
const GLOBS_TRIED: usize = 10;

pub(crate) struct Judge<'j> {
    oracle: &'j Oracle,
    settings: &'j Settings<'j>,
    baseline: Answer,
}

/// The candidates of one body that still wait.
#[derive(Default)]
struct Queue {
    batches: VecDeque<Vec<usize>>,
    /// The first batch has been seen to compile, but some other body's did not.
    is_known_to_compile: bool,
}

struct Trial<'t> {
    tokens: &'t [Token],
    candidates: Vec<Candidate>,
    accepted: Vec<usize>,
    queues: BTreeMap<Option<Name>, Queue>,
    compares_mir: bool,
}

impl<'j> Judge<'j> {
    pub fn new(oracle: &'j Oracle, settings: &'j Settings<'j>, baseline: Answer) -> Self {
        Self {
            oracle,
            settings,
            baseline,
        }
    }

    fn gather(
        &self,
        tokens: &[Token],
        find: impl FnOnce(&Program<'_>) -> Vec<Candidate>,
    ) -> Vec<Candidate> {
        let mut candidates = program::analyse(tokens, self.settings, find).unwrap_or_default();
        candidates.retain(|candidate| self.settings.runs(candidate.pass));
        candidates
    }

    /// Drops what inference gives anyway. `tokens` are those of the baseline.
    pub fn run(&mut self, tokens: Vec<Token>, ledger: &mut Ledger) -> Result<Vec<Token>, Error> {
        self.settings.announce("trying suffixes and annotations");
        let candidates = self.gather(&tokens, |program| {
            [
                candidates::annotations(program),
                candidates::linted(program, &self.baseline),
                candidates::derives(program),
            ]
            .into_iter()
            .flatten()
            .collect()
        });
        self.decide(&tokens, candidates, true, ledger)
    }

    /// The savings that only a small program has the time for.
    pub fn finishing_touches(
        &mut self,
        mut tokens: Vec<Token>,
        measure: &dyn Fn(&[Token]) -> usize,
        ledger: &mut Ledger,
    ) -> Result<Vec<Token>, Error> {
        let mut tried: Vec<ForeignPath> = Vec::new();
        let mut size: Option<usize> = None;
        for _ in (0..GLOBS_TRIED).filter(|_| self.settings.runs("globs")) {
            let globbed = program::analyse(&tokens, self.settings, |program| {
                let candidates = passes::glob_candidates(program)
                    .into_iter()
                    .filter(|_| candidates::is_all_compiled(program));
                candidates
                    .into_iter()
                    .find(|candidate| !tried.contains(&candidate.module))
                    .map(|candidate| (candidate.module, applied(&tokens, [&candidate.edit])))
            });
            let Ok(Some((module, edits))) = globbed else {
                break;
            };
            let globbed = edits.apply(&tokens);
            tried.push(module);
            // A glob can cost more than the path that -O1 would write out in the import's place.
            let new_size = measure(&globbed);
            if new_size >= *size.get_or_insert_with(|| measure(&tokens)) {
                continue;
            }
            let answer = self
                .oracle
                .trial(&globbed, true, &["future_incompatible"])?;
            // A `Result` from both `io::*` and `fmt::*` is only a warning to some compilers.
            let mut lints = answer.findings.iter().map(|it| &it.diagnostic.code);
            let is_clear = !lints.any(|lint| lint.starts_with("ambiguous_glob"));
            if answer.compiles
                && is_clear
                && answer.bodies.match_but_for_imports(&self.baseline.bodies)
            {
                (tokens, size) = (globbed, Some(new_size));
                ledger.record("globs", &tokens);
            }
        }
        let candidates = self.gather(&tokens, candidates::unit_semicolons);
        self.decide(&tokens, candidates, false, ledger)
    }

    fn decide(
        &self,
        tokens: &[Token],
        candidates: Vec<Candidate>,
        compares_mir: bool,
        ledger: &mut Ledger,
    ) -> Result<Vec<Token>, Error> {
        let mut trial = Trial::new(tokens, candidates, compares_mir);
        let steps = if tokens.len() <= FULLY_JUDGED {
            STEPS_FOR_SMALL
        } else {
            (TOKENS_OVER_ALL_STEPS / tokens.len()).max(FEWEST_STEPS)
        };
        for step in 0..steps {
            let [first, second] = trial.plan(step + 1 == steps);
            if first.is_empty() && second.is_empty() {
                break;
            }
            let ask = |owners: &[Option<Name>]| {
                let edits = (!owners.is_empty()).then(|| trial.edits(owners));
                edits
                    .map(|edits| {
                        Ok::<_, Error>((
                            self.oracle.trial(&edits.apply(tokens), compares_mir, &[])?,
                            edits.old_indices(tokens.len()),
                        ))
                    })
                    .transpose()
            };
            let answers = oracle::both(|| ask(&first), || ask(&second));
            for (owners, answer) in [(first, answers.0?), (second, answers.1?)] {
                answer.into_iter().for_each(|(answer, old_indices)| {
                    trial.learn(&owners, &answer, &old_indices, &self.baseline)
                });
            }
        }
        let mut edits = Edits::new(tokens.len());
        for pass in super::PASSES {
            let accepted = trial
                .accepted
                .iter()
                .map(|&index| &trial.candidates[index])
                .filter(|candidate| candidate.pass == pass);
            edits.take_all(accepted.map(|candidate| candidate.edits[0].clone()));
            ledger.record(pass, &edits.apply(tokens));
        }
        Ok(edits.apply(tokens))
    }
}

fn applied<'e>(tokens: &[Token], wanted: impl IntoIterator<Item = &'e Edit>) -> Edits {
    let mut edits = Edits::new(tokens.len());
    edits.take_all(wanted.into_iter().cloned());
    edits
}

impl<'t> Trial<'t> {
    fn new(tokens: &'t [Token], candidates: Vec<Candidate>, compares_mir: bool) -> Self {
        let mut queues: BTreeMap<Option<Name>, Queue> = BTreeMap::new();
        for (index, candidate) in candidates
            .iter()
            .enumerate()
            .filter(|(_, candidate)| !candidate.is_doubtful)
        {
            let batches = &mut queues.entry(candidate.owner.clone()).or_default().batches;
            batches.resize(1, Vec::new());
            batches[0].push(index);
        }
        for (index, candidate) in candidates
            .iter()
            .enumerate()
            .filter(|(_, candidate)| candidate.is_doubtful)
        {
            queues
                .entry(candidate.owner.clone())
                .or_default()
                .batches
                .push_back(vec![index]);
        }
        Self {
            tokens,
            candidates,
            accepted: Vec::new(),
            queues,
            compares_mir,
        }
    }

    /// The owners whose first batches the next two compiles try. One error anywhere costs a compile
    /// all its MIR, so batches known to compile go apart from the others, and what bears on the
    /// whole program goes alone.
    fn plan(&self, is_last: bool) -> [Vec<Option<Name>>; 2] {
        let waiting = self
            .queues
            .iter()
            .filter(|(owner, queue)| owner.is_some() && !queue.batches.is_empty());
        let (mut compiling, mut unknown) = (Vec::new(), Vec::new());
        waiting.for_each(|(owner, queue)| {
            if queue.is_known_to_compile {
                &mut compiling
            } else {
                &mut unknown
            }
            .push(owner.clone())
        });
        let has_global = self
            .queues
            .get(&None)
            .is_some_and(|queue| !queue.batches.is_empty());
        match (compiling.is_empty(), unknown.is_empty()) {
            (true, _) if has_global => [vec![None], unknown],
            (false, is_done) if has_global && (is_done || is_last) => [vec![None], compiling],
            (true, _) => [unknown.split_off(unknown.len() / 2), unknown],
            _ => [compiling, unknown],
        }
    }

    fn batch(&self, owner: &Option<Name>) -> &[usize] {
        &self.queues[owner].batches[0]
    }

    fn edits(&self, owners: &[Option<Name>]) -> Edits {
        let indices = self
            .accepted
            .iter()
            .chain(owners.iter().flat_map(|owner| self.batch(owner)));
        applied(
            self.tokens,
            indices.map(|&index| &self.candidates[index].edits[0]),
        )
    }

    fn learn(
        &mut self,
        owners: &[Option<Name>],
        answer: &Answer,
        old_indices: &[usize],
        baseline: &Answer,
    ) {
        let place = |finding: &Finding| {
            finding
                .extents
                .first()
                .and_then(|extent| old_indices.get(extent.start))
                .copied()
        };
        let errors: Vec<(Option<usize>, &Finding)> = answer
            .errors()
            .map(|finding| (place(finding), finding))
            .collect();
        let changed: Vec<&str> = answer
            .bodies
            .changed(&baseline.bodies)
            .filter(|_| self.compares_mir)
            .collect();
        let is_within = |owner: &Option<Name>, at: Option<usize>| {
            self.batch(owner)
                .iter()
                .any(|&index| at.is_some_and(|at| self.candidates[index].body.contains(&at)))
        };
        // What no batch accounts for counts against them all.
        let has_stray = errors
            .iter()
            .any(|(at, _)| !owners.iter().any(|owner| is_within(owner, *at)))
            || changed
                .iter()
                .any(|name| !owners.iter().any(|owner| owner.as_deref() == Some(name)));
        let verdicts: Vec<Option<Vec<usize>>> = owners
            .iter()
            .map(|owner| {
                let own_errors: Vec<&(Option<usize>, &Finding)> = errors
                    .iter()
                    .filter(|(at, _)| owner.is_none() || is_within(owner, *at))
                    .collect();
                let retyped = owner
                    .as_deref()
                    .filter(|name| changed.contains(name))
                    .map(|name| answer.bodies.retyped(&baseline.bodies, name));
                (has_stray || !own_errors.is_empty() || retyped.is_some()).then(|| {
                    self.suspects(self.batch(owner), &own_errors, &retyped.unwrap_or_default())
                })
            })
            .collect();
        for (owner, verdict) in owners.iter().zip(verdicts) {
            let Some(queue) = self.queues.get_mut(owner) else {
                continue;
            };
            queue.is_known_to_compile = verdict.is_none() && !answer.compiles;
            let Some(mut batch) = (!queue.is_known_to_compile)
                .then(|| queue.batches.pop_front())
                .flatten()
            else {
                continue;
            };
            match verdict {
                None => self.accepted.extend(batch),
                Some(_) if batch.len() == 1 => {
                    let edits = &mut self.candidates[batch[0]].edits;
                    edits.remove(0);
                    queue.batches.extend((!edits.is_empty()).then_some(batch));
                }
                Some(suspects) if suspects.is_empty() || suspects.len() == batch.len() => {
                    queue.batches.push_front(batch.split_off(batch.len() / 2));
                    queue.batches.push_front(batch);
                }
                Some(suspects) => {
                    batch.retain(|index| !suspects.contains(index));
                    queue.batches.push_front(batch);
                    queue
                        .batches
                        .extend(suspects.into_iter().map(|index| vec![index]));
                }
            }
        }
    }

    /// The candidates of `batch` that the errors or the changed variables point at.
    fn suspects(
        &self,
        batch: &[usize],
        errors: &[&(Option<usize>, &Finding)],
        retyped: &[String],
    ) -> Vec<usize> {
        let is_blamed = |candidate: &Candidate| {
            errors
                .iter()
                .any(|(at, finding)| match (&candidate.owner, at) {
                    (None, _) => {
                        !candidate.words.is_empty()
                            && candidate
                                .words
                                .iter()
                                .all(|word| finding.diagnostic.message.contains(word.as_str()))
                    }
                    (_, Some(at)) => {
                        candidate.extent.contains(at)
                            || candidate.words.contains(&self.tokens[*at].text)
                    }
                    _ => false,
                })
        };
        // A changed type spreads to the variables after it, so only the first is blamed.
        let is_retyped = |index: &usize| {
            self.candidates[*index]
                .words
                .iter()
                .any(|word| retyped.iter().any(|variable| variable == word))
        };
        let blamed = batch
            .iter()
            .copied()
            .filter(|&index| is_blamed(&self.candidates[index]));
        blamed
            .chain(batch.iter().copied().find(is_retyped))
            .collect()
    }
}
