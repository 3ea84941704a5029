//! Before edition 2021, a panic's only argument is its payload and not a format string.

use super::{Migration, Obstacle};
use crate::api::options::Edition;
use crate::bundle::literals::{evaluate, string_literal};

impl Migration<'_, '_> {
    pub(super) fn keep_panic_messages(&mut self) -> Result<(), Obstacle> {
        let layout = self.layout;
        for index in (0..layout.tokens.len()).filter(|&at| layout.is_live(at)) {
            let name = layout.text(index);
            let position = match name {
                "panic" | "unreachable" => 0,
                "assert" | "debug_assert" => 1,
                _ => continue,
            };
            let (Some(open), Some(start)) = (
                layout.macro_call_at(index),
                layout.standard_call_start(index),
            ) else {
                continue;
            };
            // A comma in `f::<A, B>()` ends no argument.
            let mut arguments = layout.split_at_commas(layout.inside(open));
            let has_generics = (arguments.first()).is_some_and(|it| {
                layout.children(it.clone()).any(|at| {
                    layout.text(at) == "<"
                        && layout.after_angles(at) > it.end
                        && layout.follows_separator(at)
                })
            });
            let is_shadowed = layout.definitions.iter().any(|it| it.name == name);
            let Some(message) = arguments
                .pop()
                .filter(|_| arguments.len() == position && !has_generics && !is_shadowed)
            else {
                continue;
            };
            let text = evaluate(layout, message.clone(), &[])
                .filter(|_| !layout.tokens[message.start].is_number());
            let is_forwarded =
                layout.text(message.start) == "$" || layout.text(message.start) == "concat";
            match text {
                Some(text) if !text.contains(['{', '}']) => {}
                Some(text) if self.enters(Edition::E2021) => {
                    let escaped = text.replace('{', "{{").replace('}', "}}");
                    self.edits.replace(message, string_literal(&escaped));
                }
                Some(_) => {
                    self.edits.insert(message.start, "\"{}\",format_args!(");
                    self.edits.insert(message.end, ")");
                }
                None if is_forwarded || self.leaves(Edition::E2021) => {}
                None if name == "unreachable" => self.edits.insert(message.start, "\"{}\","),
                None if name == "panic" && layout.text(open) == "(" => {
                    self.edits.replace(start..open, "::std::panic::panic_any");
                }
                None => {
                    return Err((
                        message.start,
                        "a panic's message must be a format string there",
                    ));
                }
            }
        }
        Ok(())
    }
}
