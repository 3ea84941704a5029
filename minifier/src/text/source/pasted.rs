//! Names the characters that web pages, word processors and input methods put in place of ASCII.

use crate::text::lexer::LexError;

/// Each character, its name, and what was probably meant.
#[rustfmt::skip]
const LOOKALIKES: [(char, &str, &str); 43] = [
    ('\u{a0}', "a no-break space", " "),
    ('\u{202f}', "a narrow no-break space", " "),
    ('\u{2002}', "an en space", " "),
    ('\u{2003}', "an em space", " "),
    ('\u{2007}', "a figure space", " "),
    ('\u{2009}', "a thin space", " "),
    ('\u{3000}', "an ideographic space", " "),
    ('\u{ad}', "a soft hyphen", ""),
    ('\u{200b}', "a zero-width space", ""),
    ('\u{200c}', "a zero-width non-joiner", ""),
    ('\u{200d}', "a zero-width joiner", ""),
    ('\u{2060}', "a word joiner", ""),
    ('\u{feff}', "a zero-width no-break space, or byte order mark", ""),
    ('\u{1a}', "a DOS end-of-file mark", ""),
    ('“', "a curly quote", "\""),
    ('”', "a curly quote", "\""),
    ('„', "a low curly quote", "\""),
    ('«', "an angle quote", "\""),
    ('»', "an angle quote", "\""),
    ('″', "a double prime", "\""),
    ('‘', "a curly quote", "'"),
    ('’', "a curly quote", "'"),
    ('‚', "a low curly quote", "'"),
    ('′', "a prime", "'"),
    ('´', "an acute accent", "'"),
    ('‐', "a Unicode hyphen", "-"),
    ('‑', "a no-break hyphen", "-"),
    ('‒', "a figure dash", "-"),
    ('–', "an en dash", "-"),
    ('—', "an em dash", "-"),
    ('−', "a minus sign", "-"),
    ('…', "an ellipsis", ".."),
    ('×', "a multiplication sign", "*"),
    ('∗', "an asterisk operator", "*"),
    ('÷', "a division sign", "/"),
    ('≤', "a less-or-equal sign", "<="),
    ('≥', "a greater-or-equal sign", ">="),
    ('≠', "a not-equal sign", "!="),
    ('→', "an arrow", "->"),
    ('⇒', "a double arrow", "=>"),
    ('、', "an ideographic comma", ","),
    ('。', "an ideographic full stop", "."),
    ('\u{37e}', "a Greek question mark", ";"),
];

/// The offset of the pasted character that caused `error`, and a message that names it.
pub(super) fn explain(text: &str, error: &LexError) -> Option<(usize, String)> {
    let rest = text.get(error.offset..)?;
    let (offset, character) = match rest.chars().next()? {
        // In `"text”` the lexer stops at the opening quote, which never ends.
        quote @ ('"' | '\'') => rest.lines().next()?.char_indices().find(|&(_, other)| {
            lookalike(other).is_some_and(|(_, meant)| meant.starts_with(quote))
        })?,
        first => (0, first),
    };
    let code = format!("U+{:04X}", character as u32);
    let Some((name, meant)) = lookalike(character) else {
        let message = format!("{}: {code}", error.message);
        return (!character.is_ascii_graphic()).then_some((error.offset, message));
    };
    let advice = match meant.as_str() {
        "" => "it is invisible, so probably nothing was meant: delete it".to_owned(),
        " " => "a plain space was probably meant".to_owned(),
        _ => format!("`{meant}` was probably meant"),
    };
    let message = format!("found {name} ({code}), which is not Rust; {advice}");
    Some((error.offset + offset, message))
}

fn lookalike(character: char) -> Option<(&'static str, String)> {
    if let Some(&(_, name, meant)) = LOOKALIKES.iter().find(|row| row.0 == character) {
        return Some((name, meant.to_owned()));
    }
    match character {
        // Such as `；`. They stand in the order of ASCII.
        '\u{ff01}'..='\u{ff5e}' => {
            let meant = char::from_u32(character as u32 - 0xff01 + '!' as u32)?;
            Some(("a full-width character", meant.into()))
        }
        '\u{1680}'.. if character.is_whitespace() => Some(("a typographic space", " ".into())),
        _ => None,
    }
}
