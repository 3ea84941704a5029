//! Text to tokens. It does not recurse, so any nesting is safe here.

use crate::text::token::{Kind, Token, glues};
use smol_str::{SmolStr, ToSmolStr};
use std::ops::Range;
use std::sync::LazyLock;
use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Debug)]
pub(crate) struct LexError {
    pub offset: usize,
    pub message: &'static str,
}

#[derive(Default)]
pub(crate) struct Lexed {
    pub tokens: Vec<Token>,
    /// The byte range of every comment, doc comments included.
    pub comments: Vec<Range<usize>>,
}

/// Half of all tokens are one byte long, and a copy is quicker than a new string.
static ONE_BYTE: LazyLock<[SmolStr; 128]> =
    LazyLock::new(|| std::array::from_fn(|byte| char::from(byte as u8).to_smolstr()));

/// Lexes `text` from `start`. A token's origin is `base` plus its offset.
pub(crate) fn lex(text: &str, start: usize, base: u32) -> Result<Lexed, LexError> {
    let mut lexer = Lexer { text, at: start };
    let mut lexed = Lexed::default();
    lexed.tokens.reserve(text.len() / 3);
    let mut unclosed: Vec<usize> = Vec::new();
    let mut operator: Range<usize> = 0..0;
    while lexer.at < text.len() {
        let start = lexer.at;
        let fail = |message: &'static str| LexError {
            offset: start,
            message,
        };
        let piece = lexer.piece().map_err(fail)?;
        let spelling = &text[start..lexer.at];
        if matches!(piece, Piece::Comment | Piece::Token(Kind::Doc)) {
            lexed.comments.push(start..lexer.at);
        }
        let previous = lexed.tokens.last_mut();
        let Piece::Token(kind) = piece else {
            previous.into_iter().for_each(|token| token.spaced = true);
            continue;
        };
        match kind {
            Kind::Open => unclosed.push(start),
            Kind::Close => {
                let open = unclosed.pop().ok_or(fail("unexpected closing delimiter"))?;
                if !matches!(
                    (&text[open..=open], spelling),
                    ("(", ")") | ("[", "]") | ("{", "}")
                ) {
                    return Err(fail("mismatched closing delimiter"));
                }
            }
            Kind::Punct => {
                let bytes = text.as_bytes();
                if operator.end == start && glues(&bytes[operator.clone()], bytes[start]) {
                    previous.into_iter().for_each(|token| token.joined = true);
                    operator.end = lexer.at;
                } else {
                    operator = start..lexer.at;
                }
            }
            _ => {}
        }
        if lexed.tokens.len() == lexed.tokens.capacity() {
            // Doubling could take 2 GB too many. No token is shorter than a byte.
            let more = (lexed.tokens.len() + 16).min(text.len() - start);
            lexed.tokens.reserve_exact(more);
        }
        let spelling: SmolStr = match spelling.as_bytes() {
            &[byte] => ONE_BYTE[usize::from(byte)].clone(),
            _ => spelling.into(),
        };
        lexed
            .tokens
            .push(Token::new(kind, spelling, base + start as u32));
    }
    match unclosed.pop() {
        Some(offset) => Err(LexError {
            offset,
            message: "unclosed delimiter",
        }),
        None => Ok(lexed),
    }
}

/// The index of the first of `tokens` that `code` does not lex to, if there is one.
/// Closing angles may be joined or not.
pub(crate) fn first_difference(code: &str, tokens: &[Token]) -> Option<usize> {
    let (mut lexer, bytes) = (Lexer { text: code, at: 0 }, code.as_bytes());
    let mut unclosed: Vec<u8> = Vec::new();
    let mut operator_start = 0;
    for (index, token) in tokens.iter().enumerate() {
        let start = loop {
            let start = lexer.at;
            match lexer.piece() {
                Ok(Piece::Space | Piece::Comment) => operator_start = lexer.at,
                Ok(Piece::Token(_)) if token.text == code[start..lexer.at] => break start,
                _ => return Some(index),
            }
        };
        let is_joined =
            token.kind == Kind::Punct && glues(&bytes[operator_start..lexer.at], lexer.byte(0));
        if !is_joined {
            operator_start = lexer.at;
        }
        unclosed.extend((token.kind == Kind::Open).then_some(bytes[start]));
        let is_mismatched = token.kind == Kind::Close
            && !matches!(
                (unclosed.pop(), bytes[start]),
                (Some(b'('), b')') | (Some(b'['), b']') | (Some(b'{'), b'}')
            );
        if is_mismatched || (is_joined != token.joined && !token.is(">")) {
            return Some(index);
        }
    }
    (!unclosed.is_empty() || skip_trivia(code, lexer.at) < code.len()).then_some(tokens.len())
}

