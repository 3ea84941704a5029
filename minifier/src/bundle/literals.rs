//! Strings that are known at compile time, and literals that hold a file.

use crate::text::literal::{Flavor, encode, string_value};
use crate::text::token::{Extent, Kind, Tree};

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
    encode(Flavor::Str, text, is_layout)
}

pub(super) fn byte_string_literal(bytes: &[u8]) -> String {
    let text: String = bytes.iter().copied().map(char::from).collect();
    encode(Flavor::ByteStr, &text, is_layout)
}

fn is_layout(character: char) -> bool {
    matches!(character, '\n' | '\t')
}
