//! Where macros are called. A macro's `crate`, `cfg` and `include_str!` mean what they would
//! mean at the outermost call, not at the definition.

use super::layout::{Definition, Layout};
use crate::text::token::{Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A token of one of the crates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub owner: usize,
    pub index: usize,
}

pub(super) struct Calls<'l, 't> {
    layouts: &'l [Layout<'t>],
    /// Calls, and imports under another name.
    uses: OnceCell<FxHashMap<Name, Vec<Site>>>,
    by_definition: RefCell<FxHashMap<Site, Rc<[Site]>>>,
}

impl<'l, 't> Calls<'l, 't> {
    pub fn new(layouts: &'l [Layout<'t>]) -> Self {
        Self {
            layouts,
            uses: OnceCell::new(),
            by_definition: RefCell::default(),
        }
    }

    /// The places where the token ends up: itself, unless it is in a `macro_rules`.
    pub fn expansions(&self, site: Site) -> Rc<[Site]> {
        let Some(definition) = self.layouts[site.owner].definition_around(site.index) else {
            return Rc::new([site]);
        };
        let key = Site {
            index: definition.extent.start,
            ..site
        };
        let mut known = self.by_definition.borrow_mut();
        let search = || self.outermost_calls(site.owner, definition).into();
        Rc::clone(known.entry(key).or_insert_with(search))
    }

    /// The crates that the token ends up in, or its own if it ends up nowhere.
    pub fn hosts(&self, site: Site) -> Vec<usize> {
        let mut hosts: Vec<usize> = Vec::new();
        if self.layouts[site.owner].is_in_exported_macro(site.index) {
            hosts.extend(self.expansions(site).iter().map(|call| call.owner));
            hosts.sort_unstable();
            hosts.dedup();
        }
        hosts.extend(hosts.is_empty().then_some(site.owner));
        hosts
    }

    fn outermost_calls(&self, owner: usize, definition: &Definition) -> Vec<Site> {
        let uses = self.uses.get_or_init(|| self.find_uses());
        let mut calls: Vec<Site> = Vec::new();
        let mut pending = vec![(owner, definition.name.clone(), definition.export.is_some())];
        let mut seen: FxHashSet<(usize, Name, bool)> = pending.iter().cloned().collect();
        while let Some((owner, name, is_exported)) = pending.pop() {
            let has_namesake: Vec<bool> = (self.layouts.iter())
                .map(|layout| layout.definitions.iter().any(|it| it.name == name))
                .collect();
            for &site in uses.get(&name).into_iter().flatten() {
                let layout = &self.layouts[site.owner];
                let is_other = has_namesake[site.owner] && !layout.follows_separator(site.index);
                if site.owner != owner && (!is_exported || is_other) {
                    continue;
                }
                let next = if layout.text(site.index + 1) == "as" {
                    (
                        site.owner,
                        layout.tokens[site.index + 2].name(),
                        is_exported,
                    )
                } else if let Some(outer) = layout.definition_around(site.index) {
                    (site.owner, outer.name.clone(), outer.export.is_some())
                } else {
                    calls.push(site);
                    continue;
                };
                pending.extend(seen.insert(next.clone()).then_some(next));
            }
        }
        calls
    }

    fn find_uses(&self) -> FxHashMap<Name, Vec<Site>> {
        let mut uses: FxHashMap<Name, Vec<Site>> = FxHashMap::default();
        for (owner, layout) in self.layouts.iter().enumerate() {
            for (index, token) in layout.tokens.iter().enumerate() {
                let is_alias =
                    layout.text(index + 1) == "as" && layout.kind(index + 2) == Some(Kind::Ident);
                if (is_alias || layout.macro_call_at(index).is_some()) && layout.is_live(index) {
                    let site = Site { owner, index };
                    uses.entry(token.name()).or_default().push(site);
                }
            }
        }
        uses
    }
}

/// The value that all of `values` share, if there are any and they do.
pub(super) fn agreed<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
