//! The flat token list that every stage reads and rewrites.

use smol_str::SmolStr;
use std::borrow::Cow;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

/// An identifier or lifetime in the form that rustc compares: no `r#`, and NFC.
pub(crate) type Name = SmolStr;

/// A run of tokens, by index.
pub(crate) type Extent = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An identifier, a keyword or `_`.
    Ident,
    Lifetime,
    Literal,
    /// One character; see [`Token::joined`].
    Punct,
    Open,
    Close,
    /// A doc comment, which macros see as an attribute.
    Doc,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub text: SmolStr,
    pub kind: Kind,
    /// Forms one operator with the next token, like the first `=` of `==`.
    pub joined: bool,
    /// The source had whitespace or a comment after it.
    pub spaced: bool,
    /// A macro can tell whether whitespace follows, so `spaced` must be honoured.
    pub space_matters: bool,
    /// Where it came from; see [`crate::source::Sources::place`].
    pub origin: u32,
}

impl Token {
    pub fn new(kind: Kind, text: impl Into<SmolStr>, origin: u32) -> Self {
        Self {
            text: text.into(),
            kind,
            joined: false,
            spaced: false,
            space_matters: false,
            origin,
        }
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text.as_str())
    }

    /// An identifier that is not a keyword.
    pub fn is_name(&self) -> bool {
        self.kind == Kind::Ident && !is_keyword(&self.text)
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Literal && self.text.as_bytes()[0].is_ascii_digit()
    }

    /// A plain or raw string: the kinds that can be format strings.
    pub fn is_string(&self) -> bool {
        self.kind == Kind::Literal && self.text.starts_with(['"', 'r'])
    }

    /// `//!` or `/*!`.
    pub fn is_inner_doc(&self) -> bool {
        self.kind == Kind::Doc && self.text[2..].starts_with('!')
    }

    #[inline]
    pub fn name(&self) -> Name {
        // `#` and all that is not ASCII lie outside this range.
        let is_plain = |byte: u8| (b'$'..=b'~').contains(&byte);
        match self.text.bytes().all(is_plain) {
            true => self.text.clone(),
            false => normalize(&self.text),
        }
    }
}

pub(crate) fn normalize(spelling: &str) -> Name {
    spelling.replacen("r#", "", 1).nfc().collect()
}

/// Whether `word` is a keyword in every edition.
pub(crate) fn is_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    let found = matches!(
        word,
        "_" | "abstract" | "as" | "become" | "box" | "break" | "const" | "continue" | "crate"
            | "do" | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "if" | "impl"
            | "in" | "let" | "loop" | "macro" | "match" | "mod" | "move" | "mut" | "override"
            | "priv" | "pub" | "ref" | "return" | "Self" | "self" | "static" | "struct" | "super"
            | "trait" | "true" | "type" | "typeof" | "unsafe" | "unsized" | "use" | "virtual"
            | "where" | "while" | "yield"
    );
    found
}

/// Words that became keywords after edition 2015.
pub(crate) const LATER_KEYWORDS: [&str; 5] = ["async", "await", "dyn", "gen", "try"];

/// Whether rustc glues `next` onto the operator before it.
pub(crate) fn glues(operator: &[u8], next: u8) -> bool {
    match next {
        b'=' => matches!(
            operator,
            [b'=' | b'<' | b'>' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|']
                | b"<<"
                | b">>"
                | b".."
        ),
        b'>' => matches!(operator, b"=" | b"-" | b">"),
        b'-' => operator == b"<",
        b'.' => matches!(operator, b"." | b".."),
        b'<' | b'&' | b'|' | b':' => operator == [next],
        _ => false,
    }
}

/// Tokens whose delimiters are paired up, for code that walks them as a tree.
pub(crate) struct Tree<'t> {
    pub tokens: &'t [Token],
    partners: Cow<'t, [u32]>,
}

impl<'t> Tree<'t> {
    /// `tokens` must be balanced, as the lexer's are.
    pub fn new(tokens: &'t [Token]) -> Self {
        let mut partners: Vec<u32> = (0..tokens.len() as u32).collect();
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => open.push(index),
                Kind::Close => partners.swap(index, open.pop().unwrap_or(index)),
                _ => {}
            }
        }
        Self {
            tokens,
            partners: Cow::Owned(partners),
        }
    }

    pub fn with_partners(tokens: &'t [Token], partners: &'t [u32]) -> Self {
        Self {
            tokens,
            partners: Cow::Borrowed(partners),
        }
    }

    pub fn into_partners(self) -> Vec<u32> {
        self.partners.into_owned()
    }

    /// The delimiter that matches the one at `index`; any other token is its own partner.
    pub fn partner(&self, index: usize) -> usize {
        self.partners[index] as usize
    }

    /// The index after the token at `index`, or after the group that it opens.
    pub fn skip(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The tokens between the delimiter at `open` and its partner.
    pub fn inside(&self, open: usize) -> Extent {
        open + 1..self.partner(open)
    }

    /// The text at `index`, or nothing past either end.
    #[inline]
    pub fn text(&self, index: usize) -> &'t str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    pub fn text_before(&self, index: usize) -> &'t str {
        self.text(index.wrapping_sub(1))
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// Whether the tokens from `index` on have these texts.
    pub fn reads(&self, index: usize, texts: &[&str]) -> bool {
        (index..)
            .zip(texts)
            .all(|(at, text)| self.text(at) == *text)
    }

    /// The first index of each token or group in `extent`.
    pub fn children(&self, extent: Extent) -> impl Iterator<Item = usize> + '_ {
        let within = move |index: usize| (index < extent.end).then_some(index);
        std::iter::successors(within(extent.start), move |&at| within(self.skip(at)))
    }

    /// The parts of `extent` between its own commas; a trailing comma adds none.
    pub fn split_at_commas(&self, extent: Extent) -> Vec<Extent> {
        let mut parts = Vec::new();
        let mut start = extent.start;
        for comma in self
            .children(extent.clone())
            .filter(|&at| self.text(at) == ",")
        {
            parts.push(start..comma);
            start = comma + 1;
        }
        parts.extend((start < extent.end).then_some(start..extent.end));
        parts
    }

    /// The `[` of the attribute whose `#` is at `index`.
    #[inline]
    pub fn attribute_at(&self, index: usize) -> Option<usize> {
        if self.text(index) != "#" {
            return None;
        }
        let open = index + 1 + usize::from(self.text(index + 1) == "!");
        (self.text(open) == "[").then_some(open)
    }

    /// The opening delimiter of the macro call whose name is at `index`.
    #[inline]
    pub fn macro_call_at(&self, index: usize) -> Option<usize> {
        let is_call = self.kind(index + 2) == Some(Kind::Open)
            && self.kind(index + 1) == Some(Kind::Punct)
            && self.text(index + 1) == "!"
            && self.tokens[index].is_name();
        is_call.then_some(index + 2)
    }

    /// The opening delimiter of the rules of the `macro_rules` at `index`.
    #[inline]
    pub fn macro_definition_at(&self, index: usize) -> Option<usize> {
        if self.kind(index + 1) != Some(Kind::Punct)
            || self.text(index) != "macro_rules"
            || self.text(index + 1) != "!"
        {
            return None;
        }
        let open = index + 3 + usize::from(self.text(index + 2) == "$");
        (self.kind(open) == Some(Kind::Open)).then_some(open)
    }
}
