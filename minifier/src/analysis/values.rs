//! Literals, and the places that change what they mean.

use crate::analysis::precedence::{Precedence, Shape};
use crate::analysis::program::Program;
use crate::analysis::types;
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
