//! Finds the types that decide whether a method's result borrows from `self`.
//!
//! In `fn get(self: &Table, key: &str) -> &str` the result borrows from `self`. With an alias in
//! the place of `Table`, there or after `impl`, it borrows from `key`.

use crate::analysis::program::Program;
use crate::syntax::{NodeId, Syntax};
use syn::{ImplItem, Item};

/// Whether the type at `node` must neither become an alias nor stop being one.
pub(super) fn decides_elision(program: &Program<'_>, node: NodeId) -> bool {
    let is_type = |&outer: &NodeId| matches!(program.syntax(outer), Syntax::Type(_));
    let Some(whole) = program.index.ancestors(node).take_while(is_type).last() else {
        return false;
    };
    let holder = program.parent(whole);
    match program.syntax(holder) {
        Syntax::Item(Item::Impl(_)) => program
            .index
            .subtree(holder)
            .filter(|&member| matches!(program.syntax(member), Syntax::ImplItem(ImplItem::Fn(_))))
            .flat_map(|method| program.index.children(method))
            .any(|part| is_receiver_type(program, part)),
        _ => is_receiver_type(program, whole),
    }
}

fn is_receiver_type(program: &Program<'_>, node: NodeId) -> bool {
    let start = program.extent(node).start;
    start >= 2 && program.tree.reads(start - 2, &["self", ":"])
}
