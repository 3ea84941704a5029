//! Gives out the shortest names that conflict with nothing. It knows nothing of Rust's syntax.
//!
//! The most used thing chooses first. Conflicts are not a graph, which would be quadratic in a
//! long function, but claims that each name collects: groups, and stretches of the program.
//!
//! ```text
//! let x = 1; f(x); let y = 2; g(y);
//!     [-------]        [-------]        x and y are never needed at once, so both can be `a`
//!     [---------------------------]     but x hides any item `a` to the end, so f and g cannot
//! ```

use crate::text::token::{LATER_KEYWORDS, Name, is_keyword};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

const LOWER: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const UPPER: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Items take the letters that variables reach last.
const EITHER: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZzyxwvutsrqponmlkjihgfedcba";
const FOLLOWING: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
/// How many names of one length are tried before a longer one.
const ATTEMPTS: usize = 64;

/// What a name may start with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Case {
    Lower,
    Upper,
    #[default]
    Either,
    /// Lifetimes and labels, which their apostrophe sets apart from all else.
    Lifetime,
}

pub(crate) enum Claim {
    /// No two members of a group share a name.
    Group(usize, u8),
    /// No two things on one track that are `live` at once share a name, and nothing that is used
    /// while this one is `visible` has its name.
    Stretch {
        track: u8,
        live: RangeInclusive<u32>,
        visible: RangeInclusive<u32>,
    },
    UsedAt {
        track: u8,
        position: u32,
    },
}

#[derive(Default)]
pub(crate) struct Request {
    pub uses: usize,
    pub case: Case,
    /// The name that it must have.
    pub kept: Option<Name>,
    /// A name that would save more than the shortest.
    pub preferred: Option<Name>,
    pub claims: Vec<Claim>,
}

/// Disjoint ranges, from start to end.
#[derive(Default)]
struct Stretches(BTreeMap<(u8, u32), u32>);

impl Stretches {
    fn overlapping(&self, track: u8, range: &RangeInclusive<u32>) -> Option<(u32, u32)> {
        let (&(_, start), &end) = self
            .0
            .range((track, 0)..=(track, *range.end()))
            .next_back()?;
        (end >= *range.start()).then_some((start, end))
    }

    fn add(&mut self, track: u8, mut range: RangeInclusive<u32>) {
        while let Some((start, end)) = self.overlapping(track, &range) {
            self.0.remove(&(track, start));
            range = start.min(*range.start())..=end.max(*range.end());
        }
        self.0.insert((track, *range.start()), *range.end());
    }
}

/// The claims of all that have one name.
#[derive(Default)]
struct Holders {
    groups: FxHashSet<(usize, u8)>,
    live: Stretches,
    visible: Stretches,
    uses: BTreeSet<(u8, u32)>,
}

impl Holders {
    fn conflicts(&self, claim: &Claim) -> bool {
        match claim {
            Claim::Group(group, track) => self.groups.contains(&(*group, *track)),
            Claim::UsedAt { track, position } => self
                .visible
                .overlapping(*track, &(*position..=*position))
                .is_some(),
            Claim::Stretch {
                track,
                live,
                visible,
            } => {
                self.live.overlapping(*track, live).is_some()
                    || (!visible.is_empty()
                        && self
                            .uses
                            .range((*track, *visible.start())..=(*track, *visible.end()))
                            .next()
                            .is_some())
            }
        }
    }

    fn add(&mut self, claim: &Claim) {
        match claim {
            Claim::Group(group, track) => drop(self.groups.insert((*group, *track))),
            Claim::UsedAt { track, position } => drop(self.uses.insert((*track, *position))),
            Claim::Stretch {
                track,
                live,
                visible,
            } => {
                self.live.add(*track, live.clone());
                if !visible.is_empty() {
                    self.visible.add(*track, visible.clone());
                }
            }
        }
    }
}

/// A name for each request. `is_reserved` says which names a request of some case may not get.
pub(crate) fn allocate(
    requests: &[Request],
    is_reserved: impl Fn(&str, Case) -> bool,
) -> Vec<Name> {
    let mut order: Vec<usize> = (0..requests.len()).collect();
    order.sort_by_key(|&index| {
        let request = &requests[index];
        (
            request.kept.is_none(),
            request.preferred.is_none(),
            std::cmp::Reverse(request.uses),
        )
    });
    let mut holders: FxHashMap<Name, Holders> = FxHashMap::default();
    // Longer names are tried from where the last search ended, which keeps each search short.
    let mut cursors: FxHashMap<(Case, usize), usize> = FxHashMap::default();
    let mut names = vec![Name::default(); requests.len()];
    for index in order {
        let request = &requests[index];
        let is_free = |name: &Name| {
            let is_taken =
                |holders: &Holders| request.claims.iter().any(|claim| holders.conflicts(claim));
            !holders.get(name).is_some_and(is_taken)
                && !is_reserved(name, request.case)
                && !is_keyword(name)
                && !LATER_KEYWORDS.contains(&name.as_str())
        };
        let shortest = || {
            (1..).find_map(|length: usize| {
                let cursor = cursors.entry((request.case, length)).or_default();
                let start = if length == 1 { 0 } else { *cursor };
                let mut candidates = (start..start + ATTEMPTS)
                    .map(|number| (number, spell(number, length, request.case)));
                let found = candidates.find(|(_, name)| is_free(name));
                *cursor = found
                    .as_ref()
                    .map_or(start + ATTEMPTS, |(number, _)| *number);
                found.map(|(_, name)| name)
            })
        };
        let name = request
            .kept
            .clone()
            .or_else(|| request.preferred.clone().filter(is_free))
            .or_else(shortest)
            .unwrap_or_default();
        let holder = holders.entry(name.clone()).or_default();
        request.claims.iter().for_each(|claim| holder.add(claim));
        names[index] = name;
    }
    names
}

/// The names of one length, counted round and round.
pub(crate) fn spell(mut number: usize, length: usize, case: Case) -> Name {
    let first = match case {
        Case::Lower | Case::Lifetime => LOWER,
        Case::Upper => UPPER,
        Case::Either => EITHER,
    };
    let letters = (0..length).map(|place| {
        let alphabet = if place == 0 { first } else { FOLLOWING };
        let letter = alphabet[number % alphabet.len()];
        number /= alphabet.len();
        char::from(letter)
    });
    letters.collect()
}
