//! Inlines a variable whose one use is the first thing that the next statement does.

use crate::analysis::kinds;
use crate::analysis::precedence::{self, Precedence, Shape};
use crate::analysis::program::Program;
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::{scoping, types, values};
use crate::api::options::Edition;
use crate::edit::expression;
use crate::edit::{Code, Edit};
use crate::resolve::{Role, SymbolId};
use crate::syntax::{NodeId, Syntax};
use crate::text::format::Argument;
use crate::text::literal::{self, Flavor};
use syn::{Expr, Stmt, UnOp};

/// How a place in an expression takes the variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taking {
    Value,
    /// By a reference that is gone at the end of the statement.
    Borrow,
}

pub(super) fn inline(
    program: &Program<'_>,
    declaration: &Let,
    variable: SymbolId,
    is_mutable: bool,
) -> Option<Edit> {
    let [only] = program.uses(variable) else {
        return None;
    };
    let (node, value) = (program.node_at(only.token), declaration.value);
    let next = statements::following(program, declaration.statement)?;
    (program.index.subtree(next).contains(&node)
        && program.is_editable(node)
        && !program.pins.is_spelled_out[only.token]
        && !is_mutable)
        .then_some(())?;
    let is_result = kinds::tail(program, program.parent(next)) == Some(node);
    (keeps_type(program, declaration, node, is_result)
        && !scoping::holds_opaque(program, value)
        && !temporaries::extends_temporary(program, value))
    .then_some(())?;
    let ends_temporaries = is_result && program.settings.is_at_least(Edition::E2024);
    (ends_temporaries || !temporaries::leaves_temporaries(program, value, Temporaries::Noisy))
        .then_some(())?;
    let taking = if only.is_capture {
        Taking::Borrow
    } else {
        taking(program, node)?
    };
    if taking == Taking::Borrow {
        let drops_unseen = types::variable_drops_quietly(program, variable)
            || drops_in_same_order(program, node, next);
        (drops_unseen && !kinds::is_place(program, value)).then_some(())?;
    }
    let arguments_before = if only.is_capture {
        capture_position(program, node, variable)?
    } else {
        0
    };
    comes_first(program, node, next, value, arguments_before).then_some(())?;
    let code = Code::copy_of(program, program.extent(value));
    if only.is_capture {
        return as_format_argument(program, node, variable, arguments_before, code, value);
    }
    let shape = Shape::of(program, value);
    Some(match program.shorthand_at(only.token) {
        Some(_) => Edit::replacing(
            program.extent(node),
            Code::new(program.text(only.token)).text(":").then(code),
        ),
        None => expression::replace(program, node, code, shape),
    })
}

/// Whether the value has the variable's type in its new place too.
fn keeps_type(program: &Program<'_>, declaration: &Let, node: NodeId, is_result: bool) -> bool {
    let value = declaration.value;
    // What a place expects of these changes what they are.
    let is_pliable = matches!(program.expr(value), Some(Expr::Closure(_)))
        || values::is_cast(program, node)
        || (program.is_format_string_position(node)
            && !matches!(program.expr(node), Some(Expr::Lit(_))));
    let Some(ty) = declaration.ty else {
        let is_printed = matches!(program.syntax(program.parent(node)), Syntax::Call(_))
            && taking(program, node) != Some(Taking::Value);
        let is_receiver = is_result && program.tree.reads(program.extent(node).end, &["}", "."]);
        return !is_pliable
            && (is_printed || is_receiver || !passes_expectation_on(program, value));
    };
    let function = program.parent(program.parent(declaration.statement));
    let returned = program
        .resolution
        .scopes
        .declared_by(function)
        .first()
        .filter(|&&symbol| is_result && program.role(symbol) == Role::Function)
        .and_then(|&symbol| types::return_type(program, symbol));
    let cast = program
        .index
        .last_child(value)
        .filter(|_| matches!(program.expr(value), Some(Expr::Cast(_))));
    returned
        .into_iter()
        .chain(cast)
        .any(|known| types::are_same(program, ty, known))
}

/// A generic function hands the type expected of it on to its arguments, which may not fit it:
/// `Rc::clone(&concrete)` fails where an `Rc<dyn Trait>` is wanted.
fn passes_expectation_on(program: &Program<'_>, node: NodeId) -> bool {
    let is_generic = |callee: usize| match program
        .own(callee)
        .map(|symbol| &program.resolution.symbols[symbol])
    {
        Some(declared) => {
            declared.role == Role::Function
                && (program.text(declared.token + 1) == "<"
                    || program
                        .extent(declared.node)
                        .any(|at| program.text(at) == "impl"))
        }
        None => !matches!(program.text(callee), "Some" | "Ok" | "Err"),
    };
    let mut children = program.index.children(node);
    match program.expr(node) {
        Some(Expr::Call(_)) if is_generic(program.extent(node + 1).end - 1) => children
            .skip(1)
            .any(|argument| values::constant(program, argument).is_none()),
        Some(Expr::MethodCall(call)) if may_return_argument(program, call) => {
            let is_flexible = |argument: NodeId| {
                values::constant(program, argument).is_none()
                    && !matches!(program.expr(argument), Some(Expr::Closure(_)))
            };
            children
                .skip(1)
                .any(|argument| is_flexible(argument) || passes_expectation_on(program, argument))
        }
        // Nothing is expected of a receiver or an operand.
        Some(Expr::MethodCall(_)) => children
            .skip(1)
            .any(|argument| passes_expectation_on(program, argument)),
        Some(Expr::Binary(_) | Expr::Cast(_) | Expr::Field(_) | Expr::Index(_)) => false,
        _ => children.any(|part| passes_expectation_on(program, part)),
    }
}

