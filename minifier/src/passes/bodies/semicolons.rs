//! Removes a `;` after a statement whose value is `()` anyway, and a `let _ =` that only drops.

use crate::analysis::precedence;
use crate::analysis::program::Program;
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
        } else if program.text(extent.end - 1) == ";" && is_needless(program, node, statement) {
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

fn is_needless(program: &Program<'_>, node: NodeId, statement: &Stmt) -> bool {
    let value = match statement {
        Stmt::Expr(Expr::Verbatim(tokens), _) => {
            return tokens.is_empty()
                && program.tree.text_before(program.extent(node).start) == ";";
        }
        Stmt::Expr(..) => node + 1,
        Stmt::Macro(_) => node,
        _ => return false,
    };
    if statements::following(program, node).is_some() {
        return statements::is_surely_followed(program, node)
            && program.expr(value).is_some_and(precedence::is_block_like)
            && unit::is_unit(program, value);
    }
    let block = program.parent(node);
    let is_jump = matches!(
        program.expr(value),
        Some(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
    );
    let is_panic = program
        .call(value)
        .and_then(|call| call.standard())
        .is_some_and(|(name, ..)| {
            matches!(name, "panic" | "unreachable" | "todo" | "unimplemented")
        });
    // A block that never finishes can have any type, but one with a tail has the tail's.
    let may_diverge = |statement: NodeId| match statement == node {
        true => unit::head_may_diverge(program, statement),
        false => unit::may_diverge(program, statement),
    };
    let keeps_type = || match unit::expected(program, block) {
        _ if is_jump => true,
        Expected::Unit => is_panic || unit::is_unit(program, value),
        Expected::Nothing => {
            unit::is_unit(program, value) && !program.index.children(block).any(may_diverge)
        }
        Expected::Unknown => false,
    };
    let leaves_temporaries = || match statement {
        Stmt::Macro(_) => {
            !is_panic && temporaries::call_leaves_temporaries(program, node, Temporaries::Noisy)
        }
        _ => temporaries::leaves_temporaries(program, value, Temporaries::Noisy),
    };
    program.text(program.extent(node).start) != "#"
        && keeps_type()
        && (temporaries::tail_drops_in_time(program, block) || !leaves_temporaries())
}
