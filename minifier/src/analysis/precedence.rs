//! Where an expression needs parentheses.

use crate::analysis::program::Program;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{BinOp, Expr, Stmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// Closures and jumps, which swallow all that follows them.
    Open,
    Assign,
    Range,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

pub(crate) fn of_operator(operator: &BinOp) -> Precedence {
    match operator {
        BinOp::Add(_) | BinOp::Sub(_) => Precedence::Sum,
        BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_) => Precedence::Product,
        BinOp::And(_) => Precedence::And,
        BinOp::Or(_) => Precedence::Or,
        BinOp::BitXor(_) => Precedence::BitXor,
        BinOp::BitAnd(_) => Precedence::BitAnd,
        BinOp::BitOr(_) => Precedence::BitOr,
        BinOp::Shl(_) | BinOp::Shr(_) => Precedence::Shift,
        BinOp::Eq(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Ne(_) | BinOp::Ge(_) | BinOp::Gt(_) => {
            Precedence::Compare
        }
        _ => Precedence::Assign,
    }
}

pub(crate) fn of_expression(expr: &Expr) -> Precedence {
    match expr {
        Expr::Closure(_)
        | Expr::Return(_)
        | Expr::Break(_)
        | Expr::Continue(_)
        | Expr::Yield(_)
        | Expr::Let(_)
        | Expr::Verbatim(_) => Precedence::Open,
        Expr::Assign(_) => Precedence::Assign,
        Expr::Range(_) => Precedence::Range,
        Expr::Binary(binary) => of_operator(&binary.op),
        Expr::Cast(_) => Precedence::Cast,
        Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_) => Precedence::Prefix,
        _ => Precedence::Postfix,
    }
}

/// Whether `expr` ends a statement or a match arm by itself, with no `;` or `,`.
pub(crate) fn is_block_like(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Block(_)
            | Expr::If(_)
            | Expr::Match(_)
            | Expr::Loop(_)
            | Expr::While(_)
            | Expr::ForLoop(_)
            | Expr::Unsafe(_)
            | Expr::Const(_)
    )
}

/// What the grammar needs to know about an expression to place it.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    precedence: Precedence,
    is_block_like: bool,
    is_field: bool,
    starts_with_block: bool,
    starts_with_label: bool,
    ends_with_cast: bool,
    ends_with_brace: bool,
    /// It holds a `{` that the body of an `if` or a loop would be mistaken for.
    has_loose_brace: bool,
}

impl Shape {
    /// Operators on literals and names.
    pub const fn simple(precedence: Precedence) -> Self {
        Self {
            precedence,
            is_block_like: false,
            is_field: false,
            starts_with_block: false,
            starts_with_label: false,
            ends_with_cast: false,
            ends_with_brace: false,
            has_loose_brace: false,
        }
    }

    pub const ATOM: Self = Self::simple(Precedence::Postfix);
    pub const BLOCK: Self = Self {
        is_block_like: true,
        starts_with_block: true,
        ends_with_brace: true,
        ..Self::ATOM
    };

    pub const LABELLED_BLOCK: Self = Self {
        starts_with_label: true,
        ..Self::BLOCK
    };

    pub fn precedence(self) -> Precedence {
        self.precedence
    }

    pub fn of(program: &Program<'_>, node: NodeId) -> Self {
        let extent = program.extent(node);
        let Some(expr) = program.expr(node) else {
            return Self::ATOM;
        };
        let mut shape = Self {
            is_block_like: is_block_like(expr),
            is_field: matches!(expr, Expr::Field(_)),
            starts_with_label: program.text(extent.start).starts_with('\''),
            ends_with_brace: program.text(extent.end - 1) == "}",
            ..Self::simple(of_expression(expr))
        };
        let mut pending = vec![node];
        while let Some(inner) = pending.pop() {
            let (Some(expr), span) = (program.expr(inner), program.extent(inner)) else {
                continue;
            };
            let is_brace_macro =
                matches!(expr, Expr::Macro(_)) && program.text(span.end - 1) == "}";
            shape.starts_with_block |=
                span.start == extent.start && (is_block_like(expr) || is_brace_macro);
            shape.has_loose_brace |= matches!(expr, Expr::Struct(_))
                || (matches!(expr, Expr::Block(_)) && program.tree.text_before(span.start) == ".");
            if span.end == extent.end {
                shape.ends_with_cast |= matches!(expr, Expr::Cast(_));
                if of_expression(expr) <= Precedence::Range {
                    shape.precedence = shape.precedence.min(of_expression(expr));
                }
            }
            if !is_block_like(expr) {
                pending.extend(
                    program
                        .operands(inner)
                        .filter(|&operand| is_exposed(program, operand)),
                );
            }
        }
        shape
    }
}

/// Whether `node` is an operand that its parent puts no brackets around.
fn is_exposed(program: &Program<'_>, node: NodeId) -> bool {
    let parent = program.parent(node);
    match program.expr(parent) {
        Some(Expr::Call(_) | Expr::MethodCall(_) | Expr::Index(_)) => {
            program.extent(node).start == program.extent(parent).start
        }
        Some(
            Expr::Array(_)
            | Expr::Paren(_)
            | Expr::Repeat(_)
            | Expr::Struct(_)
            | Expr::Tuple(_)
            | Expr::Path(_),
        )
        | None => false,
        Some(expr) => !is_block_like(expr),
    }
}

