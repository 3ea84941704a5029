//! Text for people: colour where it is wanted, and no control characters from the source.

use anstyle::{AnsiColor, Style};
use std::borrow::Cow;
use std::io::Write;

pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();
pub const STRONG: Style = Style::new().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// Writes to standard error, dropping the styles unless that is a terminal that wants colour.
/// Whatever came from the user must have been through [`visible`].
pub fn tell(styled: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = anstream::stderr().write_all(styled.as_bytes());
}

pub fn warn(message: &str) {
    tell(&format!(
        "{CAUTION}warning{CAUTION:#}: {}\n",
        visible_lines(message)
    ));
}

pub fn note(message: &str) {
    tell(&format!(
        "{STRONG}note{STRONG:#}: {}\n",
        visible_lines(message)
    ));
}

/// Whether a terminal would act on the character, or reorder the text around it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with a symbol such as `␛` for each control character.
pub fn visible(text: &str) -> Cow<'_, str> {
    replace(text, is_control)
}

/// Like [`visible`], but line breaks and tabs stay.
pub fn visible_lines(text: &str) -> Cow<'_, str> {
    replace(text, |character| {
        is_control(character) && !matches!(character, '\n' | '\t')
    })
}

fn replace(text: &str, is_hidden: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_hidden(character) => shown.push(character),
            '\0'..' ' => shown.extend(char::from_u32('␀' as u32 + character as u32)),
            '\x7f' => shown.push('␡'),
            _ => shown.extend(character.escape_unicode()),
        }
    }
    shown.into()
}
