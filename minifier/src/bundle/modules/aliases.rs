//! The macros that bundling replaces, under other names: `use std::include_str as text;`.

use crate::bundle::edits::Edits;
use crate::bundle::embed::{FILE_MACROS, PACKAGE_MACROS};
use crate::bundle::imports::{Leaf, imports};
use crate::bundle::layout::Layout;
use crate::text::token::Token;

/// Writes each call under the macro's own name. Says whether there was any.
pub(super) fn spell_out(tokens: &mut Vec<Token>) -> bool {
    let is_replaced = |token: &Token| token.is_any(&FILE_MACROS) || token.is_any(&PACKAGE_MACROS);
    if !(tokens.windows(2)).any(|pair| pair[1].is("as") && is_replaced(&pair[0])) {
        return false;
    }
    let layout = Layout::new(tokens);
    let leaves: Vec<Leaf> = (imports(&layout).into_iter().flat_map(|it| it.leaves)).collect();
    let mut edits = Edits::default();
    for leaf in leaves.iter().filter(|leaf| is_replaced(&tokens[leaf.last])) {
        let (Some(alias), [root @ .., name]) = (&leaf.binding, &leaf.path[..]) else {
            continue;
        };
        let is_standard = root.iter().all(|it| it == "std" || it == "core");
        let is_rival = |other: &Leaf| {
            other.binding == leaf.binding
                && other
                    .path
                    .last()
                    .is_some_and(|it| it != name && it != alias)
        };
        let has_rival = leaves.iter().any(is_rival) || layout.defines_macro(alias);
        if alias == name || !is_standard || has_rival {
            continue;
        }
        for index in (0..tokens.len()).filter(|&at| layout.text(at) == alias) {
            if layout.macro_call_at(index).is_some() && layout.is_live(index) {
                edits.replace(layout.path_start(index)..index + 1, name.as_str());
            }
        }
    }
    edits.apply(tokens)
}
