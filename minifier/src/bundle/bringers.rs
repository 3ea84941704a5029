//! Macros without parameters that bring in files, as serde's `crate_root!` does. A call of one is
//! written out, so that its `mod x;` is looked for where rustc would look.

use super::layout::{Layout, Zone};
use super::modules::is_declaration;
use crate::text::token::{Name, Token};
use rustc_hash::FxHashMap;

/// The body of each such macro. `None` if the name has several definitions.
#[derive(Default)]
pub(super) struct Bringers(FxHashMap<Name, Option<Vec<Token>>>);

impl Bringers {
    pub fn add(&mut self, layout: &Layout) {
        for definition in &layout.definitions {
            let matcher = definition.extent.start + 4;
            let has_one_empty_rule = layout.skip(matcher) == matcher + 2
                && layout.reads(matcher + 2, &["=", ">"])
                && layout.skip(matcher + 4) + 2 >= definition.extent.end;
            let brings_file = |at: usize| {
                is_declaration(layout.tokens, at) || layout.reads(at, &["include", "!"])
            };
            if let Some(known) = self.0.get_mut(&definition.name) {
                *known = None;
            } else if has_one_empty_rule && layout.inside(matcher + 4).any(brings_file) {
                let body = with_plain_crate(&layout.tokens[layout.inside(matcher + 4)]);
                self.0.insert(definition.name.clone(), Some(body));
            }
        }
    }

    pub fn body(&self, name: &str) -> Option<&[Token]> {
        self.0.get(name)?.as_deref()
    }
}

/// `$crate` means something only inside a macro's body.
fn with_plain_crate(body: &[Token]) -> Vec<Token> {
    let layout = Layout::new(body);
    let is_sign =
        |at: usize| layout.reads(at, &["$", "crate"]) && layout.zone(at) != Zone::Transcriber;
    let kept = (0..body.len()).filter(|&at| !is_sign(at));
    kept.map(|at| body[at].clone()).collect()
}
