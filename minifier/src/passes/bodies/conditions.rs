//! Joins an `if` whose whole body is another `if`, where neither has an `else`.

use crate::analysis::kinds;
use crate::analysis::precedence::{Precedence, Shape};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, require};
use crate::api::options::Edition;
use crate::edit::{Code, Edit, Edits};
use crate::scan::versions;
use crate::syntax::NodeId;
use crate::text::token::Extent;
use syn::{BinOp, Expr};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable() {
        edits.offer_all(program, joined(program, node));
    }
}

fn joined(program: &Program<'_>, outer: NodeId) -> Verdict<Edit> {
    let body = lone_branch(program, outer)?;
    let inner = kinds::tail(program, body)
        .filter(|&inner| program.extent(inner).start == program.extent(body).start + 1)
        .ok_or(Refusal::OtherForm)?;
    lone_branch(program, inner)?;
    let (first, second) = (operand(program, outer + 1)?, operand(program, inner + 1)?);
    let end = program.extent(body).end;
    let edit = Edit::replacing(first.end..second.start, Code::new("&&")).delete_token(end - 1);
    Ok(edit.guard(first).guard(second).guard(end - 2..end - 1))
}

/// The body of an `if` with no `else`.
fn lone_branch(program: &Program<'_>, node: NodeId) -> Verdict<NodeId> {
    match program.expr(node) {
        Some(Expr::If(branch)) if branch.else_branch.is_none() && branch.attrs.is_empty() => {
            program.index.last_child(node).ok_or(Refusal::OtherForm)
        }
        _ => Err(Refusal::OtherForm),
    }
}

/// A condition that can be an operand of `&&` as it is, which `a || b` cannot.
fn operand(program: &Program<'_>, condition: NodeId) -> Verdict<Extent> {
    let settings = program.settings;
    match program.expr(condition) {
        Some(Expr::Let(_)) => require(
            settings.is_at_least(Edition::E2024) && settings.has_rust(versions::LET_CHAINS),
            Refusal::RustTooOld,
        )?,
        Some(Expr::Binary(binary)) if matches!(binary.op, BinOp::And(_)) => {
            for part in program.operands(condition) {
                operand(program, part)?;
            }
        }
        _ => require(
            Shape::of(program, condition).precedence() > Precedence::And,
            Refusal::OtherForm,
        )?,
    }
    Ok(program.extent(condition))
}
