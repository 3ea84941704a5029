//! Finds the code that can print `Debug` text, other than into a panic.

use super::Pinner;
use crate::resolve::Referent;
use crate::scan::standard_library;
use crate::scan::survey::Survey;
use crate::syntax::Syntax;
use crate::syntax::stream::id;
use crate::text::literal;
use crate::text::token::{Extent, Kind, Token};

impl Pinner<'_> {
    /// The first token that asks for it. One in an `impl Debug` does not count: that runs only if
    /// something else asks.
    pub(super) fn debug_site(&self, survey: &Survey) -> Option<usize> {
        let mut is_idle: Vec<bool> = self.table.marked(&self.index.macros.forwarded);
        for extent in &self.pins.mentions.extents {
            is_idle[extent.clone()].fill(false);
        }
        let mut node: usize = 0;
        while let Some(entry) = self.index.nodes.get(node) {
            let inside = self.index.subtree(node);
            let is_impl = self.is_debug_impl(entry.syntax);
            if is_impl {
                let extents = || self.extents_within(node);
                // Such an impl also runs when `unwrap` fails, and then its own output shows.
                let prints = |at: usize| {
                    matches!(
                        self.tree.text(at),
                        "print" | "println" | "eprint" | "eprintln" | "dbg" | "stdout" | "stderr"
                    )
                };
                if !extents().flatten().any(prints) {
                    extents().for_each(|extent| is_idle[extent].fill(true));
                }
            }
            node = if is_impl { inside.end } else { node + 1 };
        }
        let asking = (0..self.table.len()).find(|&at| !is_idle[at] && self.asks_for_debug(at));
        let unknown = self.index.opaque.iter().find(|opaque| opaque.is_unknown);
        let catching = || {
            let catches = |at: &usize| matches!(self.tree.text(*at), "catch_unwind" | "set_hook");
            (0..self.table.len())
                .find(catches)
                .filter(|_| survey.catches_panics)
        };
        asking
            .or(unknown.map(|opaque| opaque.extent.start))
            .or_else(catching)
    }

    /// The tokens of `node`, and those of the expansions in it.
    pub(super) fn extents_within(&self, node: usize) -> impl Iterator<Item = Extent> + '_ {
        let nodes = &self.index.nodes;
        let starts_run = move |&inner: &usize| {
            inner == node
                || (!nodes[inner].is_editable
                    && matches!(nodes[self.index.parent(inner)].syntax, Syntax::Call(_)))
        };
        self.index
            .subtree(node)
            .filter(starts_run)
            .map(|inner| nodes[inner].extent())
    }

    fn is_debug_impl(&self, syntax: Syntax<'_>) -> bool {
        let Syntax::Item(syn::Item::Impl(syn::ItemImpl {
            trait_: Some((path, _)),
            ..
        })) = syntax
        else {
            return false;
        };
        let last = path.segments.last();
        last.is_some_and(|last| self.name_in_std(id(last.ident.span())) == Some("Debug"))
    }

    /// The name under which std has what `token` means.
    pub(super) fn name_in_std(&self, token: usize) -> Option<&str> {
        match &self.names.referents[token] {
            Referent::Foreign(path) if standard_library::is_rooted(path) => {
                path.last().map(|name| name.as_str())
            }
            _ => None,
        }
    }

    pub(super) fn asks_for_debug(&self, at: usize) -> bool {
        let tree = &self.tree;
        let token: &Token = &tree.tokens[at];
        if token.kind == Kind::Literal {
            let has_debug_slot = |value: String| {
                let mut rests = value.split('?').skip(1);
                rests.any(|rest| rest.trim_start().starts_with('}'))
            };
            return token.is_string()
                && token.text.contains(['?', '\\'])
                && literal::string_value(token).is_none_or(has_debug_slot);
        }
        match token.text.as_str() {
            "fmt" => {
                let owner: usize = at.saturating_sub(3);
                let is_other_trait = tree.text_before(at) == ":"
                    && self.name_in_std(owner).is_some_and(|name| {
                        matches!(
                            name,
                            "Display" | "Binary" | "Octal" | "LowerHex" | "UpperHex"
                        )
                    });
                matches!(tree.text_before(at), "." | ":")
                    && tree.text(at + 1) != ":"
                    && !standard_library::CRATES.contains(&tree.text(owner))
                    && !is_other_trait
            }
            "dbg" | "Termination" | "include_str" => true,
            "concat" => matches!(tree.text_before(at), "(" | "," | ":"),
            // A `main` that returns an error prints it.
            "main" => tree.reads(at + 1, &["(", ")", "-"]) || tree.text_before(at) != "fn",
            word => word.starts_with("debug_") && matches!(tree.text_before(at), "." | ":"),
        }
    }
}
