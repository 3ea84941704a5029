//! What evaluating a piece of code may do, and whether two pieces may change places.

mod access;
mod steps;

pub(crate) use access::Access;

use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if};
use crate::analysis::{borrows, jumps, scoping};
use crate::syntax::{NodeId, Syntax};
use steps::is_noisy;
use syn::{Expr, Stmt};

/// Larger code is not looked into, which keeps the time linear.
const LARGEST: usize = 2_000;

#[derive(Clone, Default)]
pub(crate) struct Effects {
    /// Of the variables that are declared outside the code.
    pub accesses: Vec<Access>,
    /// It runs code that is not known, which may print, read input, change a cell or never return.
    pub is_open: bool,
    pub may_panic: bool,
    /// It has a `break`, `continue`, `return`, `?` or `await` that leaves it.
    pub may_jump: bool,
    /// It reads what open code can change: a static, a cell, or what a raw pointer points to.
    pub observes: bool,
    /// It makes or moves a value whose drop may show, which a panic would then drop.
    pub holds_noisy: bool,
    /// It needs a type to be known already that only inference gives, as `a.pow(2)` does of `a`.
    pub needs_inference: bool,
    /// Its variables are not all known.
    is_unseen: bool,
}

impl Effects {
    pub fn of(program: &Program<'_>, node: NodeId) -> Self {
        let mut effects = Self::default();
        effects.add(program, node);
        effects
    }

    /// Whether it only reads variables, so that it may run any number of times.
    pub fn is_pure(&self) -> bool {
        !self.may_stop() && !self.observes && !self.changes_variables()
    }

    pub fn changes_variables(&self) -> bool {
        self.is_unseen || self.accesses.iter().any(Access::changes)
    }

    pub fn sees_all_variables(&self) -> bool {
        !self.is_unseen
    }

    pub fn count_writes_as_reads(&mut self) {
        for access in &mut self.accesses {
            access.writes = false;
        }
    }

    /// Whether the code after it may never run.
    pub fn may_stop(&self) -> bool {
        self.is_open || self.may_panic || self.may_jump
    }

    /// Adds the effects of an expression or statement, taken as the code around it takes it.
    pub fn add(&mut self, program: &Program<'_>, node: NodeId) {
        let inside = program.index.subtree(node);
        if inside.len() > LARGEST
            || scoping::holds_opaque(program, node)
            || scoping::holds_uncertain_name(program, node)
        {
            (self.is_unseen, self.is_open, self.may_jump) = (true, true, true);
            return;
        }
        self.may_jump |= jumps::leaving(program, node).next().is_some();
        for mention in scoping::outer_mentions(program, node) {
            let access = Access::new(program, mention, node);
            self.holds_noisy |= access.moves && is_noisy(program, &mention.ty(program));
            self.observes |= borrows::may_change_unseen(program, mention);
            self.accesses.push(access);
        }
        let mut next = inside.start;
        while next < inside.end {
            self.add_step(program, next);
            // Making a closure or declaring an item runs none of its code.
            next = match program.syntax(next) {
                Syntax::Expr(Expr::Closure(_) | Expr::Async(_) | Expr::Const(_))
                | Syntax::Stmt(Stmt::Item(_))
                | Syntax::Type(_) => program.index.subtree(next).end,
                _ => next + 1,
            };
        }
    }

    /// Whether this code, which runs just before `later`, may run just after it instead.
    pub fn may_pass(&self, program: &Program<'_>, later: &Self) -> Verdict {
        refuse_if(
            self.is_seen_by(later) || later.is_seen_by(self),
            Refusal::EffectsReordered,
        )?;
        let is_unseen = |one: &Self, other: &Self| {
            one.is_unseen && (other.is_unseen || !other.accesses.is_empty())
        };
        refuse_if(
            is_unseen(self, later) || is_unseen(later, self),
            Refusal::Opaque,
        )?;
        for first in &self.accesses {
            // `let n = f(&v); v[0].pow(2)`: the call may be what tells rustc the type in `v`.
            let may_settle = later.needs_inference && !first.mention.ty(program).is_exact();
            refuse_if(may_settle, Refusal::TypeChanges)?;
            let conflicts = |second: &Access| first.conflicts_with(program, second);
            refuse_if(
                later.accesses.iter().any(conflicts),
                Refusal::VariableConflict,
            )?;
        }
        Ok(())
    }

    /// Whether it shows in `other` if this code has run, or has stopped the program first.
    fn is_seen_by(&self, other: &Self) -> bool {
        // `finish(guard, parse(text))`: a panic in `parse` now drops the guard first.
        let leaves_trace = other.may_stop() || other.holds_noisy;
        // After a `continue`, or in a destructor during a panic, a variable can still be read.
        let changes = |access: &Access| access.writes || (access.moves && self.may_jump);
        (self.may_stop() && (leaves_trace || other.accesses.iter().any(changes)))
            || (self.is_open && other.observes)
            || (self.observes && other.changes_variables())
    }
}
