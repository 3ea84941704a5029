//! Removes `#[cfg(test)] mod .. { .. }` before the first analysis.
//!
//! The `tests` pass would do it too. But these modules are often a third of a crate, and the first
//! round would spend its time on them and take all that they use for alive.

use crate::scan::attributes;
use crate::syntax::{quick, stream};
use crate::text::token::{Extent, Token, Tree};

pub(crate) fn strip(tokens: &mut Vec<Token>) {
    let tree = Tree::new(tokens);
    let mut modules: Vec<Extent> = Vec::new();
    find(&tree, 0..tokens.len(), &mut modules);
    if modules.is_empty() {
        return;
    }
    // A syntax error is left for the analysis to report.
    stream::learn_literals(&tree);
    modules.retain(|module| quick::parse(&tree, module.clone(), |parser| parser.item()).is_some());
    let mut is_dropped = vec![false; tokens.len()];
    modules
        .into_iter()
        .for_each(|module| is_dropped[module].fill(true));
    let mut is_dropped = is_dropped.into_iter();
    tokens.retain(|_| is_dropped.next() == Some(false));
}

/// Adds the test modules among `items`, and those in the other modules there.
fn find(tree: &Tree<'_>, items: Extent, modules: &mut Vec<Extent>) {
    let (mut start, mut is_test) = (items.start, false);
    for at in tree.children(items) {
        match tree.text(at) {
            "[" if tree.text_before(at) == "!" => (start, is_test) = (tree.skip(at), false),
            "[" => is_test |= tree.reads(at + 1, &["cfg", "(", "test", ")", "]"]),
            "{" | ";" => {
                let is_module = tree.text(at) == "{" && tree.text(at.wrapping_sub(2)) == "mod";
                if is_module && is_test {
                    modules.push(start..tree.skip(at));
                } else if is_module && !is_macro_input(tree, start..at) {
                    find(tree, tree.inside(at), modules);
                }
                (start, is_test) = (tree.skip(at), false);
            }
            _ => {}
        }
    }
}

fn is_macro_input(tree: &Tree<'_>, head: Extent) -> bool {
    let mut brackets = tree.children(head).filter_map(|at| tree.attribute_at(at));
    brackets.any(|open| attributes::is_procedural(tree, open))
}
