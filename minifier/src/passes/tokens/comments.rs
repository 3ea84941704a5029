//! Removes the doc comments that no macro can read, and the lint levels that minifying would trip.
//! Plain comments never leave the lexer.

use crate::scan::attributes;
use crate::scan::known_macros::{self, MacroInput};

use crate::api::options::Level;
use crate::scan::outline::Outline;
use crate::text::token::{Extent, Kind, Token, Tree};

pub(crate) fn strip(tokens: &mut Vec<Token>, outline: &Outline, level: Level) {
    let tree = outline.tree(tokens);
    let is_read = read_by_macros(&tree, outline);
    let mut dropped: Vec<bool> = (0..tokens.len())
        .map(|at| tokens[at].kind == Kind::Doc && !is_read[at])
        .collect();
    let mut relaxed = Vec::new();
    // If a matcher spells a level, then levels in macros' input choose rules.
    let matchers = outline
        .definitions
        .values()
        .flatten()
        .cloned()
        .flat_map(|rules| {
            tree.children(rules)
                .filter(|&at| tree.reads(tree.skip(at), &["=", ">"]))
                .collect::<Vec<usize>>()
        });
    let matchers: Vec<Extent> = matchers
        .map(|open| tree.inside(open))
        .filter(|matcher| {
            matcher
                .clone()
                .any(|at| matches!(tree.text(at), "deny" | "forbid" | "warn"))
        })
        .collect();
    let is_matched = |at: usize| {
        !matchers.is_empty()
            && (is_read[at] || matchers.iter().any(|matcher| matcher.contains(&at)))
    };
    for index in 0..tokens.len() {
        let Some(open) = tree
            .attribute_at(index)
            .filter(|_| !tokens[index].space_matters && !is_matched(index))
        else {
            continue;
        };
        for meta in attributes::unwrapped(&tree, open) {
            let names = |lints: &[&str]| meta.clone().any(|at| lints.contains(&tree.text(at)));
            let is_error = matches!(tree.text(meta.start), "deny" | "forbid");
            let is_tripped = match tree.text(meta.start) {
                // On one line, a block draws warnings that it did not on several.
                "deny" | "forbid" => {
                    level > Level::Whitespace
                        || names(&["missing_docs", "warnings", "unused", "unused_braces"])
                }
                // Under `deny(warnings)` these are errors too.
                "warn" | "expect" => names(&["missing_docs"]),
                _ => false,
            };
            if is_tripped && is_error && meta.start == open + 1 && !is_read[index] {
                dropped[index..tree.skip(open)].fill(true);
            } else if is_tripped {
                relaxed.push(meta.start);
            }
        }
    }
    relaxed
        .into_iter()
        .for_each(|index| tokens[index].text = "allow".into());
    let mut dropped = dropped.into_iter();
    tokens.retain(|_| dropped.next() == Some(false));
}

/// For each token, whether it is in the input of a macro that may look at attributes.
fn read_by_macros(tree: &Tree<'_>, outline: &Outline) -> Vec<bool> {
    let Outline {
        survey,
        definitions,
        ..
    } = outline;
    let mut is_read = vec![false; tree.tokens.len()];
    // Where the doc comments and attributes before the current token begin.
    let mut item_start = 0;
    let mut index = 0;
    while index < tree.tokens.len() {
        let mut next = index + 1;
        if let Some(open) = tree.attribute_at(index) {
            next = tree.skip(open);
            if attributes::is_procedural(tree, open) {
                next = item_end(tree, next);
                is_read[item_start..next].fill(true);
            }
        } else if tree.kind(index) != Some(Kind::Doc) || tree.tokens[index].is_inner_doc() {
            if let Some(open) = tree.macro_call_at(index) {
                let is_code = !matches!(
                    known_macros::at(tree, index, survey),
                    None | Some(MacroInput::Quoted)
                );
                if !is_code
                    || tree.tokens[open + 1].space_matters
                    || definitions.contains_key(&tree.tokens[index].name())
                {
                    next = tree.skip(open);
                    is_read[open..next].fill(true);
                }
            }
            item_start = next;
        }
        index = next;
    }
    is_read
}

/// The end of the item at `start`: its `;`, its body, or the end of what holds it.
fn item_end(tree: &Tree<'_>, start: usize) -> usize {
    let mut rest = tree.children(start..tree.tokens.len());
    match rest.find(|&at| matches!(tree.text(at), ";" | "{") || tree.kind(at) == Some(Kind::Close))
    {
        Some(last) => tree.skip(last),
        None => tree.tokens.len(),
    }
}
