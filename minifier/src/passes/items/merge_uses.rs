//! Merges the `use` declarations of one scope into one tree.

use crate::analysis::globs::Ordered;
use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::imports::{self, Leaf};
use crate::edit::{Edit, Edits};
use crate::resolve::{Role, ScopeId, SymbolId};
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
        if !leaves.is_empty() && leaves.iter().all(|&leaf| can_move_up(program, leaf)) {
            let head = (program.extent(node).start..id(item.use_token.span))
                .map(|at| program.text(at))
                .collect();
            groups
                .entry((scoping::scope_of(program, node), head))
                .or_default()
                .push(node);
        }
    }
    for ((scope, _), mut nodes) in groups {
        let are_neighbours =
            |&a: &NodeId, &b: &NodeId| program.extent(a).end == program.extent(b).start;
        match program.ordered_imports(scope) {
            None => merge(program, &nodes, edits),
            Some(Ordered::Globs) => {
                leave_out_overtaking(program, scope, &mut nodes);
                merge(program, &nodes, edits);
            }
            Some(Ordered::All) => nodes
                .chunk_by(are_neighbours)
                .for_each(|run| merge(program, run, edits)),
        }
    }
}

fn merge(program: &Program<'_>, nodes: &[NodeId], edits: &mut Edits) {
    // All move up: further down, `use vec as list` might come after a `macro_rules! vec`.
    let leaves: Vec<Leaf> = nodes
        .iter()
        .flat_map(|&node| program.resolution.scopes.declared_by(node))
        .filter_map(|&symbol| Leaf::of(program, symbol))
        .collect();
    let Some(extent) = imports::tree_extent(program, nodes[0]) else {
        return;
    };
    let edit = Edit::replacing(extent, imports::tree(program, &leaves));
    edits.offer(
        program,
        nodes[1..]
            .iter()
            .fold(edit, |edit, &node| edit.delete(program.extent(node))),
    );
}

/// In `use a::B; pub use std::io::*; use std::fmt::*;` the last must stay behind the second.
fn leave_out_overtaking(program: &Program<'_>, scope: ScopeId, nodes: &mut Vec<NodeId>) {
    let all = &program.resolution.scopes;
    let holders = all.scopes[scope].globs.iter();
    let holders = holders.map(|&glob| program.resolution.symbols[glob].node);
    let first_outside = holders
        .filter(|node| nodes.len() > 1 && *node > nodes[0] && nodes.binary_search(node).is_err())
        .min();
    if let Some(barrier) = first_outside {
        let is_glob = |&leaf: &SymbolId| program.role(leaf) == Role::Glob;
        nodes.retain(|&node| node < barrier || !all.declared_by(node).iter().any(is_glob));
    }
}

/// In `macro_rules! square { .. } use square as sq;` the `use` must come second. The definition may
/// also be hidden in the input of another crate's macro.
fn can_move_up(program: &Program<'_>, leaf: SymbolId) -> bool {
    let Some(import) = &program.resolution.scopes.entries[leaf].import else {
        return false;
    };
    match &import.path[..] {
        [] => false,
        [(name, _)] if program.role(leaf) == Role::Import => {
            import.textual_macros.is_empty() && !program.pins.mentions.names.contains(name)
        }
        _ => true,
    }
}
