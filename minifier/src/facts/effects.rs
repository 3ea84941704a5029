//! What evaluating an expression does: its temporaries, its jumps, and whether it gives a value.

use super::precedence::{Precedence, of_operator};
use super::types;
use crate::macros::known::Input;
use crate::options::Edition;
use crate::program::Program;
use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Item, Stmt, UnOp};

pub(crate) fn is_place(program: &Program<'_>, node: NodeId) -> bool {
    match program.expr(node) {
        Some(Expr::Paren(_) | Expr::Group(_)) => {
            program.operands(node).all(|inner| is_place(program, inner))
        }
        Some(Expr::Unary(unary)) => matches!(unary.op, UnOp::Deref(_)),
        Some(Expr::Path(_)) => program
            .own(program.extent(node).end - 1)
            .is_none_or(|symbol| matches!(program.role(symbol), Role::Variable | Role::Static)),
        Some(Expr::Macro(_)) => program
            .call(node)
            .is_none_or(|call| call.standard().is_none()),
        expr => matches!(
            expr,
            Some(Expr::Field(_) | Expr::Index(_) | Expr::Verbatim(_))
        ),
    }
}

/// A variable or `self`, or a part of one.
pub(crate) fn is_variable_place(program: &Program<'_>, node: NodeId) -> bool {
    match program.expr(node) {
        Some(Expr::Path(_)) => {
            types::variable(program, node).is_some()
                || (program.text(program.extent(node).start) == "self"
                    && program.extent(node).len() == 1)
        }
        Some(Expr::Macro(_)) => false,
        _ => {
            is_place(program, node)
                && program
                    .operands(node)
                    .next()
                    .is_some_and(|base| is_variable_place(program, base))
        }
    }
}

/// Which temporaries count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Temporaries {
    /// Those whose drop might show. The others can live longer with no harm.
    Noisy,
    /// Those that the value could borrow from, which cannot be dropped sooner.
    Borrowed,
}

