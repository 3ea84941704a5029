//! Whether code has the type `()`, and whether it may never finish and so have any type.

use crate::analysis::inference::{self, Ty};
use crate::analysis::kinds::tail;
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Item, Stmt};

/// Whether the type of `node` is sure to be `()`.
pub(crate) fn is_unit(program: &Program<'_>, node: NodeId) -> bool {
    let is_unit_block = |block: NodeId| match tail(program, block) {
        Some(value) => is_unit(program, value),
        None => program.index.children(block).all(|statement| {
            !may_diverge(program, statement)
                && program.text(program.extent(statement).end - 1) == ";"
                || is_loop_or_branch(program, statement)
        }),
    };
    let mut children = program.index.children(node);
    match program.syntax(node) {
        Syntax::Expr(Expr::Assign(_) | Expr::While(_) | Expr::ForLoop(_)) => true,
        Syntax::Expr(Expr::Binary(binary)) => of_operator(&binary.op) == Precedence::Assign,
        Syntax::Expr(Expr::Tuple(tuple)) => tuple.elems.is_empty(),
        // One branch of type `()` settles it, as nothing coerces from there.
        Syntax::Expr(Expr::If(branch)) => {
            branch.else_branch.is_none() || children.skip(1).any(|part| is_unit(program, part))
        }
        Syntax::Expr(Expr::Match(_)) => children
            .skip(1)
            .filter_map(|arm| program.operands(arm).last())
            .any(|body| is_unit(program, body)),
        Syntax::Expr(Expr::Block(syn::ExprBlock { label: None, .. }) | Expr::Unsafe(_)) => {
            children.any(|block| is_unit(program, block))
        }
        Syntax::Block(_) => is_unit_block(node),
        Syntax::Expr(Expr::Macro(_)) | Syntax::Stmt(Stmt::Macro(_)) => {
            let name = program
                .call(node)
                .and_then(|call| call.standard())
                .map_or("", |(name, ..)| name);
            name.contains("print") || name.contains("assert")
        }
        Syntax::Expr(Expr::Call(_) | Expr::MethodCall(_)) => {
            inference::settled_type(program, node).is_unit()
        }
        _ => false,
    }
}

fn is_loop_or_branch(program: &Program<'_>, statement: NodeId) -> bool {
    matches!(
        program.syntax(statement),
        Syntax::Stmt(Stmt::Expr(
            Expr::While(_)
                | Expr::ForLoop(_)
                | Expr::If(syn::ExprIf {
                    else_branch: None,
                    ..
                }),
            _
        ))
    )
}

/// Whether a statement may never finish. A block with such a statement can have any type.
pub(crate) fn may_diverge(program: &Program<'_>, statement: NodeId) -> bool {
    match program.syntax(statement) {
        Syntax::Stmt(Stmt::Item(_)) => false,
        _ if head_may_diverge(program, statement) => true,
        Syntax::Stmt(Stmt::Local(_)) => false,
        Syntax::Stmt(Stmt::Macro(_)) => !is_unit(program, statement),
        _ => !program.operands(statement).all(|expr| {
            let is_simple = !matches!(
                program.expr(expr),
                Some(Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_))
            );
            matches!(program.expr(expr), Some(Expr::Try(_)))
                || is_loop_or_branch(program, statement)
                || (is_simple
                    && !matches!(inference::type_of(program, expr), Ty::Unknown | Ty::Never))
        }),
    }
}

/// What the place of a block asks of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expected {
    Unit,
    /// The value is dropped, or is what an unannotated closure returns.
    Nothing,
    Unknown,
}

pub(crate) fn must_be_unit(program: &Program<'_>, block: NodeId) -> bool {
    expected(program, block) == Expected::Unit
}

pub(crate) fn expected(program: &Program<'_>, block: NodeId) -> Expected {
    let unit_if = |is_unit: bool| {
        if is_unit {
            Expected::Unit
        } else {
            Expected::Unknown
        }
    };
    for inner in program.index.ancestors(block) {
        let outer = program.parent(inner);
        let is_body = matches!(program.syntax(inner), Syntax::Block(_));
        let of_function = |signature: &syn::Signature| {
            unit_if(is_body && matches!(signature.output, syn::ReturnType::Default))
        };
        match program.syntax(outer) {
            Syntax::Expr(Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_)) => {
                return unit_if(is_body);
            }
            Syntax::Expr(Expr::If(branch)) if branch.else_branch.is_none() => {
                return unit_if(is_body);
            }
            Syntax::Expr(Expr::If(_) | Expr::Match(_))
                if program.operands(outer).next() == Some(inner) =>
            {
                break;
            }
            Syntax::Expr(Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_))
            | Syntax::Block(_) => {}
            Syntax::Arm(_) if program.expr(inner).is_some() => {}
            // Before another statement, one with no `;` must be `()`.
            Syntax::Stmt(Stmt::Expr(_, None)) if program.text(program.extent(outer).end) != "}" => {
                return unit_if(program.is_editable(outer));
            }
            Syntax::Stmt(Stmt::Expr(_, None)) => {}
            Syntax::Stmt(Stmt::Expr(..))
            | Syntax::Expr(Expr::Closure(syn::ExprClosure {
                output: syn::ReturnType::Default,
                ..
            })) => return Expected::Nothing,
            Syntax::Item(Item::Fn(syn::ItemFn { sig, .. }))
            | Syntax::ImplItem(syn::ImplItem::Fn(syn::ImplItemFn { sig, .. }))
            | Syntax::TraitItem(syn::TraitItem::Fn(syn::TraitItemFn { sig, .. })) => {
                return of_function(sig);
            }
            _ => break,
        }
    }
    Expected::Unknown
}

/// Whether a statement of type `()` may never finish because of a part that always runs.
pub(crate) fn head_may_diverge(program: &Program<'_>, statement: NodeId) -> bool {
    let Some(expr) = program.operands(statement).next() else {
        return mentions_divergence(program, statement);
    };
    match program.expr(expr) {
        Some(Expr::If(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Match(_)) => program
            .operands(expr)
            .take(1)
            .any(|head| mentions_divergence(program, head)),
        _ => mentions_divergence(program, expr),
    }
}

/// Whether a part of `node` that always runs has the type `!`.
fn mentions_divergence(program: &Program<'_>, node: NodeId) -> bool {
    let diverges = match program.syntax(node) {
        // Making a closure runs nothing, and a jump in a branch leaves the others to finish.
        Syntax::Expr(Expr::Closure(_)) | Syntax::Arm(_) => return false,
        Syntax::Expr(Expr::If(_)) => return mentions_divergence(program, node + 1),
        Syntax::Expr(Expr::Loop(_)) => true,
        Syntax::Expr(Expr::Call(_))
            if matches!(
                program.text(program.extent(node + 1).end - 1),
                "exit" | "abort"
            ) =>
        {
            true
        }
        Syntax::Expr(_) | Syntax::Stmt(Stmt::Macro(_)) => {
            inference::type_of(program, node) == Ty::Never
        }
        _ => false,
    };
    diverges
        || program
            .index
            .children(node)
            .any(|part| mentions_divergence(program, part))
}
