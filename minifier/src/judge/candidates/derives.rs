//! Derives that nothing may need.

use super::{Candidate, is_all_compiled};
use crate::analysis::program::Program;
use crate::edit::Edit;
use crate::scan::{attributes, versions};
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Extent;
use syn::Item;

/// Derives in the order in which they can go: each may need those after it.
const DERIVES: [&str; 9] = [
    "Debug",
    "Default",
    "Hash",
    "Ord",
    "PartialOrd",
    "Eq",
    "PartialEq",
    "Copy",
    "Clone",
];

pub(in crate::judge) fn derives(program: &Program<'_>) -> Vec<Candidate> {
    let is_all_compiled = is_all_compiled(program);
    let types = program.editable().filter(|(_, syntax)| {
        is_all_compiled && matches!(syntax, Syntax::Item(Item::Struct(_) | Item::Enum(_)))
    });
    types
        .filter_map(|(node, _)| derives_of(program, node))
        .flatten()
        .collect()
}

fn derives_of(program: &Program<'_>, node: NodeId) -> Option<Vec<Candidate>> {
    let &symbol = program.resolution.scopes.declared_by(node).first()?;
    let is_exported =
        program.pins.has_outside_users && program.resolution.scopes.entries[symbol].is_public;
    (!is_exported && !program.pins.roots.contains(&symbol)).then_some(())?;
    let lists = program
        .metas(node)
        .filter(|meta| program.text(meta.start) == "derive");
    let entries: Vec<Extent> = lists
        .flat_map(|meta| attributes::arguments(&program.tree, &meta))
        .collect();
    let entry = |name: &str| {
        entries
            .iter()
            .find(|entry| attributes::std_derive(&program.tree, entry) == Some(name))
    };
    let removal = |name: &str| {
        entry(name).map(|entry| {
            Edit::deleting(entry.start..entry.end + usize::from(program.text(entry.end) == ","))
        })
    };
    let candidate = |name: &'static str| {
        let edit = match name {
            // std takes short cuts for `Copy` and `Eq` types, past a `clone` or `eq` written by hand.
            "Copy" if program.defines_method("clone") => return None,
            "Eq" if program.defines_method("eq") => return None,
            // An older rustc wants `Eq` of a constant that is used as a pattern.
            "Eq" if !program
                .settings
                .has_rust(versions::CONSTANT_PATTERNS_WITHOUT_EQ) =>
            {
                return None;
            }
            // Without `Copy` the derived `clone` has another body.
            "Copy" => removal(name)?.and(removal("Clone")?),
            _ => removal(name)?,
        };
        let words = vec![program.resolution.symbols[symbol].name.clone(), name.into()];
        Some(Candidate {
            pass: "derives",
            edits: vec![edit],
            owner: None,
            body: 0..0,
            extent: entry(name)?.clone(),
            words,
            is_doubtful: name != "Debug",
        })
    };
    Some(DERIVES.into_iter().filter_map(candidate).collect())
}
