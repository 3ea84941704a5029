//! The values of string and character literals, and their shortest spellings.

use crate::text::token::Token;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavor {
    Str,
    ByteStr,
    Char,
    Byte,
}

impl Flavor {
    fn holds_bytes(self) -> bool {
        matches!(self, Self::ByteStr | Self::Byte)
    }

    fn quote(self) -> char {
        if matches!(self, Self::Char | Self::Byte) {
            '\''
        } else {
            '"'
        }
    }
}

/// The value of a literal, with bytes as the characters up to U+00FF.
/// C strings, numbers and literals with a suffix or a bad escape have none.
pub(crate) fn decode(spelling: &str) -> Option<(Flavor, String)> {
    let unprefixed = spelling.strip_prefix('b').unwrap_or(spelling);
    let flavor = match (unprefixed.starts_with('\''), spelling.starts_with('b')) {
        (false, false) => Flavor::Str,
        (false, true) => Flavor::ByteStr,
        (true, false) => Flavor::Char,
        (true, true) => Flavor::Byte,
    };
    let quote = flavor.quote();
    let value = match unprefixed.strip_prefix('r') {
        Some(raw) => raw
            .trim_matches('#')
            .strip_prefix(quote)?
            .strip_suffix(quote)?
            .to_owned(),
        None => unescape(unprefixed.strip_prefix(quote)?.strip_suffix(quote)?)?,
    };
    Some((flavor, value))
}

pub(crate) fn string_value(token: &Token) -> Option<String> {
    token
        .is_string()
        .then(|| decode(&token.text))?
        .map(|(_, value)| value)
}

fn unescape(body: &str) -> Option<String> {
    let mut value = String::with_capacity(body.len());
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        value.push_str(plain);
        rest = escape.get(1..)?;
        let code =
            |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        value.push(match escape.as_bytes()[0] {
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'0' => '\0',
            quoted @ (b'\\' | b'\'' | b'"') => char::from(quoted),
            b'x' => {
                let digits;
                (digits, rest) = rest.split_at_checked(2)?;
                code(digits)?
            }
            b'u' => {
                let digits;
                (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
                code(digits)?
            }
            b'\n' => {
                rest = rest.trim_start_matches([' ', '\t', '\n', '\r']);
                continue;
            }
            _ => return None,
        });
    }
    Some(value + rest)
}

/// The shortest spelling of `value`. `stays_raw` says which invisible characters need no escape.
pub(crate) fn encode(flavor: Flavor, value: &str, stays_raw: impl Fn(char) -> bool) -> String {
    let quote = flavor.quote();
    let can_stand = |character: char| match character {
        // rustc takes none of these as they are.
        '\r' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
        '\n' | '\t' if quote == '\'' => false,
        _ if flavor.holds_bytes() && !character.is_ascii() => false,
        _ => is_visible(character) || stays_raw(character),
    };
    let prefix = if flavor.holds_bytes() { "b" } else { "" };
    let mut escaped = format!("{prefix}{quote}");
    for character in value.chars() {
        match character {
            _ if character == '\\' || character == quote => escaped.extend(['\\', character]),
            _ if can_stand(character) => escaped.push(character),
            '\0' | '\t' | '\n' | '\r' => escaped.extend(character.escape_debug()),
            _ if character.is_ascii() || flavor.holds_bytes() => {
                escaped += &format!("\\x{:02x}", u32::from(character))
            }
            _ => escaped.extend(character.escape_unicode()),
        }
    }
    escaped.push(quote);
    if quote == '"' && value.contains(['\\', '"']) && value.chars().all(can_stand) {
        let hashes = value
            .split('"')
            .skip(1)
            .map(|after| 1 + after.len() - after.trim_start_matches('#').len());
        let fence = "#".repeat(hashes.max().unwrap_or(0));
        let raw = format!("{prefix}r{fence}\"{value}\"{fence}");
        // A raw string after a keyword needs a space either way, so a tie gains nothing.
        if raw.len() < escaped.len() && fence.len() < 256 {
            return raw;
        }
    }
    escaped
}

/// Spells `value` with no invisible character raw that `original` did not have raw.
pub(crate) fn respell(flavor: Flavor, value: &str, original: &str) -> String {
    let has_continuation = original.contains("\\\n");
    let invisible: FxHashSet<char> = original.chars().filter(|&raw| !is_visible(raw)).collect();
    encode(flavor, value, |character| {
        invisible.contains(&character) && !(character == '\n' && has_continuation)
    })
}

fn is_visible(character: char) -> bool {
    matches!(character, ' '..='~') || character.escape_debug().len() == 1
}
