//! Format strings, taken apart and put together again.

use crate::text::lexer::starts_identifier;
use crate::text::token::{Name, normalize};
use std::fmt::Write;
use unicode_ident::is_xid_continue;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Next,
    Position(usize),
    Named(Name),
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    /// Text, with its braces still doubled.
    Text(String),
    Placeholder(Placeholder),
}

impl Piece {
    /// Whether this is a `{}` for `argument`, with no width or the like.
    pub fn displays(&self, argument: &Argument) -> bool {
        matches!(self, Self::Placeholder(hole) if hole.spec.is_empty() && hole.value == *argument)
    }

    /// Text that prints as `text`.
    pub fn literal(text: &str) -> Self {
        Self::Text(text.replace('{', "{{").replace('}', "}}"))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Placeholder {
    pub value: Argument,
    /// What follows the colon.
    pub spec: Vec<SpecPart>,
}

#[derive(Clone, Debug)]
pub(crate) enum SpecPart {
    Text(String),
    /// A width or precision such as `width$`. `Next` is the `*` of `.*`.
    Count(Argument),
}

#[derive(Clone, Debug)]
pub(crate) struct Format {
    pub pieces: Vec<Piece>,
}

impl Format {
    pub fn parse(value: &str) -> Option<Self> {
        let mut pieces = Vec::new();
        let mut text = String::new();
        let mut rest = value;
        while let Some(brace) = rest.find(['{', '}']) {
            let is_doubled = rest[brace..].starts_with("{{") || rest[brace..].starts_with("}}");
            let (before, after) = rest.split_at(if is_doubled { brace + 2 } else { brace });
            text.push_str(before);
            rest = after;
            if !is_doubled {
                rest = rest.strip_prefix('{')?;
                pieces.push(Piece::Text(std::mem::take(&mut text)));
                pieces.push(Piece::Placeholder(placeholder(&mut rest)?));
            }
        }
        pieces.push(Piece::Text(text + rest));
        Some(Self { pieces })
    }

    /// Every reference to an argument, in the order in which `Next` counts them.
    pub fn arguments_mut(&mut self) -> impl Iterator<Item = &mut Argument> {
        let placeholders = self.pieces.iter_mut().filter_map(|piece| match piece {
            Piece::Placeholder(placeholder) => Some(placeholder),
            Piece::Text(_) => None,
        });
        placeholders.flat_map(|placeholder| {
            let counts = placeholder.spec.iter_mut().filter_map(|part| match part {
                SpecPart::Count(argument) => Some(argument),
                SpecPart::Text(_) => None,
            });
            counts.chain([&mut placeholder.value])
        })
    }

    pub fn names(&mut self) -> impl Iterator<Item = &mut Name> {
        self.arguments_mut().filter_map(|argument| match argument {
            Argument::Named(name) => Some(name),
            _ => None,
        })
    }

    pub fn value(&self) -> String {
        let mut value = String::new();
        let push_argument = |value: &mut String, argument: &Argument| match argument {
            Argument::Next => {}
            Argument::Position(position) => write!(value, "{position}").unwrap_or_default(),
            Argument::Named(name) => value.push_str(name),
        };
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => value.push_str(text),
                Piece::Placeholder(placeholder) => {
                    value.push('{');
                    push_argument(&mut value, &placeholder.value);
                    value.extend(placeholder.spec.first().map(|_| ':'));
                    for part in &placeholder.spec {
                        match part {
                            SpecPart::Text(text) => value.push_str(text),
                            SpecPart::Count(Argument::Next) => value.push('*'),
                            SpecPart::Count(argument) => {
                                push_argument(&mut value, argument);
                                value.push('$');
                            }
                        }
                    }
                    value.push('}');
                }
            }
        }
        value
    }
}

fn take<'t>(rest: &mut &'t str, length: usize) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(length);
    taken
}

fn take_while<'t>(rest: &mut &'t str, wanted: impl Fn(char) -> bool) -> &'t str {
    take(rest, rest.len() - rest.trim_start_matches(wanted).len())
}

fn argument(rest: &mut &str) -> Option<Argument> {
    Some(if rest.starts_with(|first: char| first.is_ascii_digit()) {
        Argument::Position(
            take_while(rest, |digit| digit.is_ascii_digit())
                .parse()
                .ok()?,
        )
    } else if rest.starts_with(starts_identifier) {
        Argument::Named(normalize(take_while(rest, is_xid_continue)))
    } else {
        Argument::Next
    })
}

/// Reads from after the `{` to after the `}`.
fn placeholder(rest: &mut &str) -> Option<Placeholder> {
    let value = argument(rest)?;
    let mut spec = Vec::new();
    *rest = rest.trim_start();
    if let Some(after_colon) = rest.strip_prefix(':') {
        *rest = after_colon;
        // The fill can be any character, even a brace or a letter.
        let aligned = rest
            .char_indices()
            .take(2)
            .filter(|(_, character)| "<^>".contains(*character))
            .last();
        let mut flags = take(rest, aligned.map_or(0, |(at, _)| at + 1)).to_owned();
        flags += take_while(rest, |flag| "+-#".contains(flag));
        if rest.starts_with('0') && !rest.starts_with("0$") {
            flags += take(rest, 1);
        }
        spec.push(SpecPart::Text(flags));
        count(rest, &mut spec)?;
        if rest.starts_with('.') {
            spec.push(SpecPart::Text(take(rest, 1).to_owned()));
            count(rest, &mut spec)?;
        }
        spec.push(SpecPart::Text(
            take_while(rest, |kind| kind.is_ascii_alphanumeric() || kind == '?').to_owned(),
        ));
        spec.retain(|part| !matches!(part, SpecPart::Text(text) if text.is_empty()));
    }
    *rest = rest.trim_start().strip_prefix('}')?;
    Some(Placeholder { value, spec })
}

fn count(rest: &mut &str, spec: &mut Vec<SpecPart>) -> Option<()> {
    let mut ahead = *rest;
    let argument = argument(&mut ahead)?;
    let marker = if argument == Argument::Next { '*' } else { '$' };
    match ahead.strip_prefix(marker) {
        Some(after) => {
            *rest = after;
            spec.push(SpecPart::Count(argument));
        }
        None => spec.push(SpecPart::Text(
            take_while(rest, |digit| digit.is_ascii_digit()).to_owned(),
        )),
    }
    Some(())
}
