//! What a piece of code does to one variable.

use super::LARGEST;
use crate::analysis::program::Program;
use crate::analysis::scoping::Mention;
use crate::analysis::usage::{self, Usage};
use crate::analysis::{borrows, qualities, types};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat};

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub mention: Mention,
    /// It is assigned to or borrowed mutably.
    pub writes: bool,
    pub moves: bool,
}

impl Access {
    /// How the code of `whole` takes the variable at `mention`.
    pub fn new(program: &Program<'_>, mention: Mention, whole: NodeId) -> Self {
        let held = qualities::of(program, &mention.ty(program));
        let may_write = held.may_borrow_mutably
            || mention
                .variable
                .is_none_or(|variable| !types::is_immutable(program, variable));
        let place = usage::whole_place(program, mention.node);
        let (writes, moves) = match usage::of(program, place) {
            _ if mention.is_capture => (false, false),
            Usage::Borrowed => (false, false),
            Usage::Mutated | Usage::Assigned => (true, false),
            Usage::Value if qualities::of_node(program, place).is_copy => (false, false),
            // Passing a `&mut` on borrows from it.
            Usage::Value => (held.may_borrow_mutably, true),
            Usage::Matched if !has_ref_mut(program, place) => (held.may_borrow_mutably, true),
            _ => (may_write, true),
        };
        let is_moved_in = |outer: NodeId| match program.expr(outer) {
            Some(Expr::Closure(closure)) => closure.capture.is_some(),
            expr => matches!(expr, Some(Expr::Async(_))),
        };
        let around = program.index.ancestors(mention.node);
        let is_captured = around.take_while(|&outer| outer >= whole).any(is_moved_in);
        Self {
            mention,
            writes,
            moves: (moves || is_captured) && !held.is_copy,
        }
    }

    pub fn changes(&self) -> bool {
        self.writes || self.moves
    }

    pub(super) fn conflicts_with(&self, program: &Program<'_>, later: &Self) -> bool {
        if self.mention.variable == later.mention.variable {
            return self.changes() || later.changes();
        }
        // `let n = view.len(); text.clear();` would keep the borrow in `view` alive too long.
        let is_exclusive = qualities::of(program, &self.mention.ty(program)).may_borrow_mutably;
        (later.changes() || is_exclusive)
            && borrows::may_borrow_from(program, self.mention, later.mention)
    }
}

/// Whether the patterns that `place` is matched against may borrow it mutably.
fn has_ref_mut(program: &Program<'_>, place: NodeId) -> bool {
    let mut inside = program
        .index
        .subtree(program.parent(place))
        .take(LARGEST + 1);
    inside.len() > LARGEST
        || inside.any(|node| {
            matches!(program.syntax(node), Syntax::Pat(Pat::Ident(binding))
                if binding.by_ref.is_some() && binding.mutability.is_some())
        })
}
