//! How the code around an expression takes it.

use crate::analysis::inference::{self, Receiver, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::scan::known_macros::MacroInput;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat, Stmt, UnOp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It is moved or copied: `f(a)`.
    Value,
    /// `&a`, `a == b`, `a.len()`, `print!("{}", a)`.
    Borrowed,
    /// `&mut a`, `a += 1`, `a.push(1)`.
    Mutated,
    /// `a = 1`.
    Assigned,
    /// A pattern may move, borrow or ignore its parts: `match a {…}`.
    Matched,
    /// A part of it is taken: `a.b`, `a[0]`, `*a`.
    Projected,
    Unknown,
}

pub(crate) fn of(program: &Program<'_>, node: NodeId) -> Usage {
    let node = outside_parentheses(program, node);
    let holder = program.parent(node);
    match program.expr(holder) {
        Some(Expr::MethodCall(_)) if is_first_operand(program, node) => {
            match (
                inference::callee(program, holder).receiver(program),
                inference::type_of(program, node),
            ) {
                (Some(Receiver::Mutable), _) => Usage::Mutated,
                // By value through a reference is a copy of what it points to.
                (Some(Receiver::Shared), _) | (Some(_), Ty::Reference { .. }) => Usage::Borrowed,
                (Some(_), Ty::Std("Rc" | "Arc" | "Box", _)) | (None, _) => Usage::Unknown,
                (Some(Receiver::Value), _) => Usage::Value,
            }
        }
        _ => by_syntax(program, node),
    }
}

/// Whether syntax alone shows that `node` is moved, copied or replaced as a whole, or has a field.
pub(crate) fn is_plainly_value(program: &Program<'_>, node: NodeId) -> bool {
    let node = outside_parentheses(program, node);
    match (by_syntax(program, node), program.expr(program.parent(node))) {
        (Usage::Mutated, Some(Expr::Binary(_))) | (_, Some(Expr::Field(_))) => true,
        (usage, _) => matches!(usage, Usage::Value | Usage::Assigned),
    }
}

/// The largest place that `node` is the base of: `a.b[0]` for its `a`.
pub(crate) fn whole_place(program: &Program<'_>, node: NodeId) -> NodeId {
    let node = outside_parentheses(program, node);
    match by_syntax(program, node) {
        Usage::Projected => whole_place(program, program.parent(node)),
        _ => node,
    }
}

/// Whether `node` is the `f` of `f(a)`.
pub(crate) fn is_callee(program: &Program<'_>, node: NodeId) -> bool {
    matches!(program.expr(program.parent(node)), Some(Expr::Call(_)))
        && is_first_operand(program, node)
}

pub(crate) fn is_first_operand(program: &Program<'_>, node: NodeId) -> bool {
    program.operands(program.parent(node)).next() == Some(node)
}

fn outside_parentheses(program: &Program<'_>, node: NodeId) -> NodeId {
    let is_bare = |&inner: &NodeId| {
        !matches!(
            program.expr(program.parent(inner)),
            Some(Expr::Paren(_) | Expr::Group(_))
        )
    };
    program.index.ancestors(node).find(is_bare).unwrap_or(node)
}

fn by_syntax(program: &Program<'_>, node: NodeId) -> Usage {
    let (holder, is_first) = (program.parent(node), is_first_operand(program, node));
    let expr = match program.syntax(holder) {
        Syntax::Expr(expr) => expr,
        Syntax::Stmt(Stmt::Local(local)) if is_first => return of_let(&local.pat),
        Syntax::Call(_) => return of_macro_argument(program, holder, is_first),
        _ => return Usage::Value,
    };
    match expr {
        Expr::Reference(reference) if reference.mutability.is_some() => Usage::Mutated,
        Expr::Reference(_) => Usage::Borrowed,
        Expr::Field(_) | Expr::Index(_) if is_first => Usage::Projected,
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Usage::Projected,
        Expr::Binary(binary) => match of_operator(&binary.op) {
            Precedence::Compare => Usage::Borrowed,
            Precedence::Assign if is_first => Usage::Mutated,
            _ => Usage::Value,
        },
        // `name = value` among format arguments.
        Expr::Assign(_) if is_named_argument(program, holder) => Usage::Borrowed,
        Expr::Assign(_) if is_first => Usage::Assigned,
        Expr::Assign(assign) if takes_apart(&assign.left) => Usage::Matched,
        Expr::Match(_) | Expr::Let(_) => Usage::Matched,
        Expr::RawAddr(_) => Usage::Unknown,
        Expr::Call(_) | Expr::MethodCall(_) if is_first => Usage::Unknown,
        Expr::Struct(literal)
            if literal.rest.is_some() && program.operands(holder).last() == Some(node) =>
        {
            Usage::Matched
        }
        // `(a, b) = pair`.
        Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_)
            if by_syntax(program, outside_parentheses(program, holder)) == Usage::Assigned =>
        {
            Usage::Assigned
        }
        _ => Usage::Value,
    }
}

fn takes_apart(left: &Expr) -> bool {
    !matches!(
        left,
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Unary(_)
    )
}

fn is_named_argument(program: &Program<'_>, assignment: NodeId) -> bool {
    let holder = program.parent(assignment);
    matches!(program.syntax(holder), Syntax::Call(_))
        && of_macro_argument(program, holder, false) == Usage::Borrowed
}

fn of_let(pattern: &Pat) -> Usage {
    match pattern {
        Pat::Type(typed) => of_let(&typed.pat),
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => Usage::Value,
        _ => Usage::Matched,
    }
}

fn of_macro_argument(program: &Program<'_>, call: NodeId, is_first: bool) -> Usage {
    match program.call(call).and_then(|call| call.standard()) {
        Some(("write" | "writeln", ..)) if is_first => Usage::Mutated,
        Some((_, MacroInput::Format(_), _)) => Usage::Borrowed,
        Some(("vec" | "dbg" | "try", ..)) => Usage::Value,
        _ => Usage::Unknown,
    }
}
