//! Which variables may hold a borrow of which, and for how long.

use crate::analysis::effects::{Access, Effects};
use crate::analysis::inference::{self, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::scoping::{self, Mention};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{context, jumps, kinds, qualities, types};
use crate::resolve::SymbolId;
use crate::scan::known_macros::MacroInput;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

/// How many `let`s are followed back, and how many uses of one variable are looked at.
const REACH: usize = 6;
const MOST_USES: usize = 64;

/// Whether the value of `holder` may borrow from `owner`.
pub(crate) fn may_borrow_from(program: &Program<'_>, holder: Mention, owner: Mention) -> bool {
    may_borrow_within(program, holder, owner, REACH)
}

fn may_borrow_within(program: &Program<'_>, holder: Mention, owner: Mention, reach: usize) -> bool {
    let held = qualities::of(program, &holder.ty(program));
    let is_lent = owner
        .variable
        .is_none_or(|owner| is_ever_borrowed(program, owner));
    let Some(variable) = holder.variable.filter(|_| held.may_borrow && is_lent) else {
        // The borrows in `self` are the caller's.
        return false;
    };
    if !types::is_immutable(program, variable) || reach == 0 {
        return true;
    }
    let declared = program.node_at(program.resolution.symbols[variable].token);
    let Some(source) = inference::source_of(program, variable) else {
        return context::signature(program, program.parent(declared)).is_none();
    };
    // What cannot change borrows only from what its first value named.
    let is_fixed = held.is_plain && !held.may_borrow_mutably;
    let mut named = scoping::outer_mentions(program, source).take(REACH + 1);
    !is_fixed
        || scoping::holds_opaque(program, source)
        || scoping::outer_mentions(program, source)
            .nth(REACH)
            .is_some()
        || named.any(|from| {
            from.variable == owner.variable || may_borrow_within(program, from, owner, reach / 2)
        })
}

/// Whether any use of a variable may make a borrow of it, or through it.
pub(crate) fn is_ever_borrowed(program: &Program<'_>, variable: SymbolId) -> bool {
    let uses = program.uses(variable);
    uses.len() > MOST_USES
        || qualities::of_variable(program, variable).may_borrow_mutably
        || uses
            .iter()
            .any(|used| may_leave_borrow(program, variable, used.token))
}

/// Whether a borrow of `variable` may outlast its use at `token`.
pub(crate) fn may_leave_borrow(program: &Program<'_>, variable: SymbolId, token: usize) -> bool {
    let node = program.node_at(token);
    let declared = program.node_at(program.resolution.symbols[variable].token);
    if scoping::is_captured(program, node, declared) {
        return true;
    }
    let place = usage::whole_place(program, node);
    let holder = program.parent(place);
    match (usage::of(program, place), program.syntax(holder)) {
        (Usage::Value | Usage::Assigned, _) => false,
        (_, Syntax::Expr(Expr::Binary(_))) => false,
        (Usage::Borrowed, Syntax::Call(_)) => {
            program.call(holder).and_then(|call| call.standard_name()) == Some("format_args")
        }
        (Usage::Borrowed | Usage::Mutated, Syntax::Expr(Expr::MethodCall(_))) => {
            let is_std = matches!(
                inference::callee(program, holder),
                inference::Callee::Std(..)
            );
            !is_std || qualities::of_node(program, holder).may_borrow
        }
        _ => true,
    }
}

/// Whether code that does not name the variable may change it, through a raw pointer.
pub(crate) fn may_change_unseen(program: &Program<'_>, mention: Mention) -> bool {
    let is_lent = |variable: SymbolId| is_ever_borrowed(program, variable);
    program.definitions().has_unsafe() && mention.variable.is_none_or(is_lent)
}

/// Whether every borrow of `node` is dead by the time that a temporary in its place is dropped.
///
/// In `for word in text.split(' ') { words.push(word) }` the borrow of `text` lives on in `words`.
pub(crate) fn ends_with_temporary(program: &Program<'_>, node: NodeId, statement: NodeId) -> bool {
    let mut outward = program.index.ancestors(node);
    let last = outward
        .find(|&inner| {
            program.parent(inner) == statement || is_dead_end(program, program.parent(inner))
        })
        .unwrap_or(node);
    let holder = program.parent(last);
    // Printing and comparing pass nothing from one operand to another.
    let reach = if only_reads_operands(program, holder) {
        last
    } else {
        holder
    };
    if reach == node {
        return true;
    }
    let effects = Effects::of(program, reach);
    let breaks_with_value = jumps::leaving(program, reach)
        .any(|jump| matches!(program.expr(jump), Some(Expr::Break(jump)) if jump.expr.is_some()));
    let mut others = effects
        .accesses
        .iter()
        .filter(|access| access.mention.node != node);
    is_dead_end(program, holder)
        && effects.sees_all_variables()
        && !breaks_with_value
        // A raw pointer is a borrow that no type shows.
        && !program.definitions().has_unsafe()
        && !others.any(|access| can_keep_borrow(program, access))
}

fn only_reads_operands(program: &Program<'_>, node: NodeId) -> bool {
    match program.syntax(node) {
        Syntax::Expr(Expr::Binary(binary)) => of_operator(&binary.op) == Precedence::Compare,
        Syntax::Call(_) => matches!(program.call(node).and_then(|call| call.standard()),
            Some((name, MacroInput::Format(_), _)) if name != "format_args"),
        _ => false,
    }
}

/// Whether the value of `node` cannot pass on a borrow that one of its operands holds.
fn is_dead_end(program: &Program<'_>, node: NodeId) -> bool {
    match program.syntax(node) {
        _ if only_reads_operands(program, node) => true,
        Syntax::Expr(Expr::Let(_)) => false,
        // `&pair.0` borrows the pair, though `pair.0` is a number.
        Syntax::Expr(_)
            if kinds::is_place(program, node) && usage::of(program, node) != Usage::Value =>
        {
            false
        }
        Syntax::Expr(_) => !qualities::of_node(program, node).may_borrow,
        Syntax::Stmt(Stmt::Local(local)) => matches!(&local.pat, syn::Pat::Type(typed)
            if !qualities::of(program, &inference::written(program, &typed.ty)).may_borrow),
        // Nothing keeps a statement's value, and a block's could not borrow from its variables.
        syntax => matches!(syntax, Syntax::Stmt(_)),
    }
}

/// Whether a new borrow could be stored in the variable by this use of it.
fn can_keep_borrow(program: &Program<'_>, access: &Access) -> bool {
    let ty = access.mention.ty(program);
    let place = usage::whole_place(program, access.mention.node);
    let is_replaced = place == access.mention.node && usage::of(program, place) == Usage::Assigned;
    let held = match &ty {
        Ty::Reference { target, .. } if !is_replaced => qualities::of(program, target),
        ty => qualities::of(program, ty),
    };
    held.may_borrow && (access.writes || !held.is_plain)
}

/// Whether the first value of a variable is read. If it is not, its borrows end at once:
/// `let mut rest = line.as_str(); line.pop(); rest = "";` compiles.
pub(crate) fn is_first_value_read(program: &Program<'_>, variable: SymbolId) -> bool {
    program.uses(variable).first().is_some_and(|first| {
        let node = program.node_at(first.token);
        let declared = program.node_at(program.resolution.symbols[variable].token);
        // `let _ = rest;` reads nothing, and a closure need not capture what it ignores.
        let is_ignored = scoping::is_captured(program, node, declared)
            && usage::of(program, usage::whole_place(program, node)) == Usage::Matched;
        first.is_capture
            || match usage::of(program, node) {
                Usage::Assigned => false,
                Usage::Matched => !is_ignored && program.tree.text_before(first.token - 1) != "_",
                _ => !is_ignored,
            }
    })
}
