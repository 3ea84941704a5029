//! Tells whether programs pass the cases.

use super::batch::{self, Batch};
use super::build::{Executable, Profile, build};
use super::folder::Case;
use super::refusal;
use super::trial::Answer;
use crate::api::error::Error;
use crate::api::options::Options;
use crate::judge::oracle::{self, Oracle};
use crate::text::emit;
use crate::text::token::Token;

/// Where chance plays a part, a variant passes this many runs over all cases, and a winner more.
/// Without its `sort`, a program still prints a `HashMap` of three in the right order at times.
const RUNS_TO_SCREEN: usize = 24;
const RUNS_TO_CONFIRM: usize = 256;

/// This keeps rustc's memory in bounds for a large program.
const TOKENS_A_BATCH: usize = 60_000;

/// A way to build in which the original passes.
struct Standard<'r> {
    profile: Profile,
    answers: Vec<Answer<'r>>,
}

impl Standard<'_> {
    fn is_quick(&self) -> bool {
        self.answers.iter().all(Answer::is_quick)
    }
}

pub(super) struct Referee<'r> {
    oracle: &'r Oracle,
    allows_effects: bool,
    /// One or two. Variants are screened under the first.
    standards: Vec<Standard<'r>>,
    /// Otherwise the program cannot be a module, as with a `#[global_allocator]`.
    pub can_batch: bool,
}

