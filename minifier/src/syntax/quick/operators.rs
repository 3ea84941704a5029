//! The operators before, between and after expressions.

use super::Parser;
use crate::text::token::Kind;
use syn::token::{Bracket, Paren};
use syn::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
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
}

/// Lists the binary operators by their characters, for `binding` and `binary_operator`.
macro_rules! binary_operators {
    ($($binding:ident: $($variant:ident $token:tt $text:literal),*;)*) => {
        fn binding(operator: &[u8]) -> Option<Binding> {
            match operator {
                $($($text)|* => Some(Binding::$binding),)*
                b"=" => Some(Binding::Assign),
                b".." | b"..=" => Some(Binding::Range),
                _ => None,
            }
        }

        fn binary_operator(parser: &mut Parser<'_>, operator: &[u8]) -> Option<BinOp> {
            Some(match operator {
                $($($text => BinOp::$variant(Token![$token](parser.spans::<{ $text.len() }>())),)*)*
                _ => return None,
            })
        }
    };
}

binary_operators! {
    Assign: AddAssign += b"+=", SubAssign -= b"-=", MulAssign *= b"*=", DivAssign /= b"/=",
        RemAssign %= b"%=", BitXorAssign ^= b"^=", BitAndAssign &= b"&=", BitOrAssign |= b"|=",
        ShlAssign <<= b"<<=", ShrAssign >>= b">>=";
    Or: Or || b"||";
    And: And && b"&&";
    Compare: Eq == b"==", Ne != b"!=", Lt < b"<", Le <= b"<=", Gt > b">", Ge >= b">=";
    BitOr: BitOr | b"|";
    BitXor: BitXor ^ b"^";
    BitAnd: BitAnd & b"&";
    Shift: Shl << b"<<", Shr >> b">>";
    Sum: Add + b"+", Sub - b"-";
    Product: Mul * b"*", Div / b"/", Rem % b"%";
}