/// Whether a method's result may have a type that its receiver leaves open.
fn may_return_argument(program: &Program<'_>, call: &syn::ExprMethodCall) -> bool {
    let name = call.method.to_string();
    let is_closed = matches!(name.as_str(), "and_then" | "map" | "filter" | "unwrap_or");
    name.contains("fold")
        || matches!(
            name.as_str(),
            "map_or" | "then_some" | "ok_or" | "and" | "or"
        )
        || program.defines_method(&name)
        || (program.uses_other_crates() && !is_closed)
}

fn taking(program: &Program<'_>, node: NodeId) -> Option<Taking> {
    let holder = program.parent(node);
    let is_first = program.operands(holder).next() == Some(node);
    match program.syntax(holder) {
        Syntax::Stmt(Stmt::Expr(..)) => Some(Taking::Value),
        Syntax::Stmt(_) => Let::at(program, holder)?
            .variable(program)
            .map(|_| Taking::Value),
        Syntax::Call(_) => match program.call(holder)?.standard()? {
            ("vec", ..) if program.text(program.extent(node).end) != ";" => Some(Taking::Value),
            (
                "print" | "println" | "eprint" | "eprintln" | "format" | "assert_eq" | "assert_ne",
                ..,
            ) => Some(Taking::Borrow),
            _ => None,
        },
        Syntax::Expr(expr) => match expr {
            Expr::Binary(binary) if precedence::of_operator(&binary.op) == Precedence::Compare => {
                Some(Taking::Borrow)
            }
            Expr::Binary(binary) if precedence::of_operator(&binary.op) != Precedence::Assign => {
                Some(Taking::Value)
            }
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => Some(Taking::Value),
            Expr::Struct(literal) if literal.rest.is_none() => Some(Taking::Value),
            Expr::Array(_)
            | Expr::Tuple(_)
            | Expr::Range(_)
            | Expr::Cast(_)
            | Expr::Return(_)
            | Expr::Try(_)
            | Expr::If(_)
            | Expr::ForLoop(_) => Some(Taking::Value),
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Index(_) | Expr::Binary(_) if !is_first => {
                Some(Taking::Value)
            }
            Expr::Assign(_) if !is_first && kinds::is_variable_place(program, holder + 1) => {
                Some(Taking::Value)
            }
            // With nothing else to lend it to, a method or field is done with the borrow in time.
            Expr::MethodCall(_) | Expr::Field(_)
                if program
                    .operands(holder)
                    .skip(1)
                    .all(|argument| values::constant(program, argument).is_some()) =>
            {
                let is_statement = matches!(
                    program.syntax(program.parent(holder)),
                    Syntax::Stmt(Stmt::Expr(_, Some(_)))
                );
                (is_statement
                    || (matches!(program.syntax(program.parent(holder)), Syntax::Call(_))
                        && taking(program, holder) == Some(Taking::Borrow)))
                .then_some(Taking::Borrow)
            }
            _ => None,
        },
        _ => None,
    }
}

/// In the block's last statement, a temporary is dropped just when the variable would have been.
fn drops_in_same_order(program: &Program<'_>, node: NodeId, next: NodeId) -> bool {
    let call = program
        .index
        .ancestors(node)
        .find(|&outer| matches!(program.syntax(outer), Syntax::Call(_)));
    let is_own_statement = call.is_some_and(|call| {
        program.extent(call).start == program.extent(next).start
            && program.text(program.extent(call).start).contains("print")
    });
    let has_semicolon = matches!(program.syntax(next), Syntax::Stmt(Stmt::Expr(_, Some(_))));
    statements::following(program, next).is_none()
        && (is_own_statement || (has_semicolon && program.parent(program.parent(node)) == next))
}

