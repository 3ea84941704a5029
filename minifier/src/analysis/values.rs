//! Literals, and expressions that the compiler can work out.

use crate::analysis::precedence::{Precedence, Shape};
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::types;
use crate::resolve::{Role, SymbolId};
use crate::scan::standard_library;
use crate::syntax::{NodeId, Syntax};
use crate::text::literal::{self, Flavor};
use crate::text::number::Number;
use syn::{Expr, UnOp};

/// A literal, perhaps after `-` or `!`.
#[derive(Clone)]
pub(crate) struct Constant {
    pub operator: &'static str,
    pub token: usize,
    pub number: Option<Number>,
}

pub(crate) fn constant(program: &Program<'_>, node: NodeId) -> Option<Constant> {
    let (operator, operand) = match program.expr(node)? {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => ("-", &*unary.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => ("!", &*unary.expr),
        expr => ("", expr),
    };
    let token = program.extent(node).end - 1;
    let number = Number::parse(program.text(token));
    let is_bare = program.extent(node).len() == 1 + operator.len();
    (matches!(operand, Expr::Lit(_)) && is_bare && (operator.is_empty() || number.is_some()))
        .then_some(Constant {
            operator,
            token,
            number,
        })
}

/// A number, character or boolean.
pub(crate) fn scalar_literal(program: &Program<'_>, node: NodeId) -> Option<Constant> {
    constant(program, node).filter(|constant| !program.text(constant.token).ends_with(['"', '#']))
}

impl Constant {
    /// The constant with the type that `ty` gives it, if that needs no coercion.
    pub fn with_type(mut self, program: &Program<'_>, ty: NodeId) -> Option<Self> {
        let primitive = types::primitive(program, ty);
        let token = program.token(self.token);
        let fits = match &mut self.number {
            Some(number) => {
                number.suffix = primitive
                    .filter(|name| standard_library::is_number_type(name))?
                    .into();
                true
            }
            None if token.is_string() => types::is_str_reference(program, ty),
            None => primitive.is_some() && !token.text.ends_with(['"', '#']),
        };
        fits.then_some(self)
    }

    pub fn has_type(&self) -> bool {
        self.number
            .as_ref()
            .is_none_or(|number| !number.suffix.is_empty())
    }

    pub fn shape(&self) -> Shape {
        Shape::simple(if self.operator.is_empty() {
            Precedence::Postfix
        } else {
            Precedence::Prefix
        })
    }

    /// What `{}` prints for it.
    pub fn displayed(&self, program: &Program<'_>) -> Option<String> {
        let text = program.text(self.token);
        match (&self.number, literal::decode(text)) {
            (Some(_), _) if self.operator == "!" || program.survey.allows_overflow => None,
            (Some(number), _) => number
                .integer()
                .map(|value| format!("{}{value}", if value == 0 { "" } else { self.operator })),
            (_, Some((Flavor::Str | Flavor::Char, value))) => Some(value),
            _ => matches!(text, "true" | "false").then(|| text.to_owned()),
        }
    }
}

/// Whether `node` is made of operators on scalars alone.
pub(crate) fn is_arithmetic(program: &Program<'_>, node: NodeId) -> bool {
    let is_scalar = |inner: NodeId| match program.syntax(inner) {
        Syntax::Expr(Expr::Binary(binary)) => {
            crate::analysis::precedence::of_operator(&binary.op) != Precedence::Assign
        }
        Syntax::Expr(Expr::Paren(_) | Expr::Unary(_) | Expr::Cast(_)) => true,
        Syntax::Expr(Expr::Lit(_)) => scalar_literal(program, inner).is_some(),
        Syntax::Expr(Expr::Path(_)) => types::variable(program, inner)
            .is_some_and(|variable| types::holds_scalar(program, variable)),
        Syntax::Type(_) => types::primitive(program, inner).is_some(),
        _ => false,
    };
    // An operator on two primitive types is std's, but one whose type is still open may be the program's.
    program.index.subtree(node).take(64).all(is_scalar) && program.index.subtree(node).len() <= 64
}

/// Whether rustc's lints for overflow and division by zero may be able to work out this value, if
/// they can the parameters in `known`. Code that passes such a value on must stay as hard to see
/// through as it is.
pub(crate) fn may_be_known(program: &Program<'_>, node: NodeId, known: &[SymbolId]) -> bool {
    is_known_within(program, node, known, 6)
}

fn is_known_within(program: &Program<'_>, node: NodeId, known: &[SymbolId], reach: usize) -> bool {
    let is_known = |part: NodeId| is_known_within(program, part, known, reach - 1);
    match program.expr(node) {
        _ if reach == 0 => true,
        Some(Expr::Lit(_) | Expr::Block(_) | Expr::Group(_)) => true,
        Some(Expr::Macro(_)) => program
            .call(node)
            .is_none_or(|call| call.standard().is_none()),
        Some(Expr::Path(_)) => match program.own(program.extent(node).end - 1) {
            Some(symbol) if known.contains(&symbol) => true,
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
            _ => true,
        },
        Some(Expr::Tuple(_) | Expr::Struct(_) | Expr::Array(_)) => {
            program.operands(node).any(is_known)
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
fn last_assignment(program: &Program<'_>, variable: SymbolId, node: NodeId) -> Option<NodeId> {
    types::initializer(program, variable)?;
    let uses = program.uses(variable);
    let earlier = uses
        .iter()
        .rev()
        .take(64)
        .filter(|occurrence| occurrence.token < program.extent(node).start)
        .map(|occurrence| program.node_at(occurrence.token));
    earlier.into_iter().find(|&place| {
        place == program.parent(place) + 1
            && crate::analysis::kinds::is_assignment(program, program.parent(place))
    })
}

fn block_around(program: &Program<'_>, node: NodeId) -> Option<NodeId> {
    program.index.ancestors(node).find(|&outer| {
        matches!(program.syntax(outer), Syntax::Arm(_))
            || matches!(program.syntax(outer), Syntax::Block(_))
                && !matches!(
                    program.expr(program.parent(outer)),
                    Some(Expr::Block(_) | Expr::Unsafe(_))
                )
    })
}

/// The node around `node`, parentheses and signs aside, and the child of it that holds `node`.
pub(crate) fn context(program: &Program<'_>, node: NodeId) -> (NodeId, NodeId) {
    let is_thin =
        |outer: NodeId| matches!(program.expr(outer), Some(Expr::Paren(_) | Expr::Unary(_)));
    let child = program
        .index
        .ancestors(node)
        .find(|&inner| !is_thin(program.parent(inner)))
        .unwrap_or(node);
    (program.parent(child), child)
}

/// Whether a number at `node` that rustc could newly work out might make one of those lints fire.
pub(crate) fn could_trip_lint(program: &Program<'_>, node: NodeId, known: &[SymbolId]) -> bool {
    let (holder, child) = context(program, node);
    // A copy is as well known as the original.
    if let Some((copy, false)) = Let::at(program, holder)
        .and_then(|declaration| declaration.variable(program))
        .filter(|_| known.len() < 16)
    {
        let (known, uses) = ([known, &[copy]].concat(), program.uses(copy));
        return uses.len() > 4
            || uses.iter().any(|occurrence| {
                !occurrence.is_capture
                    && could_trip_lint(program, program.node_at(occurrence.token), &known)
            });
    }
    match program.syntax(holder) {
        Syntax::Expr(Expr::Binary(binary)) => {
            match crate::analysis::precedence::of_operator(&binary.op) {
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
            }
        }
        Syntax::Expr(Expr::Assign(_)) => child != holder + 1,
        Syntax::Expr(Expr::Call(_) | Expr::MethodCall(_) | Expr::Range(_) | Expr::Reference(_))
        | Syntax::Call(_) => false,
        _ => true,
    }
}

/// A literal takes its type from a cast around it, which a variable would not have done.
pub(crate) fn is_cast(program: &Program<'_>, node: NodeId) -> bool {
    let passes_type_on = |outer: &NodeId| match program.syntax(*outer) {
        Syntax::Expr(expr) => matches!(
            expr,
            Expr::Paren(_)
                | Expr::Unary(_)
                | Expr::Block(_)
                | Expr::Unsafe(_)
                | Expr::If(_)
                | Expr::Match(_)
        ),
        Syntax::Stmt(stmt) => matches!(stmt, syn::Stmt::Expr(_, None)),
        syntax => matches!(syntax, Syntax::Block(_) | Syntax::Arm(_)),
    };
    let holder = program
        .index
        .ancestors(node)
        .skip(1)
        .find(|outer| !passes_type_on(outer));
    holder.is_some_and(|holder| matches!(program.expr(holder), Some(Expr::Cast(_))))
}

/// Whether `node` is the length of an array or a `vec!`, and so a `usize`.
pub(crate) fn is_length(program: &Program<'_>, node: NodeId) -> bool {
    program.tree.text_before(program.extent(node).start) == ";"
        && matches!(
            program.syntax(program.parent(node)),
            Syntax::Type(_) | Syntax::Call(_) | Syntax::Expr(Expr::Repeat(_))
        )
        && program.text(program.extent(node).end) != ";"
}