/// Whether taking the value of `node` may leave a temporary until the end of the statement.
pub(crate) fn leaves_temporaries(program: &Program<'_>, node: NodeId, kind: Temporaries) -> bool {
    let as_value = |operand: NodeId| leaves_temporaries(program, operand, kind);
    let as_place = |operand: NodeId| {
        let is_harmless = match program.expr(operand) {
            Some(Expr::Lit(_)) => true,
            Some(Expr::Path(_)) => is_variable_place(program, operand),
            _ if is_place(program, operand) => true,
            // Whatever lives across an `await` decides whether the future is `Send`.
            _ => {
                kind == Temporaries::Noisy
                    && !program.is_spelled("await")
                    && types::value_drops_quietly(program, operand)
            }
        };
        !is_harmless || as_value(operand)
    };
    let mut operands = program.operands(node);
    let Some(expr) = program.expr(node) else {
        return true;
    };
    match expr {
        Expr::Lit(_)
        | Expr::Path(_)
        | Expr::Closure(_)
        | Expr::Continue(_)
        | Expr::Async(_)
        | Expr::Const(_)
        | Expr::Infer(_) => false,
        // These drop the temporaries of their conditions and bodies themselves.
        Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => false,
        Expr::If(_) => operands.any(|operand| {
            program
                .index
                .subtree(operand)
                .take(1)
                .any(|inner| matches!(program.expr(inner), Some(Expr::Let(_) | Expr::If(_))))
                && as_value(operand)
        }),
        Expr::Reference(_) | Expr::RawAddr(_) | Expr::Field(_) | Expr::Match(_) | Expr::Let(_) => {
            operands.any(as_place)
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => operands.any(as_place),
        Expr::Binary(binary) if of_operator(&binary.op) == Precedence::Compare => {
            kind == Temporaries::Noisy && operands.any(as_place)
        }
        Expr::Binary(binary)
            if matches!(of_operator(&binary.op), Precedence::And | Precedence::Or) =>
        {
            false
        }
        Expr::Binary(binary) if of_operator(&binary.op) != Precedence::Assign => {
            operands.any(as_value)
        }
        Expr::MethodCall(_) | Expr::Index(_) | Expr::Assign(_) | Expr::Binary(_) => {
            operands.next().is_some_and(as_place) || operands.any(as_value)
        }
        Expr::Call(call) => {
            (!matches!(*call.func, Expr::Path(_)) && as_place(node + 1))
                || operands.skip(1).any(as_value)
        }
        // The base of `..base` is a place, and what is not taken from it is dropped late.
        Expr::Struct(literal) => literal.rest.is_some() || operands.any(as_value),
        Expr::Array(_)
        | Expr::Tuple(_)
        | Expr::Repeat(_)
        | Expr::Range(_)
        | Expr::Paren(_)
        | Expr::Unary(_)
        | Expr::Cast(_)
        | Expr::Try(_)
        | Expr::Return(_)
        | Expr::Break(_) => operands.any(as_value),
        Expr::Block(_) | Expr::Unsafe(_) => {
            let block = program.index.last_child(node).unwrap_or(node);
            !program.settings.is_at_least(Edition::E2024)
                && tail(program, block).is_some_and(as_value)
        }
        Expr::Macro(_) => call_leaves_temporaries(program, node, kind),
        _ => true,
    }
}

/// Whether a `let` with this value may keep a temporary alive to the end of its block.
pub(crate) fn extends_temporary(program: &Program<'_>, node: NodeId) -> bool {
    let mut children = program.index.children(node);
    match program.syntax(node) {
        Syntax::Expr(Expr::Reference(_) | Expr::RawAddr(_)) => !children.all(|place| {
            is_variable_place(program, place) || matches!(program.expr(place), Some(Expr::Lit(_)))
        }),
        Syntax::Expr(Expr::Call(_)) => {
            let is_constructor = program
                .text(program.extent(node + 1).end - 1)
                .starts_with(|first: char| !first.is_lowercase())
                || program
                    .own(program.extent(node + 1).end - 1)
                    .is_some_and(|callee| program.role(callee).is_pattern());
            is_constructor && children.any(|argument| extends_temporary(program, argument))
        }
        Syntax::Expr(Expr::If(_) | Expr::Match(_)) => children
            .skip(1)
            .any(|branch| extends_temporary(program, branch)),
        Syntax::Expr(Expr::Macro(_)) => program
            .call(node)
            .and_then(|call| call.standard())
            .is_none_or(|(name, ..)| matches!(name, "pin" | "format_args")),
        Syntax::Expr(
            Expr::Array(_)
            | Expr::Tuple(_)
            | Expr::Struct(_)
            | Expr::Cast(_)
            | Expr::Paren(_)
            | Expr::Block(_)
            | Expr::Unsafe(_)
            | Expr::Range(_),
        )
        | Syntax::Arm(_) => children.any(|part| extends_temporary(program, part)),
        Syntax::Block(_) => {
            tail(program, node).is_some_and(|value| extends_temporary(program, value))
        }
        _ => false,
    }
}

/// The same as [`leaves_temporaries`] for a macro call, as an expression or a statement.
pub(crate) fn call_leaves_temporaries(
    program: &Program<'_>,
    node: NodeId,
    kind: Temporaries,
) -> bool {
    let Some((call, (name, input, _))) = program
        .call(node)
        .and_then(|call| Some((call, call.standard()?)))
    else {
        return true;
    };
    let is_borrowed_temporary = |argument: NodeId| {
        !is_variable_place(program, argument) && !types::value_drops_quietly(program, argument)
    };
    let mut arguments = program.operands(call.node);
    match (name, input) {
        // These end their own statement.
        (
            "print" | "println" | "eprint" | "eprintln" | "assert" | "debug_assert"
            | "debug_assert_eq" | "debug_assert_ne",
            _,
        ) => false,
        ("format", _) if kind == Temporaries::Borrowed => false,
        (_, Input::Elements | Input::Literals) => {
            arguments.any(|argument| leaves_temporaries(program, argument, kind))
        }
        ("assert_eq" | "assert_ne" | "format", _) => arguments.any(|argument| {
            is_borrowed_temporary(argument) || leaves_temporaries(program, argument, kind)
        }),
        _ => true,
    }
}

/// The expression that gives a block its value.
pub(crate) fn tail(program: &Program<'_>, block: NodeId) -> Option<NodeId> {
    let last = program.index.last_child(block)?;
    matches!(program.syntax(last), Syntax::Stmt(Stmt::Expr(_, None)))
        .then(|| program.operands(last).next())?
}

/// Whether a statement may declare a variable or an item.
pub(crate) fn may_declare(program: &Program<'_>, statement: NodeId) -> bool {
    let call = program
        .call(statement)
        .or_else(|| program.call(program.operands(statement).next()?));
    match program.syntax(statement) {
        Syntax::Stmt(Stmt::Local(_) | Stmt::Item(_)) => true,
        _ => call.is_some_and(|call| call.standard().is_none()),
    }
}

/// Whether the last statement of `block` drops its temporaries at the same point as a tail would.
pub(crate) fn tail_drops_in_time(program: &Program<'_>, block: NodeId) -> bool {
    let holder = program.parent(block);
    let ends_temporaries = match program.syntax(holder) {
        Syntax::Expr(Expr::Block(_)) => {
            matches!(
                program.syntax(program.parent(holder)),
                Syntax::Arm(_) | Syntax::Expr(Expr::If(_) | Expr::Closure(_))
            ) && program.tree.text_before(program.extent(holder).start) != "if"
        }
        Syntax::Expr(expr) => matches!(
            expr,
            Expr::If(_) | Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_)
        ),
        _ => true,
    };
    program.settings.is_at_least(Edition::E2024)
        || (ends_temporaries
            && !program
                .index
                .children(block)
                .any(|statement| may_declare(program, statement)))
}

