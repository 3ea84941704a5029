//! Lints that are errors by default. They refuse `64 / 0` even in code that never runs, so a
//! rewrite must not show rustc a value that a call or a borrow had hidden.

mod arithmetic;

pub(crate) use arithmetic::Bindings;

use crate::analysis::inference::{self, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::{kinds, types, values};
use crate::resolve::{Role, SymbolId};
use crate::syntax::{NodeId, Syntax};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use syn::Expr;

/// Whether rustc may know a part of a struct, tuple or array, by its node and the reach of the
/// question. One literal may have thousands of fields, and be asked about for each.
#[derive(Default)]
pub(crate) struct KnownLiterals(RefCell<FxHashMap<(NodeId, usize), bool>>);

/// Whether a lint looks for this value where it is written as an argument: `flag.load(Release)`
/// and `read(null())` are errors, but not with a variable in between.
pub(crate) fn is_watched_argument(program: &Program<'_>, value: NodeId) -> bool {
    let name = |path: NodeId| {
        let mut words = program.extent(path).map(|at| program.foreign(at));
        let last = words.next_back().flatten().and_then(|full| full.last());
        last.map_or(program.text(program.extent(path).end - 1), |name| {
            name.as_str()
        })
    };
    match program.expr(value) {
        Some(Expr::Path(_)) => matches!(name(value), "Acquire" | "Release" | "AcqRel" | "Relaxed"),
        Some(Expr::Paren(_)) => program
            .operands(value)
            .any(|inner| is_watched_argument(program, inner)),
        Some(Expr::Call(_)) => program
            .extent(value + 1)
            .any(|at| matches!(program.text(at), "null" | "null_mut")),
        _ => inference::type_of(program, value) == Ty::RawPointer,
    }
}

/// Whether rustc's lints for overflow and division by zero may be able to work out this value, if
/// they can work out the parameters in `known`, where `None` is `self`.
pub(crate) fn may_be_known(
    program: &Program<'_>,
    node: NodeId,
    known: &[Option<SymbolId>],
) -> bool {
    is_known_within(program, node, known, 6)
}

fn is_known_within(
    program: &Program<'_>,
    node: NodeId,
    known: &[Option<SymbolId>],
    reach: usize,
) -> bool {
    let is_known = |part: NodeId| is_known_within(program, part, known, reach - 1);
    match program.expr(node) {
        _ if reach == 0 => true,
        Some(Expr::Lit(_) | Expr::Block(_) | Expr::Group(_)) => true,
        Some(Expr::Macro(_)) => program
            .call(node)
            .is_none_or(|call| call.standard().is_none()),
        Some(Expr::Path(_)) => match program.own(program.extent(node).end - 1) {
            Some(symbol) if known.contains(&Some(symbol)) => true,
            Some(symbol) if program.role(symbol) == Role::Variable => {
                let pattern = program.node_at(program.resolution.symbols[symbol].token);
                let holder = program
                    .index
                    .ancestors(pattern)
                    .find(|&outer| !matches!(program.syntax(outer), Syntax::Pat(_)));
                let statement =
                    holder.filter(|&holder| matches!(program.syntax(holder), Syntax::Stmt(_)));
                match last_assignment(program, symbol, node) {
                    // A variable that is assigned twice is followed only within straight code.
                    Some(assignment) => {
                        block_around(program, assignment) == block_around(program, node)
                    }
                    None => statement.is_some_and(|statement| {
                        program.operands(statement).next().is_none_or(is_known)
                    }),
                }
            }
            _ => program.text(program.extent(node).end - 1) != "self" || known.contains(&None),
        },
        Some(Expr::Tuple(_) | Expr::Struct(_) | Expr::Array(_) | Expr::Range(_)) => {
            let answers = &program.known_literals().0;
            if !known.is_empty() {
                return program.operands(node).any(is_known);
            }
            let remembered = answers.borrow().get(&(node, reach)).copied();
            let answer = remembered.unwrap_or_else(|| program.operands(node).any(is_known));
            answers.borrow_mut().insert((node, reach), answer);
            answer
        }
        // rustc sees the zero in `Stride(0)` and in `Some(0)`.
        Some(Expr::Call(_)) => {
            kinds::is_construction(program, node) && program.operands(node).skip(1).any(is_known)
        }
        Some(
            Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Paren(_)
            | Expr::Cast(_)
            | Expr::Field(_)
            | Expr::Index(_)
            | Expr::Reference(_),
        ) => program.operands(node).all(is_known),
        _ => false,
    }
}

/// The last assignment before `node` to a variable that has a value from its `let` too.
pub(super) fn last_assignment(
    program: &Program<'_>,
    variable: SymbolId,
    node: NodeId,
) -> Option<NodeId> {
    types::initializer(program, variable)?;
    let uses = program.uses(variable);
    let earlier = uses
        .iter()
        .rev()
        .take(64)
        .filter(|occurrence| occurrence.token < program.extent(node).start)
        .map(|occurrence| program.node_at(occurrence.token));
    earlier.into_iter().find(|&place| {
        place == program.parent(place) + 1 && kinds::is_assignment(program, program.parent(place))
    })
}

pub(super) fn block_around(program: &Program<'_>, node: NodeId) -> Option<NodeId> {
    program.index.ancestors(node).find(|&outer| {
        matches!(
            program.syntax(outer),
            Syntax::Arm(_) | Syntax::Expr(Expr::While(_))
        ) || matches!(program.syntax(outer), Syntax::Block(_))
            && !matches!(
                program.expr(program.parent(outer)),
                Some(Expr::Block(_) | Expr::Unsafe(_))
            )
    })
}

/// Whether a number at `node` that rustc could newly work out might make one of those lints fire.
pub(crate) fn could_trip_lint(
    program: &Program<'_>,
    node: NodeId,
    known: &[Option<SymbolId>],
) -> bool {
    let (holder, child) = values::context(program, node);
    // A copy is as well known as the original.
    if let Some((copy, false)) = Let::at(program, holder)
        .and_then(|declaration| declaration.variable(program))
        .filter(|_| known.len() < 16)
    {
        let (known, uses) = ([known, &[Some(copy)]].concat(), program.uses(copy));
        return uses.len() > 4
            || uses.iter().any(|occurrence| {
                !occurrence.is_capture
                    && could_trip_lint(program, program.node_at(occurrence.token), &known)
            });
    }
    match program.syntax(holder) {
        Syntax::Expr(Expr::Binary(binary)) => match of_operator(&binary.op) {
            Precedence::Compare => false,
            _ if matches!(
                binary.op,
                syn::BinOp::Add(_) | syn::BinOp::Sub(_) | syn::BinOp::Mul(_)
            ) =>
            {
                program
                    .operands(holder)
                    .any(|other| other != child && may_be_known(program, other, known))
            }
            _ => true,
        },
        Syntax::Expr(Expr::Assign(_)) => child != holder + 1,
        Syntax::Expr(Expr::Call(_)) => kinds::is_construction(program, holder),
        Syntax::Expr(Expr::MethodCall(_) | Expr::Range(_) | Expr::Reference(_))
        | Syntax::Call(_) => false,
        _ => true,
    }
}
