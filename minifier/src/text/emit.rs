//! Tokens to text. This is the only place that decides on a space.

use crate::text::lexer::starts_identifier;
use crate::text::token::{Kind, Token, glues};
use unicode_ident::is_xid_continue;

pub(crate) fn emit(tokens: &[Token]) -> String {
    emit_marking(tokens, false, |_| {})
}

/// Also gives the byte offset at which each token starts. With `breaks_lines`, a line ends after
/// each statement and list entry.
pub(crate) fn emit_with_offsets(tokens: &[Token], breaks_lines: bool) -> (String, Vec<usize>) {
    let mut offsets = Vec::with_capacity(tokens.len());
    let text = emit_marking(tokens, breaks_lines, |offset| offsets.push(offset));
    (text, offsets)
}

fn emit_marking(tokens: &[Token], breaks_lines: bool, mut mark: impl FnMut(usize)) -> String {
    let mut text = String::with_capacity(tokens.len() * 3);
    let mut operator_start = 0;
    for (index, token) in tokens.iter().enumerate() {
        mark(text.len());
        text.push_str(&token.text);
        if token.joined {
            continue;
        }
        let ends_line = breaks_lines && !token.space_matters && token.is_any(&[";", ",", "{", "}"]);
        if ends_line || (token.kind == Kind::Doc && token.text.starts_with("//")) {
            text.push('\n');
        } else if let [next, rest @ ..] = &tokens[index + 1..] {
            let operator = &text.as_bytes()[operator_start..];
            if (token.space_matters && token.spaced)
                || would_merge(token, operator, next, rest.first())
            {
                text.push(' ');
            }
        }
        operator_start = text.len();
    }
    text
}

/// Whether `token` and `next` would lex differently, in any edition, with no space between.
/// `operator` is the text of the operator that `token` ends.
fn would_merge(token: &Token, operator: &[u8], next: &Token, after_next: Option<&Token>) -> bool {
    let Some(first) = next.text.chars().next() else {
        return false;
    };
    // What a macro saw side by side in the source is valid side by side.
    let was_adjacent = token.space_matters && !token.spaced;
    match token.kind {
        Kind::Open | Kind::Close | Kind::Doc => false,
        Kind::Punct => match (token.text.as_bytes()[0], first) {
            (b'/', '/' | '*') => true,
            (b'#', '#' | '"') => !was_adjacent,
            _ => next.kind == Kind::Punct && glues(operator, first as u8),
        },
        _ if is_xid_continue(first) => true,
        Kind::Ident => {
            matches!(first, '"' | '\'' | '#') && (!was_adjacent || could_be_prefix(token))
        }
        Kind::Lifetime => matches!(first, '\'' | '#'),
        Kind::Literal if first == '.' && token.is_number() => {
            let starts_member =
                after_next.is_some_and(|after| after.text.starts_with(starts_identifier));
            let is_bare_integer = token.text.starts_with("0x")
                || token
                    .text
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || b"_ob".contains(&byte));
            token.text.ends_with('.') || (is_bare_integer && !next.joined && !starts_member)
        }
        Kind::Literal => first == '#' && token.text.ends_with(['#', '"']),
    }
}

fn could_be_prefix(token: &Token) -> bool {
    token.is_any(&["b", "c", "r", "br", "cr"])
}

/// Whether a space is likely between two tokens, for estimates that see no more than the two.
pub(crate) fn needs_space(token: &Token, next: &Token) -> bool {
    let is_range_or_member = token.is_number() && !token.text.ends_with('.') && next.is(".");
    !token.joined && !is_range_or_member && would_merge(token, token.text.as_bytes(), next, None)
}
