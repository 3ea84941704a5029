//! Which temporaries an expression makes, and when they are dropped.

use crate::analysis::kinds::{is_construction, is_place, is_variable_place, may_declare, tail};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::usage::{self, Usage};
use crate::analysis::{context, inference, qualities};
use crate::api::options::Edition;
use crate::scan::known_macros::MacroInput;
use crate::scan::versions;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, UnOp};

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
                    && qualities::of_node(program, operand).drops_quietly
                    && (inference::type_of(program, operand).is_scalar()
                        || !context::is_async(program, operand))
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
        // `a.parse().unwrap()` moves the `Result` into `unwrap`.
        Expr::MethodCall(_) if usage::of(program, node + 1) == Usage::Value => {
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
            is_construction(program, node)
                && children.any(|argument| extends_temporary(program, argument))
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
        !is_variable_place(program, argument)
            && !qualities::of_node(program, argument).drops_quietly
    };
    let mut arguments = program.operands(call.node);
    match (name, input) {
        // These end their own statement.
        ("print" | "eprint", _) if program.settings.has_rust(versions::PRINT_ENDS_TEMPORARIES) => {
            false
        }
        (
            "println" | "eprintln" | "assert" | "debug_assert" | "debug_assert_eq"
            | "debug_assert_ne",
            _,
        ) => false,
        ("format", _) if kind == Temporaries::Borrowed => false,
        (_, MacroInput::Elements | MacroInput::Literals) => {
            arguments.any(|argument| leaves_temporaries(program, argument, kind))
        }
        ("assert_eq" | "assert_ne" | "format" | "print" | "eprint", _) => {
            arguments.any(|argument| {
                is_borrowed_temporary(argument) || leaves_temporaries(program, argument, kind)
            })
        }
        _ => true,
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
