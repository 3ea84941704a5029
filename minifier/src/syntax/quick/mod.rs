//! Builds syn's tree for everyday syntax straight from the token table.
//!
//! syn reads a `TokenStream`, and making one and parsing it is most of what an analysis would cost.
//! So this goes first. It reports no errors and knows no rare syntax: it answers `None`, and syn
//! parses that item instead. Where both answer, the trees are the same, which a test holds.

/// Takes the next token as `Token![..]`, if it is that keyword or character.
macro_rules! eat {
    ($parser:expr, $token:tt) => {
        $parser.eat(stringify!($token)).map(syn::Token![$token])
    };
}

mod attributes;
mod expressions;
mod generics;
mod items;
mod members;
mod operators;
mod patterns;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use super::stream::{self, Grouping, Ruler};
use super::table::is_invisible;
use crate::text::token::{Extent, Kind, Tree};
use proc_macro2::Span;
use proc_macro2::extra::DelimSpan;
use syn::parse::{Parse, Parser as _};
use syn::punctuated::Punctuated;
use syn::{Ident, Lifetime, Lit, LitBool, Token};

/// How many of an item's `;` and `{}` are tried as its end when syn takes over.
const ENDS_TRIED: usize = 8;

pub(crate) struct Parser<'p> {
    tree: &'p Tree<'p>,
    ruler: &'p mut Ruler,
    /// The next token and its text, which is empty at `end`.
    at: usize,
    text: &'p str,
    /// The end of the group being read.
    end: usize,
    /// syn failed on an item too, so it need not be shown each item around that one.
    is_hopeless: bool,
}

