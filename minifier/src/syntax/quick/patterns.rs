//! Patterns.

use super::Parser;
use super::types::PathStyle;
use crate::text::token::Kind;
use syn::punctuated::Punctuated;
use syn::token::{Brace, Bracket, Paren};
use syn::*;

impl Parser<'_> {
    /// A pattern that may have alternatives.
    pub fn pattern(&mut self) -> Option<Pat> {
        let sees_bar = |parser: &Self| parser.text == "|" && !parser.is_joined();
        let leading_vert = eat!(self, |);
        let first = self.single_pattern()?;
        if leading_vert.is_none() && !sees_bar(self) {
            return Some(first);
        }
        let mut cases = Punctuated::new();
        cases.push_value(first);
        while sees_bar(self) {
            cases.push_punct(eat!(self, |)?);
            cases.push_value(self.single_pattern()?);
        }
        Some(Pat::Or(PatOr {
            attrs: Vec::new(),
            leading_vert,
            cases,
        }))
    }

    /// The pattern of a `let` or of a closure's parameter, which may have a type.
    pub(super) fn typed_pattern(&mut self) -> Option<Pat> {
        let pat = self.single_pattern()?;
        match self.text {
            ":" => self.with_type(Vec::new(), pat).map(Pat::Type),
            _ => Some(pat),
        }
    }

    pub(super) fn with_type(&mut self, attrs: Vec<Attribute>, pat: Pat) -> Option<PatType> {
        Some(PatType {
            attrs,
            pat: Box::new(pat),
            colon_token: eat!(self, :)?,
            ty: Box::new(self.ty()?),
        })
    }

    pub(super) fn single_pattern(&mut self) -> Option<Pat> {
        let attrs = Vec::new();
        Some(match self.text {
            "_" => Pat::Wild(PatWild {
                attrs,
                underscore_token: eat!(self, _)?,
            }),
            "&" => Pat::Reference(PatReference {
                attrs,
                and_token: eat!(self, &)?,
                mutability: eat!(self, mut),
                pat: Box::new(self.single_pattern()?),
            }),
            "(" => self.tuple_pattern()?,
            "[" => {
                let (span, elems) = self.list_in("[", Self::pattern)?;
                Pat::Slice(PatSlice {
                    attrs,
                    bracket_token: Bracket { span },
                    elems,
                })
            }
            "." if self.sees("..=") => self.range_pattern(None)?,
            "." => Pat::Rest(self.rest_pattern(attrs)?),
            "ref" | "mut" => self.binding()?,
            _ if self.sees_literal() || self.text == "-" => {
                let literal = self.signed_literal()?;
                match self.sees("..") {
                    true => self.range_pattern(Some(Expr::Lit(literal)))?,
                    false => Pat::Lit(literal),
                }
            }
            _ if self.is_name_at(self.at) && !self.is_path_continued() => self.binding()?,
            "self" => return None,
            _ => self.path_pattern()?,
        })
    }

    fn is_path_continued(&self) -> bool {
        match self.after(self.at) {
            (next, ":" | ".") => self.tree.tokens[next].joined,
            (_, text) => matches!(text, "!" | "{" | "("),
        }
    }

    fn rest_pattern(&mut self, attrs: Vec<Attribute>) -> Option<PatRest> {
        let dot2_token = self.eat_operator::<2>("..").map(Token![..])?;
        Some(PatRest { attrs, dot2_token })
    }

    fn binding(&mut self) -> Option<Pat> {
        let (by_ref, mutability, ident) = (eat!(self, ref), eat!(self, mut), self.name()?);
        let at = eat!(self, @);
        Some(Pat::Ident(PatIdent {
            attrs: Vec::new(),
            by_ref,
            mutability,
            ident,
            subpat: self.following(at, |parser| parser.single_pattern().map(Box::new))?,
        }))
    }

    /// In a pattern, syn takes a minus sign as part of the literal.
    fn signed_literal(&mut self) -> Option<ExprLit> {
        let minus = self.at;
        let lit = match self.eat("-") {
            None => self.literal()?,
            Some(_) if self.is_kind(Kind::Literal) => {
                let (text, span) = (format!("-{}", self.text), self.ruler.span(minus, self.at));
                self.advance();
                self.ruler.literal(&text, span)?
            }
            Some(_) => return None,
        };
        Some(ExprLit {
            attrs: Vec::new(),
            lit,
        })
    }

    /// A range from its dots on, if it has an end.
    fn range_pattern(&mut self, start: Option<Expr>) -> Option<Pat> {
        let limits = self.range_limits()?;
        let end = match self.sees_literal() || self.text == "-" {
            true => Expr::Lit(self.signed_literal()?),
            false => {
                let (qself, path) = self.qualified_path(PathStyle::Expression)?;
                let attrs = Vec::new();
                Expr::Path(ExprPath { attrs, qself, path })
            }
        };
        Some(Pat::Range(ExprRange {
            attrs: Vec::new(),
            start: start.map(Box::new),
            limits,
            end: Some(Box::new(end)),
        }))
    }

    fn tuple_pattern(&mut self) -> Option<Pat> {
        let (span, mut elems) = self.list_in("(", Self::pattern)?;
        let (attrs, paren_token) = (Vec::new(), Paren { span });
        let is_lone =
            elems.len() == 1 && !elems.trailing_punct() && !matches!(elems[0], Pat::Rest(_));
        Some(match is_lone {
            true => Pat::Paren(PatParen {
                attrs,
                paren_token,
                pat: Box::new(elems.pop()?),
            }),
            false => Pat::Tuple(PatTuple {
                attrs,
                paren_token,
                elems,
            }),
        })
    }

    fn path_pattern(&mut self) -> Option<Pat> {
        let (qself, path) = self.qualified_path(PathStyle::Expression)?;
        let attrs = Vec::new();
        Some(match self.text {
            "!" if qself.is_none() => Pat::Macro(ExprMacro {
                attrs,
                mac: self.macro_call(path)?,
            }),
            "(" => {
                let (span, elems) = self.list_in("(", Self::pattern)?;
                Pat::TupleStruct(PatTupleStruct {
                    attrs,
                    qself,
                    path,
                    paren_token: Paren { span },
                    elems,
                })
            }
            "{" => {
                let (span, (fields, rest)) = self.group("{", |parser| {
                    let fields = parser.fields_before_dots(Self::field_pattern)?;
                    Some((fields, parser.rest_pattern(Vec::new())))
                })?;
                Pat::Struct(PatStruct {
                    attrs,
                    qself,
                    path,
                    brace_token: Brace { span },
                    fields,
                    rest,
                })
            }
            "." => self.range_pattern(Some(Expr::Path(ExprPath { attrs, qself, path })))?,
            _ => Pat::Path(ExprPath { attrs, qself, path }),
        })
    }

    fn field_pattern(&mut self) -> Option<FieldPat> {
        let attrs = self.attributes()?;
        let (member, colon_token, pat) = if self.second() == ":" {
            (self.member()?, eat!(self, :), self.pattern()?)
        } else {
            let pat = self.binding()?;
            let Pat::Ident(PatIdent {
                ident,
                subpat: None,
                ..
            }) = &pat
            else {
                return None;
            };
            (Member::Named(ident.clone()), None, pat)
        };
        Some(FieldPat {
            attrs,
            member,
            colon_token,
            pat: Box::new(pat),
        })
    }
}
