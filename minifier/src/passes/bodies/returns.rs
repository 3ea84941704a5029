//! Removes a `return` that is the last thing a function does.

use crate::analysis::precedence::{self, Shape};
use crate::analysis::program::Program;
use crate::analysis::statements;
use crate::analysis::temporaries::{self, Temporaries};
use crate::edit::{Edit, Edits};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        if matches!(syntax, Syntax::Expr(Expr::Return(jump)) if jump.attrs.is_empty()) {
            edits.offer_all(program, remove(program, node));
        }
    }
}

fn remove(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let (extent, holder) = (program.extent(node), program.parent(node));
    let is_statement = matches!(program.syntax(holder), Syntax::Stmt(_));
    let mut drops_in_time = true;
    for inner in program.index.ancestors(node) {
        let outer = program.parent(inner);
        let is_first = program.operands(outer).next() == Some(inner);
        match program.syntax(outer) {
            Syntax::Stmt(Stmt::Expr(_, semicolon))
                if (semicolon.is_none() || inner == node)
                    && statements::following(program, outer).is_none() => {}
            Syntax::Block(_) => {
                drops_in_time &= inner != holder || temporaries::tail_drops_in_time(program, outer)
            }
            Syntax::Expr(Expr::If(branch)) if branch.else_branch.is_some() && !is_first => {}
            Syntax::Expr(Expr::Match(_)) if !is_first => {}
            Syntax::Expr(Expr::Block(_)) if !program.has_attributes(outer) => {
                drops_in_time &= program
                    .settings
                    .is_at_least(crate::api::options::Edition::E2024)
                    || matches!(
                        program.syntax(program.parent(outer)),
                        Syntax::Arm(_) | Syntax::Expr(Expr::If(_))
                    )
            }
            Syntax::Arm(_) if program.expr(inner).is_some() => {}
            // Branches must agree on one type, where each `return` could coerce by itself.
            Syntax::Item(syn::Item::Fn(syn::ItemFn { sig, .. }))
            | Syntax::ImplItem(syn::ImplItem::Fn(syn::ImplItemFn { sig, .. })) => {
                let is_direct = inner == program.parent(holder);
                let header = crate::syntax::stream::id(sig.paren_token.span.close())
                    ..program.extent(inner).start;
                (is_direct
                    || !header
                        .clone()
                        .any(|at| matches!(program.text(at), "impl" | "dyn")))
                .then_some(())?;
                break;
            }
            _ => return None,
        }
    }
    let whole = if is_statement {
        program.extent(holder)
    } else {
        extent.clone()
    };
    let Some(value) = program.operands(node).next() else {
        // Before it may stand a block-like statement, which is `()` and so can be the tail.
        return is_statement.then(|| Edit::deleting(whole.clone()).guard_around(&whole));
    };
    (drops_in_time || !temporaries::leaves_temporaries(program, value, Temporaries::Noisy))
        .then_some(())?;
    (!precedence::needs_parentheses(program, node, Shape::of(program, value))).then_some(())?;
    let edit = Edit::deleting(extent.start..extent.start + 1)
        .guard_around(&whole)
        .guard(extent.start + 1..extent.start + 2);
    Some(if whole.end > extent.end {
        edit.delete_token(extent.end)
    } else {
        edit
    })
}
