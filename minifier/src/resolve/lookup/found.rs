//! The result of a lookup.

use crate::resolve::{ForeignPath, SymbolId, Targets};
use crate::text::token::Name;

/// Everything that a name could mean.
#[derive(Clone, Default)]
pub(in crate::resolve) struct Found {
    /// The items and imports that carry the name.
    pub entries: Vec<SymbolId>,
    /// The globs through which they came.
    pub globs: Vec<SymbolId>,
    /// What they lead to.
    pub targets: Targets,
    /// The name may also come from outside the program, by a way that cannot be renamed.
    pub is_open: bool,
    /// Something has the name under every `cfg`, so the search is over.
    pub is_settled: bool,
    /// How many block scopes the search went through.
    pub passed: usize,
}

impl Found {
    pub fn absorb(&mut self, other: &Self) {
        merge(&mut self.entries, &other.entries);
        merge(&mut self.globs, &other.globs);
        self.absorb_targets(other);
    }

    pub fn absorb_targets(&mut self, other: &Self) {
        merge(&mut self.targets.own, &other.targets.own);
        merge(&mut self.targets.foreign, &other.targets.foreign);
        self.is_open |= other.is_open;
    }

    pub fn is_empty(&self) -> bool {
        self.targets.own.is_empty() && self.targets.foreign.is_empty()
    }

    pub fn add_foreign(&mut self, prefix: &[Name], name: &Name) {
        merge(
            &mut self.targets.foreign,
            &[prefix.iter().chain([name]).cloned().collect()],
        );
    }

    pub fn add_unknown(&mut self) {
        merge(&mut self.targets.foreign, &[ForeignPath::default()]);
        self.is_open = true;
    }
}

pub(super) fn merge<T: Clone + PartialEq>(into: &mut Vec<T>, from: &[T]) {
    for value in from {
        if !into.contains(value) {
            into.push(value.clone());
        }
    }
}
