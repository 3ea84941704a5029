//! Removes the items, methods and imports that nothing alive can reach.

mod graph;

use crate::analysis::program::Program;
use crate::edit::imports;
use crate::edit::{Edit, Edits};
use crate::syntax::Syntax;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let alive = graph::reach(program);
    let mut deleted_until = 0;
    for (node, syntax) in program.editable() {
        if node < deleted_until || !program.index.nodes[node].is_item() {
            continue;
        }
        if !alive.has_item(node) {
            deleted_until = program.index.subtree(node).end;
            edits.take(Edit::deleting(program.extent(node)));
        } else if matches!(syntax, Syntax::Item(syn::Item::Use(_)))
            && !program
                .resolution
                .scopes
                .declared_by(node)
                .iter()
                .all(|&leaf| alive.has_import(leaf))
        {
            edits.take_all(imports::retaining(program, node, |leaf| {
                alive.has_import(leaf)
            }));
        }
    }
}
