//! Strings that are known at compile time, and literals that hold a file.

use crate::token::{Extent, Kind, Token, Tree};
use std::fmt::Write;

pub(super) fn string_value(token: &Token) -> Option<String> {
    let literal: syn::LitStr = syn::parse_str(&token.text).ok()?;
    Some(literal.value())
}

pub(super) fn variable<'e>(environment: &'e [(String, String)], name: &str) -> Option<&'e str> {
    let (_, value) = environment.iter().find(|(key, _)| key == name)?;
    Some(value)
}

/// The string that `extent` makes out of literals, `concat!`, `env!` and `stringify!`.
pub(super) fn evaluate(
    tree: &Tree,
    extent: Extent,
    environment: &[(String, String)],
) -> Option<String> {
    let mut value = String::new();
    let mut at = extent.start;
    while at < extent.end {
        let token = &tree.tokens[at];
        let argument = (tree.macro_call_at(at)).map(|open| &tree.tokens[tree.inside(open)]);
        let mut next = at + 1;
        match (token.text.as_str(), argument) {
            ("concat", Some(_)) => next = at + 3,
            ("env", Some([name, ..])) => {
                value += variable(environment, &string_value(name)?)?;
                next = tree.skip(at + 2);
            }
            ("stringify", Some([word])) => {
                value += &word.text;
                next = tree.skip(at + 2);
            }
            ("," | ":" | "std" | "core", None) => {}
            _ if token.kind == Kind::Close => {}
            (text, _) if token.is_number() => value += &text.parse::<u128>().ok()?.to_string(),
            _ => value += &string_value(token)?,
        }
        at = next;
    }
    Some(value)
}

pub(super) fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '\n' | '\t' => literal.push(character),
            // rustc rejects the marks that change the direction of text.
            '"' | '\\' | '\r' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                literal.extend(character.escape_default());
            }
            _ if character.is_ascii_control() => push_byte(&mut literal, character as u8),
            _ if character.is_control() => literal.extend(character.escape_unicode()),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

pub(super) fn byte_string_literal(bytes: &[u8]) -> String {
    let mut literal = String::from("b\"");
    for &byte in bytes {
        push_byte(&mut literal, byte);
    }
    literal + "\""
}

fn push_byte(literal: &mut String, byte: u8) {
    match byte {
        0 => literal.push_str("\\0"),
        b'\n' | b'\t' | b'\'' => literal.push(byte as char),
        _ => write!(literal, "{}", byte.escape_ascii()).expect("a string takes any text"),
    }
}
