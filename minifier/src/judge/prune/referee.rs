//! Holds the original's compiled code under each configuration, and compares trials with it.

use super::compiled::Compiled;
use super::configurations::Configuration;
use super::objection::Objection;
use super::probe::{Probe, Prober};
use crate::api::error::Error;
use crate::judge::oracle;
use crate::text::token::Token;

pub(super) struct Referee<'o> {
    pub prober: Prober<'o>,
    /// This machine's configuration comes first.
    pub originals: Vec<(Configuration, Compiled)>,
}

impl Referee<'_> {
    /// None if `tokens` compile to the original's code under every configuration.
    pub fn objections(&self, tokens: &[Token]) -> Result<Vec<Objection>, Error> {
        let ask = |original: Option<&(Configuration, Compiled)>| -> Result<Vec<Objection>, Error> {
            let Some((configuration, original)) = original else {
                return Ok(Vec::new());
            };
            Ok(match Probe::new(tokens, configuration, self.prober)? {
                Ok(probe) => probe.differences(original),
                Err(errors) => errors,
            })
        };
        // Most trials fail, and then one compile is enough.
        let (host, others) = self.originals.split_at(1);
        for pair in std::iter::once(host).chain(others.chunks(2)) {
            let (first, second) = oracle::both(|| ask(pair.first()), || ask(pair.get(1)));
            let objections: Vec<Objection> = first?.into_iter().chain(second?).collect();
            if !objections.is_empty() {
                return Ok(objections);
            }
        }
        Ok(Vec::new())
    }
}
