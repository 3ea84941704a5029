//! Removes the rules that no call matches, and the punctuation that definitions and calls can spare.

use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::Syntax;
use crate::syntax::stream::id;
use crate::text::token::Kind;
use syn::Item;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let Syntax::Item(Item::Macro(item)) = syntax else {
            continue;
        };
        let open = id(item.mac.delimiter.span().join());
        let close = program.tree.partner(open);
        // With braces an item needs no `;`.
        if item.semi_token.is_some() && program.text(open) != "{" {
            edits.offer(
                program,
                Edit::replacing(open..open + 1, Code::new("{"))
                    .replace(close..close + 2, Code::new("}")),
            );
        }
        let Some(&symbol) = program.resolution.scopes.declared_by(node).first() else {
            continue;
        };
        let Some(Some(rules)) = program.index.macros.rules.get(&(open - 1)) else {
            continue;
        };
        let is_used = |start: usize| program.index.macros.used_rules.contains(&start);
        let is_closed = !program.pins.mentions.escaped.contains(&symbol)
            && rules.iter().any(|rule| is_used(rule.extent.start));
        for rule in rules
            .iter()
            .filter(|rule| is_closed && !is_used(rule.extent.start))
        {
            edits.offer(
                program,
                Edit::deleting(rule.extent.start..(rule.extent.end + 1).min(close)),
            );
        }
        if program.text(close - 1) == ";" {
            edits.offer(program, Edit::deleting(close - 1..close));
        }
        for rule in rules {
            trailing_commas(program, program.tree.partner(rule.extent.end - 1), edits);
        }
    }
}

/// Deletes commas before a `}` or `]` in a rule's body, wherever no macro reads them.
fn trailing_commas(program: &Program<'_>, body: usize, edits: &mut Edits) {
    let tree = &program.tree;
    let mut at = body + 1;
    while at < tree.partner(body) {
        if tree.text(at) == "!" && tree.kind(at + 1) == Some(Kind::Open)
            || tree.macro_definition_at(at).is_some()
        {
            at = tree.skip(tree.macro_definition_at(at).unwrap_or(at + 1));
            continue;
        }
        let closes_list = matches!(tree.text(at + 1), "}" | "]") && at + 1 != tree.partner(body);
        if tree.text(at) == "," && closes_list && is_plain_group(program, tree.partner(at + 1)) {
            edits.offer(program, Edit::deleting(at..at + 1));
        }
        at += 1;
    }
}

/// In `$($call)* [1,]` the repetition may end in `name!`, and that macro would see the comma.
fn is_plain_group(program: &Program<'_>, open: usize) -> bool {
    !matches!(program.tree.text_before(open), "*" | "+" | "?") && !program.token(open).space_matters
}
