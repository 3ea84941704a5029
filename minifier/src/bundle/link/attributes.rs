//! Attributes that speak of a whole crate.

use super::{Additions, Linker};
use crate::api::options::Edition;
use crate::bundle::Problem;
use crate::bundle::crates::ROOT;
use crate::bundle::layout::{Layout, Zone};
use crate::text::literal::string_value;

/// What a module can carry as well as a crate.
const KEPT: [&str; 5] = [
    "allow",
    "cfg",
    "deprecated",
    "macro_use",
    "no_implicit_prelude",
];
const LIMITS: [&str; 2] = ["recursion_limit", "type_length_limit"];

/// Whether the crate may do without `std`.
pub(super) fn is_no_std(layout: &Layout) -> bool {
    (layout.inner_attributes(None)).any(|open| mentions(layout, open, "no_std"))
}

fn mentions(layout: &Layout, open: usize, word: &str) -> bool {
    layout.inside(open).any(|at| layout.text(at) == word)
}

impl Linker<'_, '_> {
    pub(super) fn rewrite_attributes(
        &self,
        owner: usize,
        out: &mut Additions,
    ) -> Result<(), Problem> {
        let layout = &self.layouts[owner];
        for open in layout.inner_attributes(None) {
            let (name, whole) = (layout.text(open + 1), layout.attribute_extent(open));
            let enables_features = layout
                .inside(open)
                .any(|at| layout.reads(at, &["feature", "("]));
            let is_kept = if LIMITS.contains(&name) {
                false
            } else if enables_features && name != "doc" {
                out.root_attributes.extend(features(layout, open));
                false
            } else if owner != ROOT {
                KEPT.contains(&name) || (name == "cfg_attr" && mentions(layout, open, "allow"))
            } else if name == "no_implicit_prelude" {
                let message = "this would take the prelude from the bundled crates too";
                return Err(Problem::new(layout.origin(open), message));
            } else if self.has_std && mentions(layout, open, "no_std") {
                let needs_core = self.crates[ROOT].edition == Some(Edition::E2015)
                    && !self.outlines[ROOT].binds(None, "core");
                out.root_items
                    .extend(needs_core.then(|| "extern crate core;".to_owned()));
                false
            } else {
                true
            };
            if !is_kept {
                out.edits.remove(whole);
            }
        }
        relax_lints(layout, out);
        if owner != ROOT {
            drop_tool_attributes(layout, out);
        }
        Ok(())
    }

    /// The highest of each limit that any crate sets.
    pub(super) fn limits(&self) -> impl Iterator<Item = String> {
        LIMITS.into_iter().filter_map(|name| {
            let values = self.layouts.iter().flat_map(|layout| {
                (layout.inner_attributes(None))
                    .filter(|&open| layout.reads(open + 1, &[name, "="]))
                    .filter_map(|open| string_value(&layout.tokens[open + 3])?.parse::<u64>().ok())
            });
            Some(format!("#![{name}=\"{}\"]", values.max()?))
        })
    }
}

/// One attribute for each feature, so that those that several crates ask for can be merged.
fn features(layout: &Layout, open: usize) -> Vec<String> {
    if layout.text(open + 1) != "feature" {
        return vec![layout.spell(layout.attribute_extent(open))];
    }
    let features = layout.split_at_commas(layout.inside(open + 2));
    (features.into_iter())
        .map(|feature| format!("#![feature({})]", layout.spell(feature)))
        .collect()
}

/// A lint that one crate denies would now see the others, and a library's unused items.
fn relax_lints(layout: &Layout, out: &mut Additions) {
    for (index, token) in layout.tokens.iter().enumerate() {
        if !token.is_any(&["deny", "forbid"])
            || layout.text(index + 1) != "("
            || !layout.is_live(index)
        {
            continue;
        }
        let Some(open) = layout.parent(index) else {
            continue;
        };
        if layout.opens_attribute(open) && layout.zone(open) == Zone::Code {
            out.edits.remove(layout.attribute_extent(open));
        } else if layout.opens_attribute(open) || layout.text_before(open) == "cfg_attr" {
            out.edits.replace_token(index, "warn");
        }
    }
}

/// rustc treats a macro under one of these as generated, and will not import it by path.
fn drop_tool_attributes(layout: &Layout, out: &mut Additions) {
    for open in (0..layout.tokens.len()).filter_map(|at| layout.attribute_at(at)) {
        if matches!(
            layout.text(open + 1),
            "clippy" | "rustfmt" | "rust_analyzer"
        ) && layout.zone(open) == Zone::Code
        {
            out.edits.remove(layout.attribute_extent(open));
        }
    }
}
