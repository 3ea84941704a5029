//! The expressions that operators join.

use super::Parser;
use super::operators::Binding;
use super::types::PathStyle;
use crate::text::token::Kind;
use syn::punctuated::Punctuated;
use syn::token::{Brace, Bracket, Group, Paren};
use syn::*;

impl Parser<'_> {
    pub fn element(&mut self) -> Option<Expr> {
        self.expr().map(|expr| *expr)
    }

    pub(super) fn atom(&mut self, takes_structs: bool) -> Option<Box<Expr>> {
        let attrs = Vec::new();
        Some(Box::new(match self.text {
            "(" => self.tuple()?,
            "[" => self.array()?,
            "|" | "move" => self.closure(takes_structs)?,
            "return" | "break" | "continue" => self.jump(takes_structs)?,
            "let" => Expr::Let(ExprLet {
                attrs,
                let_token: eat!(self, let)?,
                pat: Box::new(self.pattern()?),
                eq_token: eat!(self, =)?,
                expr: self.right_operand(Binding::And, takes_structs)?,
            }),
            "_" => Expr::Infer(ExprInfer {
                attrs,
                underscore_token: eat!(self, _)?,
            }),
            "$expr" => {
                let (span, expr) = self.group("$expr", Self::expr)?;
                Expr::Group(ExprGroup {
                    attrs,
                    group_token: Group { span: span.join() },
                    expr,
                })
            }
            _ if self.sees_literal() => Expr::Lit(ExprLit {
                attrs,
                lit: self.literal()?,
            }),
            _ if self.sees_block_like() => self.block_like()?,
            _ => match self.qualified_path(PathStyle::Expression)? {
                (None, path) if self.sees_bang() => Expr::Macro(ExprMacro {
                    attrs,
                    mac: self.macro_call(path)?,
                }),
                (qself, path) if takes_structs && self.text == "{" => {
                    self.structure(qself, path)?
                }
                (qself, path) => Expr::Path(ExprPath { attrs, qself, path }),
            },
        }))
    }

    fn tuple(&mut self) -> Option<Expr> {
        let (span, mut elems) = self.list_in("(", Self::element)?;
        let (attrs, paren_token) = (Vec::new(), Paren { span });
        Some(match elems.len() == 1 && !elems.trailing_punct() {
            true => Expr::Paren(ExprParen {
                attrs,
                paren_token,
                expr: Box::new(elems.pop()?),
            }),
            false => Expr::Tuple(ExprTuple {
                attrs,
                paren_token,
                elems,
            }),
        })
    }

    fn array(&mut self) -> Option<Expr> {
        let (tree, attrs) = (self.tree, Vec::new());
        let mut inside = tree.children(tree.inside(self.at));
        if !inside.any(|at| tree.text(at) == ";") {
            let (span, elems) = self.list_in("[", Self::element)?;
            return Some(Expr::Array(ExprArray {
                attrs,
                bracket_token: Bracket { span },
                elems,
            }));
        }
        let (span, (expr, semi_token, len)) = self.group("[", |parser| {
            Some((parser.expr()?, eat!(parser, ;)?, parser.expr()?))
        })?;
        Some(Expr::Repeat(ExprRepeat {
            attrs,
            bracket_token: Bracket { span },
            expr,
            semi_token,
            len,
        }))
    }

    fn closure(&mut self, takes_structs: bool) -> Option<Expr> {
        let (capture, inputs_begin) = (eat!(self, move), eat!(self, |)?);
        let (inputs, inputs_end) = (self.list("|", Self::typed_pattern)?, eat!(self, |)?);
        let output = self.return_type(true)?;
        let body = match output {
            ReturnType::Default => self.expr_with(takes_structs)?,
            ReturnType::Type(..) => Box::new(self.block_expr(None)?),
        };
        Some(Expr::Closure(ExprClosure {
            attrs: Vec::new(),
            lifetimes: None,
            modifiers: ClosureModifiers::default(),
            constness: None,
            asyncness: None,
            capture,
            inputs_begin,
            inputs,
            inputs_end,
            output,
            body,
        }))
    }

    fn jump(&mut self, takes_structs: bool) -> Option<Expr> {
        let attrs = Vec::new();
        let value = |parser: &mut Self, takes_structs: bool| match parser.ends_expr(takes_structs) {
            true => Some(None),
            false => parser.expr().map(Some),
        };
        Some(match self.text {
            "return" => Expr::Return(ExprReturn {
                attrs,
                return_token: eat!(self, return)?,
                expr: value(self, true)?,
            }),
            "break" => Expr::Break(ExprBreak {
                attrs,
                break_token: eat!(self, break)?,
                label: self.lifetime(),
                expr: value(self, takes_structs)?,
            }),
            _ => Expr::Continue(ExprContinue {
                attrs,
                continue_token: eat!(self, continue)?,
                label: self.lifetime(),
            }),
        })
    }

    /// The fields of a struct literal or pattern, up to any `..`.
    pub(super) fn fields_before_dots<T>(
        &mut self,
        field: fn(&mut Self) -> Option<T>,
    ) -> Option<Punctuated<T, Token![,]>> {
        let mut fields = Punctuated::new();
        while !matches!(self.text, "" | ".") {
            fields.push_value(field(self)?);
            if !self.is_at_end() {
                fields.push_punct(eat!(self, ,)?);
            }
        }
        Some(fields)
    }

    fn structure(&mut self, qself: Option<QSelf>, path: Path) -> Option<Expr> {
        let (span, (fields, base)) = self.group("{", |parser| {
            let fields = parser.fields_before_dots(Self::field_value)?;
            let dots = parser.eat_operator::<2>("..").map(Token![..]);
            Some((fields, parser.following(dots, Self::expr)?))
        })?;
        let (dot2_token, rest) = base.unzip();
        Some(Expr::Struct(ExprStruct {
            attrs: Vec::new(),
            qself,
            path,
            brace_token: Brace { span },
            fields,
            dot2_token,
            rest,
        }))
    }

    fn field_value(&mut self) -> Option<FieldValue> {
        let (attrs, member, colon_token) = (self.attributes()?, self.member()?, eat!(self, :));
        let expr = match (&member, colon_token) {
            (_, Some(_)) => self.element()?,
            (Member::Named(name), None) => Expr::Path(ExprPath {
                attrs: Vec::new(),
                qself: None,
                path: name.clone().into(),
            }),
            (Member::Unnamed(_), None) => return None,
        };
        Some(FieldValue {
            attrs,
            member,
            colon_token,
            expr,
        })
    }

    pub(super) fn sees_block_like(&self) -> bool {
        matches!(
            self.text,
            "{" | "if" | "match" | "for" | "while" | "loop" | "unsafe"
        ) || self.is_kind(Kind::Lifetime)
    }

    pub(super) fn block_like(&mut self) -> Option<Expr> {
        let label = match self.lifetime() {
            Some(name) => Some(Label {
                name,
                colon_token: eat!(self, :)?,
            }),
            None => None,
        };
        let attrs = Vec::new();
        Some(match self.text {
            "for" => Expr::ForLoop(ExprForLoop {
                attrs,
                label,
                for_token: eat!(self, for)?,
                pat: Box::new(self.pattern()?),
                in_token: eat!(self, in)?,
                expr: self.expr_with(false)?,
                body: self.block()?,
            }),
            "while" => Expr::While(ExprWhile {
                attrs,
                label,
                while_token: eat!(self, while)?,
                cond: self.expr_with(false)?,
                body: self.block()?,
            }),
            "loop" => Expr::Loop(ExprLoop {
                attrs,
                label,
                loop_token: eat!(self, loop)?,
                body: self.block()?,
            }),
            "if" if label.is_none() => self.branch()?,
            "match" if label.is_none() => self.choice()?,
            "unsafe" if label.is_none() => Expr::Unsafe(ExprUnsafe {
                attrs,
                unsafe_token: eat!(self, unsafe)?,
                block: self.block()?,
            }),
            _ => self.block_expr(label)?,
        })
    }

    pub(super) fn block_expr(&mut self, label: Option<Label>) -> Option<Expr> {
        Some(Expr::Block(ExprBlock {
            attrs: Vec::new(),
            label,
            block: self.block()?,
        }))
    }

    fn branch(&mut self) -> Option<Expr> {
        let (if_token, cond, then_branch) =
            (eat!(self, if)?, self.expr_with(false)?, self.block()?);
        let else_token = eat!(self, else);
        let else_branch = self.following(else_token, |parser| match parser.text {
            "if" => parser.branch().map(Box::new),
            _ => parser.block_expr(None).map(Box::new),
        })?;
        Some(Expr::If(ExprIf {
            attrs: Vec::new(),
            if_token,
            cond,
            then_branch,
            else_branch,
        }))
    }

    fn choice(&mut self) -> Option<Expr> {
        let (match_token, expr) = (eat!(self, match)?, self.expr_with(false)?);
        let (span, arms) = self.group("{", |parser| parser.many(Self::arm))?;
        Some(Expr::Match(ExprMatch {
            attrs: Vec::new(),
            match_token,
            expr,
            brace_token: Brace { span },
            arms,
        }))
    }

    fn arm(&mut self) -> Option<Arm> {
        let (attrs, mut pat) = (self.attributes()?, self.pattern()?);
        if let Some(if_token) = eat!(self, if) {
            pat = Pat::Guard(PatGuard {
                attrs: Vec::new(),
                pat: Box::new(pat),
                if_token,
                guard: self.expr()?,
            });
        }
        let fat_arrow_token = self.eat_operator::<2>("=>").map(Token![=>])?;
        let (body, is_closed) = self.leading_expr()?;
        let comma = eat!(self, ,);
        (comma.is_some() || is_closed || self.is_at_end()).then_some(Arm {
            attrs,
            pat,
            fat_arrow_token,
            body,
            comma,
        })
    }
}
