//! Edition 2024 rejects `ref` and `&` inside a pattern that looks through a reference. Only types
//! tell where that is, except in two customary places.

use super::Migration;
use crate::bundle::layout::Layout;
use crate::text::token::Extent;

/// Methods whose closure is given references.
const INSPECTORS: [&str; 12] = [
    "filter",
    "find",
    "inspect",
    "max_by",
    "max_by_key",
    "min_by",
    "min_by_key",
    "partition",
    "retain",
    "skip_while",
    "sort_by_key",
    "take_while",
];

impl Migration<'_, '_> {
    /// `.filter(|(a, &b)| …)` becomes `.filter(|&(ref a, &b)| …)`.
    pub(super) fn spell_out_closure_patterns(&mut self) {
        let layout = self.layout;
        for call in layout.occurrences(&["(", "|"]) {
            let is_inspector = layout.text(call.wrapping_sub(2)) == "."
                && INSPECTORS.contains(&layout.text_before(call));
            let parameters = (layout.children(call + 2..layout.partner(call)))
                .take_while(|&at| is_inspector && layout.text(at) != "|");
            let tuples = parameters.filter(|&at| {
                layout.text(at) == "(" && matches!(layout.text_before(at), "|" | ",")
            });
            for tuple in tuples {
                let parts = layout.split_at_commas(layout.inside(tuple));
                let is_explicit =
                    |part: &Extent| matches!(layout.text(part.start), "&" | "ref" | "mut");
                if !parts.iter().any(is_explicit)
                    || !parts.iter().all(|it| it.len() == 1 || is_explicit(it))
                {
                    continue;
                }
                self.edits.insert(tuple, "&");
                for part in parts.iter().filter(|it| layout.tokens[it.start].is_name()) {
                    self.edits.insert(part.start, "ref");
                }
            }
        }
    }

    /// In `match self { A(ref x) => … }` on a borrowed `self`, the `ref` says nothing new.
    pub(super) fn drop_redundant_refs(&mut self) {
        let layout = self.layout;
        for keyword in layout.occurrences(&["match", "self", "{"]) {
            let Some(is_mutable) = self_is_mutable_borrow(layout, keyword) else {
                continue;
            };
            for pattern in arm_patterns(layout, keyword + 2) {
                if pattern.clone().any(|at| layout.text(at) == "&") {
                    continue;
                }
                for at in pattern.filter(|&at| layout.text(at) == "ref") {
                    let is_nested = layout.parent(at) != Some(keyword + 2);
                    if is_nested && is_mutable == (layout.text(at + 1) == "mut") {
                        self.edits.remove(at..at + 1 + usize::from(is_mutable));
                    }
                }
            }
        }
    }
}

/// `None` unless the method around `index` borrows `self`.
fn self_is_mutable_borrow(layout: &Layout, index: usize) -> Option<bool> {
    let keyword = (0..index).rev().find(|&at| layout.text(at) == "fn")?;
    let parameters = layout.parameters(layout.inside(layout.parameter_list(keyword)?));
    let receiver = parameters.first()?;
    let is_borrow = layout.text(receiver.start) == "&" && layout.text(receiver.end - 1) == "self";
    is_borrow.then(|| layout.text(receiver.end - 2) == "mut")
}

/// The patterns of the `match` whose `{` is at `open`, each from the last `,` or arm before it.
fn arm_patterns(layout: &Layout, open: usize) -> Vec<Extent> {
    let mut patterns: Vec<Extent> = Vec::new();
    let mut start = Some(open + 1);
    for at in layout.children(layout.inside(open)) {
        if layout.reads(at, &["=", ">"]) || layout.text(at) == "if" {
            patterns.extend(start.take().map(|start| start..at));
        } else if layout.text(at) == "," || layout.reads_back(at, 2, &["=", ">", "{"]) {
            start = Some(layout.skip(at));
        }
    }
    patterns
}
