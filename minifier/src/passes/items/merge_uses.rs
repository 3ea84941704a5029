//! Merges the `use` declarations of one scope into one tree.

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::imports::{self, Leaf};
use crate::edit::{Edit, Edits};
use crate::resolve::ScopeId;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use std::collections::BTreeMap;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    // Only those with the same attributes and visibility can share a tree.
    let mut groups: BTreeMap<(ScopeId, Vec<&str>), Vec<NodeId>> = BTreeMap::new();
    for (node, syntax) in program.editable() {
        let Syntax::Item(syn::Item::Use(item)) = syntax else {
            continue;
        };
        let leaves = program.resolution.scopes.declared_by(node);
        // A `macro_rules` is found by its place in the text.
        let is_movable = |&leaf: &usize| {
            program.resolution.scopes.entries[leaf]
                .import
                .as_ref()
                .is_some_and(|import| import.textual_macros.is_empty() && !import.path.is_empty())
        };
        if !leaves.is_empty()
            && leaves.iter().all(is_movable)
            && !leaves.iter().any(|&leaf| {
                program.pins.mentions.names.contains("macro_rules")
                    && program.pins.reason(leaf).is_some()
            })
        {
            let head = (program.extent(node).start..id(item.use_token.span))
                .map(|at| program.text(at))
                .collect();
            groups
                .entry((scoping::scope_of(program, node), head))
                .or_default()
                .push(node);
        }
    }
    for nodes in groups.values() {
        // A path of one segment could come to see a macro if it moved down, so all move up.
        let leaves: Vec<Leaf> = nodes
            .iter()
            .flat_map(|&node| program.resolution.scopes.declared_by(node))
            .filter_map(|&symbol| Leaf::of(program, symbol))
            .collect();
        let Some(extent) = imports::tree_extent(program, nodes[0]) else {
            continue;
        };
        let edit = Edit::replacing(
            extent,
            imports::tree(program, &leaves.iter().collect::<Vec<&Leaf>>()),
        );
        edits.offer(
            program,
            nodes[1..]
                .iter()
                .fold(edit, |edit, &node| edit.delete(program.extent(node))),
        );
    }
}
