//! Macros that put their input into a module, which moves the file of a `mod x;` in that input.

use crate::bundle::layout::{Layout, Zone};
use crate::text::token::{Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Modules from the outermost in. `None` is one that the macro's input names.
type Nesting = Vec<Option<Name>>;

/// The places where each macro puts its items.
#[derive(Default)]
pub(super) struct Wrappers(FxHashMap<Name, BTreeSet<Nesting>>);

impl Wrappers {
    pub fn add(&mut self, layout: &Layout) {
        for definition in &layout.definitions {
            let variables = (definition.extent.clone()).filter(|&at| layout.text_before(at) == "$");
            let holds_items = |&at: &usize| {
                layout.zone(at) == Zone::Matcher && matches!(layout.text(at + 2), "item" | "tt")
            };
            let items: FxHashSet<&str> = (variables.clone().filter(holds_items))
                .map(|at| layout.text(at))
                .collect();
            let nesting = |at: usize| -> Nesting {
                let own = layout
                    .modules(at)
                    .filter(|it| definition.extent.contains(it));
                let name = |open: usize| {
                    (layout.text(open - 2) != "$").then(|| layout.tokens[open - 1].name())
                };
                Vec::from_iter(own).into_iter().rev().map(name).collect()
            };
            let uses = variables.filter(|&at| layout.zone(at) == Zone::Transcriber);
            let places: BTreeSet<Nesting> = (uses.filter(|&at| items.contains(layout.text(at))))
                .map(nesting)
                .collect();
            if places.iter().any(|it| !it.is_empty()) {
                self.0.insert(definition.name.clone(), places);
            }
        }
    }

    /// The subfolders that the macro around `keyword` may move its module into.
    pub fn subfolders(&self, layout: &Layout, keyword: usize) -> Vec<PathBuf> {
        let mut in_module =
            (layout.ancestors(keyword)).take_while(|&open| layout.module_keyword(open).is_none());
        let call = in_module.find_map(|open| Some((open, self.0.get(layout.called_macro(open)?)?)));
        let Some((open, places)) = call else {
            return Vec::new();
        };
        let given: BTreeSet<&str> = (open..keyword)
            .filter(|&at| layout.kind(at) == Some(Kind::Ident) && layout.text_before(at) != "mod")
            .map(|at| layout.text(at))
            .collect();
        let mut all: BTreeSet<PathBuf> = BTreeSet::new();
        for nesting in places {
            // Several modules that the input names are taken to have one name.
            all.extend(given.iter().copied().chain([""]).filter_map(|name| {
                let names = nesting.iter().map(|it| it.as_deref().unwrap_or(name));
                names
                    .map(|it| (!it.is_empty()).then_some(it))
                    .collect::<Option<PathBuf>>()
            }));
        }
        all.into_iter().collect()
    }
}
