//! Hands tokens to syn with spans that lead back to their indices.
//!
//! Spans cannot be made up, but a literal gives out parts of its own. So one long literal on one
//! line serves as a ruler: the span of token `n` is its column `n + 1`.

use super::table::is_invisible;
use crate::text::token::{Extent, Kind, Tree};
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::cell::RefCell;
use syn::parse::{ParseStream, Parser};

#[derive(Default)]
struct Ruler {
    literal: Option<Literal>,
    length: usize,
    /// Each parse of a literal grows proc-macro2's source map, so each is parsed once.
    parsed: FxHashMap<SmolStr, Literal>,
}

thread_local! {
    static RULER: RefCell<Ruler> = RefCell::default();
}

/// The index of the first token of `span`.
pub(crate) fn id(span: Span) -> usize {
    span.start().column.wrapping_sub(1)
}

pub(crate) fn parse<T>(
    tree: &Tree<'_>,
    extent: Extent,
    parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<T> {
    let stream = RULER.with_borrow_mut(|ruler| {
        if ruler.length <= extent.end {
            ruler.length = 2 * tree.tokens.len() + 1;
            ruler.literal = format!("\"{}\"", " ".repeat(ruler.length)).parse().ok();
        }
        let mut trees = Vec::new();
        ruler
            .append(tree, extent, &mut trees)
            .map(|()| TokenStream::from_iter(trees))
    });
    parser.parse2(stream?)
}

impl Ruler {
    fn span(&self, first: usize, last: usize) -> Span {
        let span = self
            .literal
            .as_ref()
            .and_then(|literal| literal.subspan(first + 1..last + 2));
        span.expect("the ruler is longer than the token table")
    }

    fn group(
        &mut self,
        tree: &Tree<'_>,
        open: usize,
        delimiter: Delimiter,
    ) -> syn::Result<TokenTree> {
        let mut inside = Vec::new();
        // syn does not look into a macro's input, and each nested call would copy all of it again.
        let is_input = open >= 2
            && (tree.macro_call_at(open - 2).is_some()
                || tree.macro_definition_at(open.saturating_sub(3)) == Some(open));
        if !is_input || is_invisible(&tree.tokens[open]) {
            self.append(tree, tree.inside(open), &mut inside)?;
        }
        Ok(group(
            delimiter,
            inside,
            self.span(open, tree.partner(open)),
        ))
    }

    fn append(
        &mut self,
        tree: &Tree<'_>,
        extent: Extent,
        trees: &mut Vec<TokenTree>,
    ) -> syn::Result<()> {
        for index in tree.children(extent) {
            let token = &tree.tokens[index];
            let span = self.span(index, index);
            match token.kind {
                Kind::Open if is_invisible(token) => self.append_fragment(tree, index, trees)?,
                Kind::Open | Kind::Close => trees.push(match token.text.as_str() {
                    "(" => self.group(tree, index, Delimiter::Parenthesis)?,
                    "[" => self.group(tree, index, Delimiter::Bracket)?,
                    _ => self.group(tree, index, Delimiter::Brace)?,
                }),
                Kind::Ident => trees.push(ident(&token.text, span)?),
                Kind::Lifetime => {
                    trees.extend([punct(b'\'', true, span), ident(&token.text[1..], span)?])
                }
                Kind::Punct => trees.push(punct(token.text.as_bytes()[0], token.joined, span)),
                Kind::Literal => trees.push(self.literal(&token.text, span)?),
                Kind::Doc => {
                    trees.push(punct(b'#', false, span));
                    trees.extend(token.is_inner_doc().then(|| punct(b'!', false, span)));
                    let meta = vec![
                        ident("doc", span)?,
                        punct(b'=', false, span),
                        self.literal(&"\"\"".into(), span)?,
                    ];
                    trees.push(group(Delimiter::Bracket, meta, span));
                }
            }
        }
        Ok(())
    }

    /// syn takes invisible groups only in some places, so they stay only where they group.
    fn append_fragment(
        &mut self,
        tree: &Tree<'_>,
        open: usize,
        trees: &mut Vec<TokenTree>,
    ) -> syn::Result<()> {
        let inside = tree.inside(open);
        let is_plain_path = || {
            inside.clone().all(|at| {
                tree.tokens[at].is_name() || tree.text(at) == ":" || is_invisible(&tree.tokens[at])
            })
        };
        let is_or_pattern = || tree.children(inside.clone()).any(|at| tree.text(at) == "|");
        match tree.text(open) {
            // In `1 as $t << n`, syn would take the `<` for the start of the type's arguments.
            "$ty" | "$path" if tree.text(inside.end + 1) == "<" => {
                trees.push(self.group(tree, open, Delimiter::Parenthesis)?)
            }
            "$expr" | "$ty" if !is_plain_path() => {
                trees.push(self.group(tree, open, Delimiter::None)?)
            }
            // `&$p` is no `&mut x` when the pattern is `mut x`, and no error when it is `1..=9`.
            "$pat" if is_or_pattern() || tree.text_before(open) == "&" => {
                trees.push(self.group(tree, open, Delimiter::Parenthesis)?);
            }
            // `$n.abs()` is `(-1).abs()`.
            "$literal"
                if inside.len() > 1
                    && tree.text(inside.end + 1) == "."
                    && !tree.tokens[inside.end + 1].joined =>
            {
                trees.push(self.group(tree, open, Delimiter::Parenthesis)?);
            }
            fragment => {
                self.append(tree, inside.clone(), trees)?;
                if fragment == "$stmt"
                    && tree.text_before(inside.end) != ";"
                    && tree.text(inside.end + 1) != ";"
                    && tree
                        .kind(inside.end + 1)
                        .is_some_and(|kind| kind != Kind::Close || tree.text(inside.start) == "let")
                {
                    trees.push(punct(b';', false, self.span(inside.end, inside.end)));
                }
            }
        }
        Ok(())
    }

    fn literal(&mut self, text: &SmolStr, span: Span) -> syn::Result<TokenTree> {
        let mut literal = match self.parsed.get(text) {
            Some(literal) => literal.clone(),
            None => {
                let literal: Literal = text
                    .parse()
                    .map_err(|_| syn::Error::new(span, "invalid literal"))?;
                self.parsed.insert(text.clone(), literal.clone());
                literal
            }
        };
        literal.set_span(span);
        Ok(literal.into())
    }
}

fn ident(text: &str, span: Span) -> syn::Result<TokenTree> {
    match text.strip_prefix("r#") {
        Some("_" | "crate" | "self" | "Self" | "super") => {
            Err(syn::Error::new(span, "this cannot be a raw identifier"))
        }
        Some(raw) => Ok(Ident::new_raw(raw, span).into()),
        None => Ok(Ident::new(text, span).into()),
    }
}

fn punct(character: u8, joined: bool, span: Span) -> TokenTree {
    let mut punct = Punct::new(
        char::from(character),
        if joined {
            Spacing::Joint
        } else {
            Spacing::Alone
        },
    );
    punct.set_span(span);
    punct.into()
}

fn group(delimiter: Delimiter, inside: Vec<TokenTree>, span: Span) -> TokenTree {
    let mut group = Group::new(delimiter, TokenStream::from_iter(inside));
    group.set_span(span);
    group.into()
}