/// Whether `node` is in a pattern or among generic arguments, where few expressions may stand.
pub(crate) fn is_restricted(program: &Program<'_>, node: NodeId) -> bool {
    let (start, parent) = (program.extent(node).start, program.parent(node));
    let is = |expected: &Expr| {
        program
            .expr(node)
            .is_some_and(|expr| std::ptr::eq(expr, expected))
    };
    match program.syntax(parent) {
        Syntax::Expr(Expr::Path(_)) => true,
        Syntax::Expr(Expr::MethodCall(call)) => {
            !is(&call.receiver) && start < id(call.paren_token.span.join())
        }
        Syntax::Expr(Expr::Struct(literal)) => start < id(literal.brace_token.span.join()),
        Syntax::Expr(_)
        | Syntax::Stmt(_)
        | Syntax::Arm(_)
        | Syntax::Call(_)
        | Syntax::Variant(_)
        | Syntax::Type(syn::Type::Array(_))
        | Syntax::Pat(syn::Pat::Guard(_)) => false,
        Syntax::Item(syn::Item::Const(_) | syn::Item::Static(_))
        | Syntax::ImplItem(syn::ImplItem::Const(_))
        | Syntax::TraitItem(syn::TraitItem::Const(_)) => false,
        _ => true,
    }
}

/// Whether an expression of this shape needs parentheses to stand in the place of `node`.
pub(crate) fn needs_parentheses(program: &Program<'_>, node: NodeId, shape: Shape) -> bool {
    let (extent, parent) = (program.extent(node), program.parent(node));
    let is_first = extent.start == program.extent(parent).start;
    let precedence = shape.precedence;
    let is_too_loose = match program.syntax(parent) {
        Syntax::Expr(Expr::Binary(binary)) => match of_operator(&binary.op) {
            Precedence::Assign => is_first && precedence <= Precedence::Range,
            operator if is_first && operator != Precedence::Compare => precedence < operator,
            operator => precedence <= operator,
        },
        Syntax::Expr(Expr::Assign(_)) => is_first && precedence <= Precedence::Range,
        Syntax::Expr(Expr::Range(_)) => {
            precedence <= Precedence::Range || (!is_first && shape.starts_with_block)
        }
        Syntax::Expr(Expr::Let(_)) => precedence <= Precedence::And,
        Syntax::Expr(Expr::Cast(_)) => precedence < Precedence::Cast,
        Syntax::Expr(Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_)) => {
            precedence < Precedence::Prefix
        }
        Syntax::Expr(Expr::Call(_)) => {
            is_first && (precedence < Precedence::Postfix || shape.is_field)
        }
        Syntax::Expr(
            Expr::MethodCall(_) | Expr::Index(_) | Expr::Field(_) | Expr::Try(_) | Expr::Await(_),
        ) => is_first && precedence < Precedence::Postfix,
        // In a format macro, `a = b` would name an argument.
        Syntax::Call(_) => precedence == Precedence::Assign,
        _ => false,
    };
    let (before, after) = (
        program.tree.text_before(extent.start),
        program.text(extent.end),
    );
    is_too_loose
        || (shape.ends_with_cast && after == "<")
        || (shape.starts_with_label && before == "break")
        || (after == "else"
            && (shape.ends_with_brace || matches!(precedence, Precedence::And | Precedence::Or)))
        || breaks_surroundings(program, node, shape)
        || (shape.has_loose_brace && is_wrapped_in_condition(program, node))
}

/// Parentheses or braces further out may go in the same round, so nothing can count on them.
fn is_wrapped_in_condition(program: &Program<'_>, node: NodeId) -> bool {
    let may_go = |inner: NodeId| match program.syntax(program.parent(inner)) {
        Syntax::Expr(Expr::Paren(_) | Expr::Block(_)) | Syntax::Stmt(Stmt::Expr(_, None)) => true,
        Syntax::Block(block) => block.stmts.len() == 1,
        _ => is_exposed(program, inner),
    };
    let top = program
        .index
        .ancestors(node)
        .find(|&inner| !may_go(inner))
        .unwrap_or(node);
    matches!(
        program.expr(program.parent(top)),
        Some(Expr::If(_) | Expr::While(_) | Expr::Match(_) | Expr::ForLoop(_))
    ) && program.operands(program.parent(top)).next() == Some(top)
}

/// Statements and conditions restrict how the expressions at their edges begin and end.
fn breaks_surroundings(program: &Program<'_>, node: NodeId, shape: Shape) -> bool {
    if !shape.starts_with_block && !shape.has_loose_brace && shape.precedence > Precedence::Open {
        return false;
    }
    let top = program
        .index
        .ancestors(node)
        .find(|&outer| !is_exposed(program, outer))
        .unwrap_or(node);
    let holder = program.parent(top);
    let is_first = program.extent(top).start == program.extent(node).start;
    match program.syntax(holder) {
        Syntax::Stmt(Stmt::Expr(..)) | Syntax::Arm(_) => {
            is_first && shape.starts_with_block && !(top == node && shape.is_block_like)
        }
        Syntax::Expr(Expr::If(_) | Expr::While(_) | Expr::Match(_) | Expr::ForLoop(_)) => {
            shape.has_loose_brace
                || shape.precedence == Precedence::Open
                || (shape.starts_with_block
                    && matches!(
                        program.tree.text_before(program.extent(node).start),
                        "." | "=" | "break" | "return"
                    ))
        }
        _ => false,
    }
}
