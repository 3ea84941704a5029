//! Removes a `;` after a statement whose value is `()` anyway, and a `let _ =` that only drops.

use crate::analysis::inference::{self, Ty};
use crate::analysis::precedence;
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::unit::{self, Expected};
use crate::edit::{Edit, Edits};
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Kind;
use syn::{Expr, Pat, Stmt};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let Syntax::Stmt(statement) = syntax else {
            continue;
        };
        let extent = program.extent(node);
        if let Some(value) = discarded(program, node) {
            let start = program.extent(value).start;
            edits.offer(
                program,
                Edit::deleting(extent.start..start)
                    .guard(start..start + 1)
                    .guard_around(&extent),
            );
        } else if program.text(extent.end - 1) == ";" && may_go(program, node, statement).is_ok() {
            edits.offer(
                program,
                Edit::deleting(extent.end - 1..extent.end)
                    .guard(extent.end - 2..extent.end - 1)
                    .guard_around(&extent),
            );
        }
    }
}

/// The call in `let _ = call;` or `_ = call;`.
fn discarded(program: &Program<'_>, statement: NodeId) -> Option<NodeId> {
    let value = match (Let::at(program, statement), program.syntax(statement)) {
        (
            Some(Let {
                pattern,
                ty: None,
                value,
                ..
            }),
            _,
        ) if matches!(program.syntax(pattern), Syntax::Pat(Pat::Wild(_))) => value,
        (_, Syntax::Stmt(Stmt::Expr(Expr::Assign(assign), Some(_))))
            if matches!(*assign.left, Expr::Infer(_)) && assign.attrs.is_empty() =>
        {
            program.operands(statement + 1).last()?
        }
        _ => return None,
    };
    // A statement that starts with a block or a macro may end there.
    let start = program.extent(value).start;
    let starts_with_name = (program.token(start).is_name()
        || program.text(start) == "self"
        || program.token(start).kind == Kind::Literal)
        && program.text(start + 1) != "!";
    (matches!(
        program.expr(value),
        Some(Expr::Call(_) | Expr::MethodCall(_))
    ) && starts_with_name
        && !temporaries::extends_temporary(program, value))
    .then_some(value)
}

/// Whether the `;` at the end of a statement can go.
fn may_go(program: &Program<'_>, node: NodeId, statement: &Stmt) -> Verdict {
    let start = program.extent(node).start;
    let value = match statement {
        Stmt::Expr(Expr::Verbatim(tokens), _) => {
            return require(
                tokens.is_empty() && program.tree.text_before(start) == ";",
                Refusal::OtherForm,
            );
        }
        Stmt::Expr(..) => node + 1,
        Stmt::Macro(_) => node,
        _ => return Err(Refusal::OtherForm),
    };
    if statements::following(program, node).is_some() {
        let ends_itself = program.expr(value).is_some_and(precedence::is_block_like);
        require(
            ends_itself && statements::is_surely_followed(program, node),
            Refusal::OtherForm,
        )?;
        return require(unit::is_unit(program, value), Refusal::TypeChanges);
    }
    refuse_if(program.text(start) == "#", Refusal::OtherForm)?;
    let is_panic = program.call(value).is_some() && inference::type_of(program, value) == Ty::Never;
    require(
        keeps_block_type(program, node, value, is_panic),
        Refusal::TypeChanges,
    )?;
    // Before edition 2024, the temporaries of a tail outlive the block's variables.
    let leaves_temporaries = || match statement {
        Stmt::Macro(_) => {
            !is_panic && temporaries::call_leaves_temporaries(program, node, Temporaries::Noisy)
        }
        _ => temporaries::leaves_temporaries(program, value, Temporaries::Noisy),
    };
    let drops_in_time = temporaries::tail_drops_in_time(program, program.parent(node));
    require(drops_in_time || !leaves_temporaries(), Refusal::DropMoves)
}

/// Whether a block has the same type when the `value` of its `last` statement becomes its tail.
fn keeps_block_type(program: &Program<'_>, last: NodeId, value: NodeId, is_panic: bool) -> bool {
    let block = program.parent(last);
    // `{ exit(1); f(); }` never finishes and can have any type, but `{ exit(1); f() }` is `()`.
    let may_diverge = |statement: NodeId| match statement == last {
        true => unit::head_may_diverge(program, statement),
        false => unit::may_diverge(program, statement),
    };
    match (program.expr(value), unit::expected(program, block)) {
        (Some(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_)), _) => true,
        (_, Expected::Unit) => {
            is_panic
                || unit::is_unit(program, value)
                || inference::type_of(program, value) == Ty::Never
        }
        (_, Expected::Nothing) => {
            unit::is_unit(program, value) && !program.index.children(block).any(may_diverge)
        }
        (_, Expected::Unknown) => false,
    }
}