/// The tokens of a piece of code that the minifier itself wrote, all with one origin.
/// The piece need not be balanced.
pub(crate) fn snippet(code: &str, origin: u32) -> Vec<Token> {
    let mut lexer = Lexer { text: code, at: 0 };
    let mut tokens: Vec<Token> = Vec::new();
    let mut operator_start = 0;
    while lexer.at < code.len() {
        let start = lexer.at;
        let Piece::Token(kind) = lexer.piece().expect("generated code lexes") else {
            continue;
        };
        match tokens.last_mut() {
            Some(last)
                if glues(
                    &code.as_bytes()[operator_start..start],
                    code.as_bytes()[start],
                ) =>
            {
                last.joined = true;
            }
            _ => operator_start = start,
        }
        tokens.push(Token::new(kind, &code[start..lexer.at], origin));
    }
    tokens
}

/// The offset of the first thing from `start` on that is neither whitespace nor a plain comment.
pub(crate) fn skip_trivia(text: &str, start: usize) -> usize {
    let mut lexer = Lexer { text, at: start };
    let mut end = start;
    while end < text.len() && matches!(lexer.piece(), Ok(Piece::Space | Piece::Comment)) {
        end = lexer.at;
    }
    end
}

pub(crate) fn starts_identifier(character: char) -> bool {
    character == '_' || is_xid_start(character)
}

#[derive(Clone, Copy)]
enum Piece {
    Space,
    Comment,
    Token(Kind),
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
}