impl<'r> Referee<'r> {
    /// Fails unless the original may be run and passes.
    pub fn new(
        original: &[Token],
        cases: &'r [Case],
        oracle: &'r Oracle,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut referee = Self {
            oracle,
            allows_effects: options.allow_effects,
            standards: Vec::new(),
            can_batch: true,
        };
        let source: String = emit::emit(original);
        let examine = |profile: Profile| referee.examine(&source, profile, cases);
        let (debug, release) = oracle::both(
            || (!options.release).then(|| examine(Profile::Debug)),
            || examine(Profile::Release),
        );
        let mut failure: Option<String> = None;
        for verdict in debug.into_iter().chain([release]) {
            match verdict? {
                Ok(standard) => referee.standards.push(standard),
                Err(reason) => failure = Some(reason),
            }
        }
        if referee.standards.is_empty() {
            return Err(refusal(failure.unwrap_or_default()));
        }
        // A debug build compiles faster, but that is lost on a program that then runs for long.
        if !referee.standards[0].is_quick() {
            referee.standards.reverse();
        }
        Ok(referee)
    }

    /// The inner error says which case the original fails.
    fn examine(
        &self,
        source: &str,
        profile: Profile,
        cases: &'r [Case],
    ) -> Result<Result<Standard<'r>, String>, Error> {
        let built = build(self.oracle, source, profile, &[])?;
        let Some(executable) = built.executable else {
            let errors: Vec<String> = built.diagnostics.into_iter().map(|it| it.message).collect();
            return Err(Error::DoesNotCompile {
                diagnostics: errors.join("\n"),
            });
        };
        if let Some(effect) = self.forbidden_effect(&executable) {
            return Err(refusal(format!(
                "the program {effect}. -O3 runs changed copies of it, which may do what it would \
                 not; --allow-effects runs them all the same"
            )));
        }
        let mut answers: Vec<Answer<'r>> = Vec::new();
        for case in cases {
            match Answer::of(&executable, case)? {
                Ok(answer) => answers.push(answer),
                Err(reason) => {
                    let cause = case.likely_cause().map(|cause| format!("\n{cause}"));
                    return Ok(Err(format!(
                        "the original program fails {}: {reason}{}",
                        case.path.display(),
                        cause.unwrap_or_default()
                    )));
                }
            }
        }
        Ok(Ok(Standard { profile, answers }))
    }

    fn forbidden_effect<'e>(&self, executable: &'e Executable) -> Option<&'e str> {
        executable
            .abilities
            .effect
            .as_deref()
            .filter(|_| !self.allows_effects)
    }

    /// Finds out whether variants of a program that passes can share a crate.
    pub fn try_batching(&mut self, passing: &[Token]) -> Result<(), Error> {
        self.can_batch = self.screen_batch(&[passing, passing])? == [true, true];
        Ok(())
    }

    /// Whether `source` passes when it is built alone, in every way that the original passes.
    pub fn confirm(&self, source: &str) -> Result<bool, Error> {
        let verdicts = in_parallel(self.standards.iter(), |standard| {
            self.passes_alone(source, standard, RUNS_TO_CONFIRM)
        })?;
        Ok(!verdicts.contains(&false))
    }

    /// Whether each variant passes. A variant's verdict does not depend on those beside it, so the
    /// number of cores changes nothing.
    pub fn screen(&self, variants: &[&[Token]]) -> Result<Vec<bool>, Error> {
        let cores: usize = std::thread::available_parallelism().map_or(1, usize::from);
        let hands: usize = cores.min(variants.len());
        // They are dealt out like cards, since neighbours in the list cost about the same.
        let verdicts: Vec<Vec<bool>> = in_parallel(0..hands, |hand| {
            let own = variants.iter().copied().skip(hand).step_by(hands);
            if self.can_batch {
                return self.screen_batch(&own.collect::<Vec<&[Token]>>());
            }
            own.map(|it| self.passes_alone(&emit::emit(it), &self.standards[0], RUNS_TO_SCREEN))
                .collect()
        })?;
        let verdict = |index: usize| verdicts[index % hands][index / hands];
        Ok((0..variants.len()).map(verdict).collect())
    }

    fn screen_batch(&self, variants: &[&[Token]]) -> Result<Vec<bool>, Error> {
        let standard: &Standard<'_> = &self.standards[0];
        let mut verdicts: Vec<bool> = vec![false; variants.len()];
        let all: Vec<usize> = (0..variants.len()).collect();
        let at_once: usize = (TOKENS_A_BATCH / variants[0].len().max(1)).max(1);
        let mut groups: Vec<Vec<usize>> = all.chunks(at_once).map(<[usize]>::to_vec).collect();
        while let Some(group) = groups.pop() {
            if group.is_empty() {
                continue;
            }
            let batch = Batch::new(group.iter().map(|&index| variants[index]));
            let built = build(self.oracle, &batch.source, standard.profile, &batch::FLAGS)?;
            let is_guilty: Vec<bool> = batch.blame(&built.diagnostics);
            let innocent = (0..group.len()).filter(|&place| !is_guilty[place]);
            match built
                .executable
                .filter(|it| self.forbidden_effect(it).is_none())
            {
                Some(executable) => {
                    for place in innocent {
                        verdicts[group[place]] =
                            passes(&executable, place, standard, RUNS_TO_SCREEN)?;
                    }
                }
                None if is_guilty.contains(&true) => {
                    groups.push(innocent.map(|place| group[place]).collect());
                }
                // Nothing points at one variant, as when one has woken code that writes a file.
                None if group.len() > 1 => {
                    groups.extend(group.chunks(group.len().div_ceil(2)).map(<[usize]>::to_vec));
                }
                None => {}
            }
        }
        Ok(verdicts)
    }

    fn passes_alone(
        &self,
        source: &str,
        standard: &Standard<'_>,
        runs: usize,
    ) -> Result<bool, Error> {
        match build(self.oracle, source, standard.profile, &[])?.executable {
            Some(executable) if self.forbidden_effect(&executable).is_none() => {
                passes(&executable, 0, standard, runs)
            }
            _ => Ok(false),
        }
    }
}

fn passes(
    executable: &Executable,
    variant: usize,
    standard: &Standard<'_>,
    runs: usize,
) -> Result<bool, Error> {
    let rounds: usize = match (executable.abilities.depends_on_chance, standard.is_quick()) {
        (false, _) => 1,
        (true, false) => runs / 12,
        (true, true) => (runs / standard.answers.len()).max(runs / 12),
    };
    for answer in (0..rounds).flat_map(|_| &standard.answers) {
        if !answer.is_given_by(executable, variant)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn in_parallel<T: Send, R: Send>(
    jobs: impl Iterator<Item = T>,
    work: impl Fn(T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let work = &work;
    std::thread::scope(|scope| {
        let threads: Vec<_> = jobs.map(|job| scope.spawn(move || work(job))).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
