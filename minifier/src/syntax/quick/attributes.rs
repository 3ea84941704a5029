//! Attributes, macro calls and visibility. What is inside the first two stays in the token table.

use super::Parser;
use crate::text::token::Kind;
use syn::token::{Brace, Bracket, Paren};
use syn::{
    AttrStyle, Attribute, Expr, ExprLit, Ident, Macro, MacroDelimiter, Meta, MetaList,
    MetaNameValue, Path, Token, VisRestricted, Visibility,
};

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Option<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.text == "#" || self.is_kind(Kind::Doc) {
            let attribute = self.attribute()?;
            if let AttrStyle::Inner(_) = attribute.style {
                return None;
            }
            // Most items have one at most, and each takes 250 bytes.
            attributes.reserve_exact(usize::from(attributes.len() < 2));
            attributes.push(attribute);
        }
        Some(attributes)
    }

    pub(super) fn inner_attributes(&mut self, attributes: &mut Vec<Attribute>) -> Option<()> {
        while (self.text == "#" && self.second() == "!")
            || (!self.is_at_end() && self.tree.tokens[self.at].is_inner_doc())
        {
            attributes.push(self.attribute()?);
        }
        Some(())
    }

    fn attribute(&mut self) -> Option<Attribute> {
        if self.is_kind(Kind::Doc) {
            return self.doc_comment();
        }
        let pound_token = eat!(self, #)?;
        let style = eat!(self, !).map_or(AttrStyle::Outer, AttrStyle::Inner);
        let (span, meta) = self.group("[", Self::meta)?;
        Some(Attribute {
            pound_token,
            style,
            bracket_token: Bracket { span },
            meta,
        })
    }

    /// `#[doc = ""]`, with every part at the comment.
    fn doc_comment(&mut self) -> Option<Attribute> {
        let (at, span) = (self.at, self.advance());
        Some(Attribute {
            pound_token: Token![#](span),
            style: match self.tree.tokens[at].is_inner_doc() {
                true => AttrStyle::Inner(Token![!](span)),
                false => AttrStyle::Outer,
            },
            bracket_token: Bracket {
                span: self.ruler.delimiters(at, at),
            },
            meta: Meta::NameValue(MetaNameValue {
                path: Ident::new("doc", span).into(),
                eq_token: Token![=](span),
                value: Expr::Lit(ExprLit {
                    attrs: Vec::new(),
                    lit: self.ruler.literal("\"\"", span)?,
                }),
            }),
        })
    }

    pub fn meta(&mut self) -> Option<Meta> {
        let path = self.plain_path()?;
        Some(match self.text {
            "=" => Meta::NameValue(MetaNameValue {
                path,
                eq_token: eat!(self, =)?,
                value: *self.expr()?,
            }),
            "(" | "[" | "{" => Meta::List(MetaList {
                path,
                delimiter: self.unread_group()?,
                tokens: self.ruler.nothing(),
            }),
            _ => Meta::Path(path),
        })
    }

    fn unread_group(&mut self) -> Option<MacroDelimiter> {
        let close = self
            .is_kind(Kind::Open)
            .then(|| self.tree.partner(self.at))?;
        let span = self.ruler.delimiters(self.at, close);
        let delimiter = match self.text {
            "(" => MacroDelimiter::Paren(Paren { span }),
            "[" => MacroDelimiter::Bracket(Bracket { span }),
            "{" => MacroDelimiter::Brace(Brace { span }),
            _ => return None,
        };
        self.go(close + 1);
        Some(delimiter)
    }

    /// Whether a `!` comes next that is not the start of `!=`.
    pub(super) fn sees_bang(&self) -> bool {
        self.text == "!" && !self.is_joined()
    }

    /// The rest of a call, from its `!` on.
    pub(super) fn macro_call(&mut self, path: Path) -> Option<Macro> {
        let bang_token = eat!(self, !)?;
        self.macro_input(path, bang_token)
    }

    pub(super) fn macro_input(&mut self, path: Path, bang_token: Token![!]) -> Option<Macro> {
        if !path.segments.iter().all(|part| part.arguments.is_none()) {
            return None;
        }
        Some(Macro {
            path,
            bang_token,
            delimiter: self.unread_group()?,
            tokens: self.ruler.nothing(),
        })
    }

    pub(super) fn visibility(&mut self) -> Option<Visibility> {
        let Some(pub_token) = eat!(self, pub) else {
            return Some(Visibility::Inherited);
        };
        // In `struct S(pub (crate::A, B))` the parentheses are a type.
        let is_restricted = self.text == "(" && {
            let (first, word) = self.visible(self.at + 1);
            word == "in" || matches!(word, "crate" | "self" | "super") && self.after(first).1 == ")"
        };
        if !is_restricted {
            return Some(Visibility::Public(pub_token));
        }
        let (span, (in_token, path)) =
            self.group("(", |parser| Some((eat!(parser, in), parser.plain_path()?)))?;
        Some(Visibility::Restricted(VisRestricted {
            pub_token,
            paren_token: Paren { span },
            in_token,
            path: Box::new(path),
        }))
    }
}
