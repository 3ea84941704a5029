//! The names that code may use for other crates, so that idle dependencies cost nothing.

use super::imports::imports;
use super::layout::Layout;
use crate::text::token::{Kind, Name, Token};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Mentions {
    /// What stands first in a path.
    roots: FxHashSet<Name>,
    import_roots: FxHashSet<Name>,
    path_macros: FxHashSet<Name>,
    /// The macros to which each name is a whole argument.
    arguments: FxHashMap<Name, FxHashSet<Name>>,
    /// What stands anywhere but first in a path, and the crates that are known.
    explained: FxHashSet<Name>,
}

impl Mentions {
    pub fn add(&mut self, tokens: &[Token]) {
        let layout = Layout::new(tokens);
        self.path_macros.extend(layout.path_macros().cloned());
        for (index, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Ident {
                continue;
            }
            if let Some(receiver) = layout.macro_given(index) {
                self.arguments
                    .entry(token.name())
                    .or_default()
                    .insert(receiver.into());
            }
            let is_root = layout.text_before(index) == "crate"
                || (layout.is_separator(index + 1) && !continues_path(&layout, index));
            if is_root {
                self.roots.insert(token.name());
            } else {
                self.explained.insert(token.name());
            }
        }
        for leaf in imports(&layout).iter().flat_map(|import| &import.leaves) {
            let root = leaf.path.first().cloned();
            self.roots.extend(root.clone());
            self.import_roots.extend(root);
        }
    }

    pub fn explain(&mut self, name: &str) {
        self.explained.insert(name.into());
    }

    pub fn contains(&self, name: &str) -> bool {
        let receivers = self.arguments.get(name);
        self.roots.contains(name) || receivers.is_some_and(|it| !it.is_disjoint(&self.path_macros))
    }

    /// Whether something is imported from a crate whose name no manifest gives.
    pub fn has_unknown_crate(&self) -> bool {
        const KNOWN: [&str; 6] = ["std", "core", "alloc", "crate", "self", "super"];
        self.import_roots.iter().any(|root| {
            root.starts_with(char::is_lowercase)
                && !KNOWN.contains(&root.as_str())
                && !self.explained.contains(root)
        })
    }
}

fn continues_path(layout: &Layout, index: usize) -> bool {
    let before = index.checked_sub(3).map(|before| &layout.tokens[before]);
    layout.follows_separator(index) && before.is_some_and(|it| it.is_name() && !it.is("dyn"))
}
