//! Removes the braces around a lone expression.

use crate::analysis::kinds;
use crate::analysis::precedence::{self, Shape};
use crate::analysis::program::Program;
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::values;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable() {
        if program
            .plain_block(node)
            .is_some_and(|block| block.stmts.len() == 1)
        {
            edits.offer_all(program, unwrap(program, node));
        }
    }
}

fn unwrap(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let (extent, holder) = (program.extent(node), program.parent(node));
    let value = kinds::tail(program, node + 1).filter(|&value| {
        !kinds::may_declare(program, program.parent(value)) && !program.has_attributes(value)
    })?;
    let (expr, inside) = (program.expr(value)?, program.extent(value));
    (inside.start == extent.start + 1 && program.text(inside.start) != "#").then_some(())?;
    let fits = || {
        !precedence::is_restricted(program, node)
            && !precedence::needs_parentheses(program, node, Shape::of(program, value))
    };
    let joins_format =
        || is_literal_inside(program, value) && values::shows_if_literal(program, node);
    let mut closing = "";
    match program.syntax(holder) {
        Syntax::Expr(Expr::If(_)) if program.tree.text_before(extent.start) == "else" => {
            matches!(expr, Expr::If(_))
        }
        Syntax::Arm(arm) => {
            let needs_comma = arm.comma.is_none()
                && program.text(extent.end) != "}"
                && !precedence::is_block_like(expr);
            closing = if needs_comma { "," } else { "" };
            fits()
        }
        Syntax::Expr(Expr::Closure(closure)) => {
            matches!(closure.output, syn::ReturnType::Default)
                && fits()
                && matches!(program.text(extent.end), "," | ";" | ")" | "]" | "}")
        }
        // The `else` of a `let` is a block, and a statement is left to `flatten`.
        Syntax::Stmt(Stmt::Expr(..)) => false,
        _ if program.tree.text_before(extent.start) == "else" => false,
        // Braces move or copy a place, and since edition 2024 they end temporaries.
        _ => {
            !kinds::is_place(program, value)
                && !temporaries::leaves_temporaries(program, value, Temporaries::Noisy)
                && !program.is_format_string_position(node)
                && !joins_format()
                && !matches!(
                    program.expr(holder),
                    Some(Expr::Repeat(_) | Expr::Reference(_))
                )
                && fits()
        }
    }
    .then_some(())?;
    let edit = Edit::deleting(extent.start..inside.start)
        .replace(inside.end..extent.end, Code::new(closing));
    Some(
        edit.guard_around(&extent)
            .guard(inside.start..inside.start + 1)
            .guard(inside.end - 1..inside.end),
    )
}

/// Whether `node` is a literal, perhaps behind `&`, parentheses or more braces.
fn is_literal_inside(program: &Program<'_>, node: NodeId) -> bool {
    program.index.subtree(node).all(|inner| {
        matches!(
            program.expr(inner),
            None | Some(Expr::Lit(_) | Expr::Paren(_) | Expr::Reference(_) | Expr::Block(_))
        )
    })
}