impl Lexer<'_> {
    fn byte(&self, ahead: usize) -> u8 {
        self.text
            .as_bytes()
            .get(self.at + ahead)
            .copied()
            .unwrap_or(0)
    }

    fn character(&self, ahead: usize) -> char {
        self.text[self.at + ahead..].chars().next().unwrap_or('\0')
    }

    fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest
            .iter()
            .position(|&byte| !wanted(byte))
            .unwrap_or(rest.len());
    }

    fn piece(&mut self) -> Result<Piece, &'static str> {
        let kind = match (self.byte(0), self.byte(1)) {
            (b' ' | b'\t'..=b'\r', _) => {
                self.eat_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
                return Ok(Piece::Space);
            }
            (b'/', b'/') => return Ok(self.line_comment()),
            (b'/', b'*') => return self.block_comment(),
            (b'"', _) => return self.quoted(b'"'),
            (b'\'', _) => return self.char_or_lifetime(),
            (b'0'..=b'9', _) => return Ok(self.number()),
            (b'(' | b'[' | b'{', _) => Kind::Open,
            (b')' | b']' | b'}', _) => Kind::Close,
            (byte, _) if byte.is_ascii_punctuation() && !b"_\\`".contains(&byte) => Kind::Punct,
            _ => return self.word(),
        };
        self.at += 1;
        Ok(Piece::Token(kind))
    }

    fn line_comment(&mut self) -> Piece {
        let is_doc = self.byte(2) == b'!' || (self.byte(2) == b'/' && self.byte(3) != b'/');
        let rest = &self.text[self.at..];
        self.at += rest.find('\n').unwrap_or(rest.len());
        if is_doc {
            Piece::Token(Kind::Doc)
        } else {
            Piece::Comment
        }
    }

    fn block_comment(&mut self) -> Result<Piece, &'static str> {
        let is_doc =
            self.byte(2) == b'!' || (self.byte(2) == b'*' && !b"*/".contains(&self.byte(3)));
        let mut depth = 0_usize;
        while self.at < self.text.len() {
            match (self.byte(0), self.byte(1)) {
                (b'/', b'*') => depth += 1,
                (b'*', b'/') => depth -= 1,
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            self.at += 2;
            if depth == 0 {
                return Ok(if is_doc {
                    Piece::Token(Kind::Doc)
                } else {
                    Piece::Comment
                });
            }
        }
        Err("unterminated block comment")
    }

    fn identifier(&mut self) {
        loop {
            self.eat_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if self.byte(0).is_ascii() || !is_xid_continue(self.character(0)) {
                return;
            }
            self.at += self.character(0).len_utf8();
        }
    }

    fn raw_identifier_prefix(&mut self) {
        if (self.byte(0), self.byte(1)) == (b'r', b'#') && starts_identifier(self.character(2)) {
            self.at += 2;
        }
    }

    /// An identifier, a literal with a prefix, or whitespace outside ASCII.
    fn word(&mut self) -> Result<Piece, &'static str> {
        let first = self.character(0);
        if matches!(
            first,
            '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}'
        ) {
            self.at += first.len_utf8();
            return Ok(Piece::Space);
        }
        if !starts_identifier(first) {
            return Err("unknown start of token");
        }
        let start = self.at;
        self.raw_identifier_prefix();
        self.identifier();
        match (&self.text[start..self.at], self.byte(0)) {
            ("b" | "c", b'"') => self.quoted(b'"'),
            ("b", b'\'') => self.quoted(b'\''),
            ("r" | "br" | "cr", b'"' | b'#') => self.raw_string(),
            _ => Ok(Piece::Token(Kind::Ident)),
        }
    }

    fn suffix(&mut self) -> Piece {
        if starts_identifier(self.character(0)) {
            self.identifier();
        }
        Piece::Token(Kind::Literal)
    }

    fn quoted(&mut self, quote: u8) -> Result<Piece, &'static str> {
        self.at += 1;
        while self.at < self.text.len() {
            let byte = self.byte(0);
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == quote {
                return Ok(self.suffix());
            }
            if quote == b'\'' && byte == b'\n' {
                break;
            }
        }
        Err(if quote == b'"' {
            "unterminated string"
        } else {
            "unterminated character literal"
        })
    }

    fn raw_string(&mut self) -> Result<Piece, &'static str> {
        let start = self.at;
        self.eat_while(|byte| byte == b'#');
        if self.byte(0) != b'"' {
            return Err("expected `\"` to open a raw string");
        }
        let closing = format!("\"{}", &self.text[start..self.at]);
        let length = self.text[self.at + 1..]
            .find(&closing)
            .ok_or("unterminated raw string")?;
        self.at += 1 + length + closing.len();
        Ok(self.suffix())
    }

    fn char_or_lifetime(&mut self) -> Result<Piece, &'static str> {
        let first = self.character(1);
        if !starts_identifier(first) || self.byte(1 + first.len_utf8()) == b'\'' {
            return self.quoted(b'\'');
        }
        self.at += 1;
        self.raw_identifier_prefix();
        self.identifier();
        if self.byte(0) == b'\'' {
            return Err("a character literal holds one character");
        }
        Ok(Piece::Token(Kind::Lifetime))
    }

    fn number(&mut self) -> Piece {
        let is_digit = |byte: u8| byte.is_ascii_digit() || byte == b'_';
        if self.byte(0) == b'0' && b"xob".contains(&self.byte(1)) {
            self.identifier();
            return Piece::Token(Kind::Literal);
        }
        self.eat_while(is_digit);
        if self.byte(0) == b'.' && self.byte(1) != b'.' && !starts_identifier(self.character(1)) {
            self.at += 1;
            self.eat_while(is_digit);
        }
        if b"eE".contains(&self.byte(0)) && b"+-".contains(&self.byte(1)) {
            self.at += 2;
            self.eat_while(is_digit);
        }
        self.suffix()
    }
}