/// Parses all of `extent`.
pub(crate) fn parse<T>(
    tree: &Tree<'_>,
    extent: Extent,
    read: impl FnOnce(&mut Parser<'_>) -> Option<T>,
) -> Option<T> {
    let end = extent.end;
    let (value, next) = parse_start(tree, extent, read)?;
    (next == end).then_some(value)
}

/// Parses the start of `extent`, and also gives the next token.
pub(crate) fn parse_start<T>(
    tree: &Tree<'_>,
    extent: Extent,
    read: impl FnOnce(&mut Parser<'_>) -> Option<T>,
) -> Option<(T, usize)> {
    stream::with_ruler(tree, |ruler| {
        let mut parser = Parser {
            tree,
            ruler,
            at: extent.start,
            text: "",
            end: extent.end,
            is_hopeless: false,
        };
        parser.go(extent.start);
        Some((read(&mut parser)?, parser.at))
    })
}

impl<'p> Parser<'p> {
    /// The first token from `at` on that syn would see, and its text.
    fn visible(&self, mut at: usize) -> (usize, &'p str) {
        while let Some(token) = self.tree.tokens[..self.end].get(at) {
            if !is_invisible(token) {
                return (at, &token.text);
            }
            match stream::grouping(self.tree, at.min(self.tree.partner(at))) {
                Grouping::None => at += 1,
                Grouping::Parentheses => return (at, "("),
                Grouping::Invisible | Grouping::Statement => return (at, &token.text),
            }
        }
        (self.end, "")
    }

    /// The token that follows the token or group at `at`.
    fn after(&self, at: usize) -> (usize, &'p str) {
        match at < self.end {
            true => self.visible(self.tree.skip(at)),
            false => (self.end, ""),
        }
    }

    fn second(&self) -> &'p str {
        self.after(self.at).1
    }

    fn go(&mut self, at: usize) {
        (self.at, self.text) = self.visible(at);
    }

    fn is_kind(&self, kind: Kind) -> bool {
        self.at < self.end && self.tree.tokens[self.at].kind == kind
    }

    fn is_joined(&self) -> bool {
        self.at < self.end && self.tree.tokens[self.at].joined
    }

    pub fn is_at_end(&self) -> bool {
        self.text.is_empty()
    }

    /// Takes one token.
    fn advance(&mut self) -> Span {
        let span = self.ruler.span(self.at, self.at);
        self.go(self.at + 1);
        span
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> Option<Span> {
        (self.text == text).then(|| self.advance())
    }

    /// Whether an operator of two or three characters comes next.
    #[inline]
    fn sees(&self, operator: &str) -> bool {
        self.text == &operator[..1]
            && (1..operator.len()).all(|offset| {
                self.tree.tokens[self.at + offset - 1].joined
                    && self.tree.text(self.at + offset) == &operator[offset..=offset]
            })
    }

    #[inline]
    fn eat_operator<const N: usize>(&mut self, operator: &str) -> Option<[Span; N]> {
        self.sees(operator).then(|| self.spans())
    }

    fn spans<const N: usize>(&mut self) -> [Span; N] {
        std::array::from_fn(|_| self.advance())
    }

    fn eat_colons(&mut self) -> Option<Token![::]> {
        self.eat_operator::<2>("::").map(Token![::])
    }

    /// Whether the token at `at` is an identifier and no keyword.
    fn is_name_at(&self, at: usize) -> bool {
        let token = self.tree.tokens[..self.end].get(at);
        token.is_some_and(|token| {
            token.is_name() && !matches!(token.text.as_str(), "async" | "await" | "dyn" | "try")
        })
    }

    fn name(&mut self) -> Option<Ident> {
        self.is_name_at(self.at).then(|| self.word())?
    }

    /// Takes the identifier or keyword that is known to come next.
    fn word(&mut self) -> Option<Ident> {
        let text = self.text;
        stream::ident(text, self.advance()).ok()
    }

    fn lifetime(&mut self) -> Option<Lifetime> {
        if !self.is_kind(Kind::Lifetime) || self.text.contains('#') {
            return None;
        }
        let (name, apostrophe) = (&self.text[1..], self.advance());
        Some(Lifetime {
            apostrophe,
            ident: Ident::new(name, apostrophe),
        })
    }

    fn sees_literal(&self) -> bool {
        self.is_kind(Kind::Literal) || matches!(self.text, "true" | "false")
    }

    fn literal(&mut self) -> Option<Lit> {
        match self.text {
            "true" | "false" => Some(Lit::Bool(LitBool::new(self.text == "true", self.advance()))),
            text if self.is_kind(Kind::Literal) => {
                let span = self.advance();
                self.ruler.literal(text, span)
            }
            _ => None,
        }
    }

    /// Reads all that is inside the group that comes next, if it starts with `open`.
    fn group<T>(
        &mut self,
        open: &str,
        inside: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(DelimSpan, T)> {
        if self.text != open {
            return None;
        }
        let (start, close) = (self.at, self.tree.partner(self.at));
        let outer_end = std::mem::replace(&mut self.end, close);
        self.go(start + 1);
        let value = inside(self).filter(|_| self.is_at_end())?;
        self.end = outer_end;
        self.go(close + 1);
        Some((self.ruler.delimiters(start, close), value))
    }

    /// Entries with commas between them, up to `closer`.
    pub fn list<T>(
        &mut self,
        closer: &str,
        mut entry: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Punctuated<T, Token![,]>> {
        let mut list = Punctuated::new();
        while self.text != closer {
            list.push_value(entry(self)?);
            if self.text != closer {
                list.push_punct(eat!(self, ,)?);
            }
        }
        Some(list)
    }

    fn list_in<T>(
        &mut self,
        open: &str,
        entry: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<(DelimSpan, Punctuated<T, Token![,]>)> {
        self.group(open, |parser| parser.list("", entry))
    }

    /// Entries up to the end of the group.
    pub fn many<T>(&mut self, mut entry: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut entries = Vec::new();
        while !self.is_at_end() {
            // A statement takes some 400 bytes, and most blocks have one or two.
            if entries.len() < 2 {
                entries.reserve_exact(1);
            }
            entries.push(entry(self)?);
        }
        entries.shrink_to_fit();
        Some(entries)
    }

    /// `token` and what follows it, if `token` is there. The outer `None` is a failure.
    fn following<K, T>(
        &mut self,
        token: Option<K>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<Option<(K, T)>> {
        match token {
            Some(token) => Some(Some((token, read(self)?))),
            None => Some(None),
        }
    }

    /// Reads one item, or else has syn read it.
    fn or_syn<T: Parse>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (start, end) = (self.at, self.end);
        read(self).or_else(|| {
            self.end = end;
            let item = (!self.is_hopeless).then(|| self.by_syn(start)).flatten();
            self.is_hopeless = item.is_none();
            item
        })
    }

    #[cold]
    fn by_syn<T: Parse>(&mut self, start: usize) -> Option<T> {
        let tree = self.tree;
        let lasts = tree
            .children(start..self.end)
            .filter(|&at| matches!(tree.text(at), ";" | "{"));
        for end in lasts.map(|last| tree.skip(last)).take(ENDS_TRIED) {
            // The item may have begun inside a fragment such as `$vis`, and so be unbalanced.
            if tree.tokens[start..end].iter().any(is_invisible) {
                return None;
            }
            if let Ok(item) = T::parse.parse2(self.ruler.stream(tree, start..end).ok()?) {
                self.go(end);
                return Some(item);
            }
        }
        None
    }
}
