//! Joins an `if` whose whole body is another `if`, where neither has an `else`.

use crate::analysis::kinds;
use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::NodeId;
use syn::{BinOp, Expr};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable() {
        edits.offer_all(program, joined(program, node));
    }
}

fn joined(program: &Program<'_>, outer: NodeId) -> Option<Edit> {
    let first = condition(program, outer)?;
    let body = program.index.last_child(outer)?;
    let inner =
        kinds::tail(program, body).filter(|&inner| program.extent(inner).start == first.end + 1)?;
    let (second, end) = (condition(program, inner)?, program.extent(body).end);
    let edit = Edit::replacing(first.end..second.start, Code::new("&&")).delete_token(end - 1);
    Some(edit.guard(first).guard(second).guard(end - 2..end - 1))
}

/// The condition of an `if` with no `else`, if it can be an operand of `&&` as it is.
fn condition(program: &Program<'_>, node: NodeId) -> Option<crate::text::token::Extent> {
    let Expr::If(
        branch @ syn::ExprIf {
            else_branch: None, ..
        },
    ) = program.expr(node)?
    else {
        return None;
    };
    let extent = branch.attrs.is_empty().then(|| program.extent(node + 1))?;
    let is_loose =
        matches!(&*branch.cond, Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)));
    let is_open = extent
        .clone()
        .any(|at| matches!(program.text(at), "let" | "return" | "break" | "continue"));
    (!is_loose && !is_open).then_some(extent)
}