// Throughout, `takes_structs` is false in conditions, where `x {` does not start a struct literal.
impl Parser<'_> {
    pub fn expr(&mut self) -> Option<Box<Expr>> {
        self.expr_with(true)
    }

    pub(super) fn expr_with(&mut self, takes_structs: bool) -> Option<Box<Expr>> {
        let first = self.unary(takes_structs)?;
        self.continued(first, takes_structs, |_| true)
    }

    /// The characters of the operator that comes next, and their number.
    fn operator(&self) -> ([u8; 3], usize) {
        let (mut characters, mut length) = ([0; 3], 0);
        for token in self.tree.tokens[self.at..self.end].iter().take(3) {
            if token.kind != Kind::Punct {
                break;
            }
            characters[length] = token.text.as_bytes()[0];
            length += 1;
            if !token.joined {
                break;
            }
        }
        (characters, length)
    }

    /// Extends `left` over the operators whose binding `is_taken` accepts.
    pub(super) fn continued(
        &mut self,
        mut left: Box<Expr>,
        takes_structs: bool,
        is_taken: impl Fn(Binding) -> bool,
    ) -> Option<Box<Expr>> {
        let mut last: Option<Binding> = None;
        loop {
            let (characters, length) = self.operator();
            let operator = &characters[..length];
            let next = binding(operator).or((self.text == "as").then_some(Binding::Cast));
            let Some(next) = next.filter(|&next| is_taken(next)) else {
                return Some(left);
            };
            // Ranges and comparisons do not chain.
            if matches!(*left, Expr::Range(_)) || (next == Binding::Compare && last == Some(next)) {
                return None;
            }
            last = Some(next);
            left = self.joined(left, operator, next, takes_structs)?;
        }
    }

    fn joined(
        &mut self,
        left: Box<Expr>,
        operator: &[u8],
        binding: Binding,
        takes_structs: bool,
    ) -> Option<Box<Expr>> {
        let attrs = Vec::new();
        Some(Box::new(match binding {
            Binding::Range => self.range(Some(left), takes_structs)?,
            Binding::Cast => Expr::Cast(ExprCast {
                attrs,
                expr: left,
                as_token: eat!(self, as)?,
                ty: self.type_without_plus()?,
            }),
            _ if operator == b"=" => Expr::Assign(ExprAssign {
                attrs,
                left,
                eq_token: eat!(self, =)?,
                right: self.right_operand(binding, takes_structs)?,
            }),
            _ => Expr::Binary(ExprBinary {
                attrs,
                left,
                op: binary_operator(self, operator)?,
                right: self.right_operand(binding, takes_structs)?,
            }),
        }))
    }

    /// Assignments group to the right, and all else to the left.
    pub(super) fn right_operand(
        &mut self,
        outer: Binding,
        takes_structs: bool,
    ) -> Option<Box<Expr>> {
        let first = self.unary(takes_structs)?;
        self.continued(first, takes_structs, |next| {
            next > outer || outer == Binding::Assign
        })
    }

    pub(super) fn range_limits(&mut self) -> Option<RangeLimits> {
        match self.eat_operator::<3>("..=") {
            Some(spans) => Some(RangeLimits::Closed(Token![..=](spans))),
            None => Some(RangeLimits::HalfOpen(Token![..](
                self.eat_operator::<2>("..")?,
            ))),
        }
    }

    fn range(&mut self, start: Option<Box<Expr>>, takes_structs: bool) -> Option<Expr> {
        let limits = self.range_limits()?;
        let is_open = matches!(limits, RangeLimits::HalfOpen(_)) && self.ends_expr(takes_structs);
        Some(Expr::Range(ExprRange {
            attrs: Vec::new(),
            start,
            limits,
            end: match is_open {
                true => None,
                false => Some(self.right_operand(Binding::Range, takes_structs)?),
            },
        }))
    }

    pub(super) fn ends_expr(&self, takes_structs: bool) -> bool {
        matches!(self.text, "" | "," | ";") || (self.text == "{" && !takes_structs)
    }

    pub(super) fn unary(&mut self, takes_structs: bool) -> Option<Box<Expr>> {
        let attrs = Vec::new();
        let op = match self.text {
            "*" => UnOp::Deref(eat!(self, *)?),
            "!" => UnOp::Not(eat!(self, !)?),
            "-" => UnOp::Neg(eat!(self, -)?),
            "&" => {
                return Some(Box::new(Expr::Reference(ExprReference {
                    attrs,
                    and_token: eat!(self, &)?,
                    mutability: eat!(self, mut),
                    expr: self.unary(takes_structs)?,
                })));
            }
            "." => return self.range(None, takes_structs).map(Box::new),
            _ => {
                let atom = self.atom(takes_structs)?;
                return self.with_suffixes(atom);
            }
        };
        let expr = self.unary(takes_structs)?;
        Some(Box::new(Expr::Unary(ExprUnary { attrs, op, expr })))
    }

    /// Whether a field, a method or a `?` comes next.
    pub(super) fn sees_suffix(&self) -> bool {
        self.text == "?" || (self.text == "." && !self.is_joined())
    }

    pub(super) fn with_suffixes(&mut self, mut expr: Box<Expr>) -> Option<Box<Expr>> {
        loop {
            let attrs = Vec::new();
            expr = Box::new(match self.text {
                "(" => {
                    let (span, args) = self.list_in("(", Self::element)?;
                    Expr::Call(ExprCall {
                        attrs,
                        func: expr,
                        paren_token: Paren { span },
                        args,
                    })
                }
                "[" => {
                    let (span, index) = self.group("[", Self::expr)?;
                    Expr::Index(ExprIndex {
                        attrs,
                        expr,
                        bracket_token: Bracket { span },
                        index,
                    })
                }
                "?" => Expr::Try(ExprTry {
                    attrs,
                    expr,
                    question_token: eat!(self, ?)?,
                }),
                "." if !self.is_joined() => self.dotted(expr)?,
                _ => return Some(expr),
            });
        }
    }

    fn dotted(&mut self, base: Box<Expr>) -> Option<Expr> {
        let (attrs, dot_token) = (Vec::new(), eat!(self, .)?);
        if let Some(await_token) = eat!(self, await) {
            return Some(Expr::Await(ExprAwait {
                attrs,
                base,
                dot_token,
                await_token,
            }));
        }
        Some(match self.member()? {
            Member::Named(method) if self.text == "(" || self.sees("::") => {
                let turbofish = match self.text {
                    "(" => None,
                    _ => Some(self.generic_arguments()?),
                };
                let (span, args) = self.list_in("(", Self::element)?;
                Expr::MethodCall(ExprMethodCall {
                    attrs,
                    receiver: base,
                    dot_token,
                    method,
                    turbofish,
                    paren_token: Paren { span },
                    args,
                })
            }
            member => Expr::Field(ExprField {
                attrs,
                base,
                dot_token,
                member,
            }),
        })
    }

    pub(super) fn member(&mut self) -> Option<Member> {
        match self.is_kind(Kind::Literal) {
            true => Some(Member::Unnamed(Index {
                index: self.text.parse().ok()?,
                span: self.advance(),
            })),
            false => self.name().map(Member::Named),
        }
    }
}