/// Methods of std that return `()` on every type that has them.
#[rustfmt::skip]
const UNIT_METHODS: [&str; 26] = [
    "clear", "clone_from", "copy_from_slice", "dedup", "extend", "extend_from_slice", "fill",
    "for_each", "push", "push_back", "push_front", "push_str", "reserve", "resize", "retain",
    "dedup_by_key", "shrink_to_fit", "sort", "sort_by", "sort_by_key", "sort_unstable",
    "sort_unstable_by", "sort_unstable_by_key", "store", "notify_all", "notify_one",
];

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
        Syntax::Expr(Expr::MethodCall(call)) => {
            let name = program.text(id(call.method.span()));
            UNIT_METHODS.contains(&name) && program.is_std_method(name)
        }
        Syntax::Expr(Expr::Call(call)) if matches!(*call.func, Expr::Path(_)) => {
            let callee = program.extent(node + 1).end - 1;
            let returns_nothing = |function: usize| matches!(program.syntax(program.names.symbols[function].node), Syntax::Item(Item::Fn(item)) if item.sig.asyncness.is_none() && matches!(item.sig.output, syn::ReturnType::Default));
            let is_std_unit = |path: &[crate::token::Name]| {
                matches!(
                    path.join("::").as_str(),
                    "drop" | "std::mem::swap" | "std::mem::drop" | "std::thread::sleep"
                )
            };
            program.own(callee).is_some_and(|symbol| {
                program.role(symbol) == Role::Function && returns_nothing(symbol)
            }) || program
                .foreign(callee)
                .is_some_and(|path| is_std_unit(path))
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
                || (is_simple && is_unit(program, expr))
        }),
    }
}

/// Whether the value of `block` must be `()`, whatever it holds.
pub(crate) fn must_be_unit(program: &Program<'_>, block: NodeId) -> bool {
    for (inner, outer) in program
        .index
        .ancestors(block)
        .zip(program.index.ancestors(block).skip(1))
    {
        let is_body = matches!(program.syntax(inner), Syntax::Block(_));
        let returns_nothing = |signature: &syn::Signature| {
            is_body && matches!(signature.output, syn::ReturnType::Default)
        };
        match program.syntax(outer) {
            Syntax::Expr(Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_)) => return is_body,
            Syntax::Expr(Expr::If(branch)) if branch.else_branch.is_none() => return is_body,
            Syntax::Expr(Expr::If(_) | Expr::Match(_))
                if program.operands(outer).next() == Some(inner) =>
            {
                return false;
            }
            Syntax::Expr(Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_))
            | Syntax::Block(_) => {}
            Syntax::Arm(_) if program.expr(inner).is_some() => {}
            // Before another statement, one with no `;` must be `()`.
            Syntax::Stmt(Stmt::Expr(_, None)) if program.text(program.extent(outer).end) != "}" => {
                return program.is_editable(outer);
            }
            Syntax::Stmt(Stmt::Expr(_, None)) => {}
            Syntax::Item(Item::Fn(item)) => return returns_nothing(&item.sig),
            Syntax::ImplItem(syn::ImplItem::Fn(item)) => return returns_nothing(&item.sig),
            _ => return false,
        }
    }
    false
}

/// Whether `node` is evaluated at compile time.
pub(crate) fn is_const_context(program: &Program<'_>, node: NodeId) -> bool {
    let signature_is_const = |signature: &syn::Signature| Some(signature.constness.is_some());
    let verdict = |outer: NodeId| match program.syntax(outer) {
        Syntax::Item(Item::Fn(item)) => signature_is_const(&item.sig),
        Syntax::ImplItem(syn::ImplItem::Fn(item)) => signature_is_const(&item.sig),
        Syntax::TraitItem(syn::TraitItem::Fn(item)) => signature_is_const(&item.sig),
        Syntax::Item(_)
        | Syntax::ImplItem(_)
        | Syntax::TraitItem(_)
        | Syntax::Type(_)
        | Syntax::Expr(Expr::Const(_)) => Some(true),
        _ => None,
    };
    program
        .index
        .ancestors(node)
        .find_map(verdict)
        .unwrap_or(true)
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

fn mentions_divergence(program: &Program<'_>, node: NodeId) -> bool {
    let never_returns = |at: usize| {
        program
            .own(at)
            .filter(|&symbol| program.role(symbol) == Role::Function)
            .and_then(|function| types::return_type(program, function))
            .is_some_and(|ty| matches!(program.syntax(ty), Syntax::Type(syn::Type::Never(_))))
    };
    let diverges = |at: usize| {
        matches!(
            program.text(at),
            "return"
                | "break"
                | "continue"
                | "loop"
                | "panic"
                | "unreachable"
                | "todo"
                | "unimplemented"
                | "exit"
                | "abort"
        ) || never_returns(at)
    };
    // In a branch, a jump leaves the other branches to finish.
    let has_branches = program
        .extent(node)
        .any(|at| matches!(program.text(at), "if" | "match" | "|"));
    !has_branches && program.extent(node).any(diverges)
}

/// `a = b` or `a += b` and the like.
pub(crate) fn is_assignment(program: &Program<'_>, node: NodeId) -> bool {
    match program.expr(node) {
        Some(Expr::Binary(binary)) => of_operator(&binary.op) == Precedence::Assign,
        expr => matches!(expr, Some(Expr::Assign(_))),
    }
}