/// Whether `node` is evaluated exactly once, and nothing that `value` could affect is before it.
fn comes_first(
    program: &Program<'_>,
    node: NodeId,
    statement: NodeId,
    value: NodeId,
    arguments_before: usize,
) -> bool {
    let used: Vec<SymbolId> = scoping::variables_in(program, value).collect();
    let only_reads = used.iter().all(|&variable| {
        types::holds_scalar(program, variable) && types::is_immutable(program, variable)
            || program
                .extent(value)
                .contains(&program.resolution.symbols[variable].token)
    }) && !program.extent(value).any(|at| {
        matches!(
            program.text(at),
            "self" | "break" | "continue" | "return" | "?"
        )
    });
    let is_undisturbed = |variable: SymbolId| {
        (types::holds_scalar(program, variable) && types::is_immutable(program, variable))
            || (only_reads && !program.is_spelled("unsafe"))
    };
    let is_inert =
        |earlier: NodeId| match (program.expr(earlier), types::variable(program, earlier)) {
            // A receiver needs its type at once, which the value may have been the one to settle.
            (_, Some(variable))
                if program.text(program.extent(earlier).end) == "."
                    && types::annotation(program, variable).is_none()
                    && used
                        .iter()
                        .any(|&read| types::annotation(program, read).is_none()) =>
            {
                false
            }
            (_, Some(variable)) => is_undisturbed(variable),
            // A path is a function's name here, or else a constant whose making has no effect.
            (Some(Expr::Path(_)), _) => program.text(program.extent(earlier).end) == "(",
            _ => values::constant(program, earlier).is_some(),
        };
    for inner in program
        .index
        .ancestors(node)
        .take_while(|&inner| inner != statement)
    {
        let outer = program.parent(inner);
        let is_first = program.operands(outer).next() == Some(inner);
        let is_once = match program.syntax(outer) {
            Syntax::Expr(Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_)) => is_first,
            Syntax::Expr(Expr::Binary(binary)) => {
                is_first
                    || !matches!(
                        precedence::of_operator(&binary.op),
                        Precedence::And | Precedence::Or
                    )
            }
            Syntax::Expr(
                Expr::Closure(_)
                | Expr::Async(_)
                | Expr::While(_)
                | Expr::Repeat(_)
                | Expr::Let(_)
                | Expr::Const(_),
            ) => false,
            Syntax::Expr(_) => !program.has_attributes(outer),
            Syntax::Stmt(_) => {
                !program.has_attributes(outer)
                    && program
                        .operands(outer)
                        .next()
                        .is_none_or(|first| first == inner)
            }
            Syntax::Call(_) => match program.call(outer).and_then(|call| call.standard()) {
                Some(("assert_eq" | "assert_ne", ..)) => program
                    .operands(outer)
                    .take(2)
                    .any(|operand| operand == inner),
                Some(("vec", ..)) => !program.survey.has_allocator,
                Some(("print" | "println" | "eprint" | "eprintln" | "format", ..)) => true,
                _ => false,
            },
            _ => false,
        };
        // A capture becomes an argument, after this many others.
        // An assignment evaluates its right side first.
        let is_assignment = kinds::is_assignment(program, outer);
        let earlier = program
            .operands(outer)
            .filter(|&sibling| sibling != inner)
            .take_while(|&sibling| sibling < inner || is_assignment);
        let passed = program
            .operands(outer)
            .filter(|&sibling| sibling > inner)
            .take(if inner == node { arguments_before } else { 0 });
        if !is_once || !earlier.chain(passed).all(is_inert) {
            return false;
        }
    }
    true
}

/// How many positional arguments come before the one `{variable}` of a format string.
fn capture_position(program: &Program<'_>, string: NodeId, variable: SymbolId) -> Option<usize> {
    let token = program.extent(string).start;
    let mut format = program.format_at(token)?;
    let has_named = program
        .operands(program.parent(string))
        .any(|argument| matches!(program.expr(argument), Some(Expr::Assign(_))));
    let is_counted = format
        .arguments_mut()
        .all(|argument| !matches!(argument, Argument::Position(_)));
    (is_counted
        && !has_named
        && !program.text(token).contains('$')
        && !program.text(token).contains(".*"))
    .then_some(())?;
    let captured = Argument::Named(program.resolution.symbols[variable].name.clone());
    Some(
        format
            .arguments_mut()
            .take_while(|argument| **argument != captured)
            .filter(|argument| **argument == Argument::Next)
            .count(),
    )
}

/// Turns that capture into a positional argument.
fn as_format_argument(
    program: &Program<'_>,
    string: NodeId,
    variable: SymbolId,
    position: usize,
    code: Code,
    value: NodeId,
) -> Option<Edit> {
    let (token, call) = (
        program.extent(string).start,
        program.call(program.parent(string))?,
    );
    let name = &program.resolution.symbols[variable].name;
    let mut format = program.format_at(token)?;
    *format
        .arguments_mut()
        .find(|argument| **argument == Argument::Named(name.clone()))? = Argument::Next;
    let spelled = literal::respell(Flavor::Str, &format.value(), program.text(token));
    let code = if matches!(program.expr(value), Some(Expr::Assign(_))) {
        code.parenthesized()
    } else {
        code
    };
    let end = program
        .extent(
            program
                .operands(call.node)
                .skip_while(|&operand| operand < string)
                .nth(position)?,
        )
        .end;
    let code = Code::new(&spelled)
        .copy(program, token + 1..end)
        .text(",")
        .then(code);
    Some(
        Edit::replacing(token..end, code)
            .guard(end..call.input.end)
            .bonus(1 - name.len() as isize),
    )
}
