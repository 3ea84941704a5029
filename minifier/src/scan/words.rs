//! The names that a token may hold when nothing is known about the code that reads it.

use crate::text::lexer::starts_identifier;
use crate::text::literal;
use crate::text::token::{Kind, Name, Tree, normalize};
use unicode_ident::is_xid_continue;

/// The names that a token of opaque input may refer to.
pub(crate) fn words(tree: &Tree<'_>, at: usize) -> Vec<Name> {
    let token = &tree.tokens[at];
    let split = |text: &str| -> Vec<Name> {
        let words = text.split(|character: char| !is_xid_continue(character));
        words
            .filter(|word| word.starts_with(starts_identifier))
            .map(normalize)
            .collect()
    };
    match token.kind {
        Kind::Ident | Kind::Lifetime => vec![token.name()],
        Kind::Literal if token.is_string() => {
            let value = literal::string_value(token).unwrap_or_default();
            // A string may be a format string, or code such as serde's `default = "path"`.
            let is_prose = value
                .split(' ')
                .collect::<Vec<&str>>()
                .windows(2)
                .any(|pair| {
                    pair.iter()
                        .all(|word| word.chars().all(char::is_alphabetic))
                });
            let is_setting = tree.text_before(at) == "=" && tree.text(at.wrapping_sub(2)) != "doc";
            match (value.contains('{') || is_prose) && !is_setting {
                true => value
                    .split('{')
                    .skip(1)
                    .flat_map(|after| split(after.split('}').next().unwrap_or(after)))
                    .collect(),
                false => split(&value),
            }
        }
        _ => Vec::new(),
    }
}
