//! Tells which of a scope's many globs can lead to a name, so that a search need not try them all.
//!
//! With `use a::*; use b::*; ..` over 500 modules, `run` is looked for only behind the globs that
//! reach a module which has a `run`.

use super::Lookup;
use crate::resolve::{ScopeId, SymbolId};
use crate::text::token::Name;
use rustc_hash::FxHashMap;

/// Up to this many globs, trying each is quicker than a table.
const FEW_GLOBS: usize = 8;
/// A glob that reaches more scopes than this is not mapped, and so is always tried.
const FARTHEST: usize = 64;

#[derive(Default)]
pub(super) struct Shortcuts {
    /// For each scope that can be reached, the globs that lead there.
    by_scope: FxHashMap<ScopeId, Vec<SymbolId>>,
    /// The globs that may lead to any name.
    always: Vec<SymbolId>,
}

impl Lookup<'_> {
    /// The globs of `scope` that may bring `viewer` the name, or `None` if all must be tried.
    pub(super) fn promising_globs(
        &mut self,
        scope: ScopeId,
        viewer: ScopeId,
        name: &Name,
    ) -> Option<Vec<SymbolId>> {
        let count = self.all.scopes[scope].globs.len();
        if count <= FEW_GLOBS || !self.are_globs_settled {
            return None;
        }
        if !self.shortcuts.contains_key(&(scope, viewer)) {
            let shortcuts = self.map_globs(scope, viewer);
            self.shortcuts.insert((scope, viewer), shortcuts);
        }
        let holders = self.defined.get(name).map_or(&[][..], Vec::as_slice);
        if holders.len() > count {
            return None;
        }
        let Shortcuts { by_scope, always } = &self.shortcuts[&(scope, viewer)];
        let leading = holders.iter().filter_map(|holder| by_scope.get(holder));
        let mut globs: Vec<SymbolId> = leading.flatten().chain(always).copied().collect();
        globs.sort_unstable();
        globs.dedup();
        Some(globs)
    }

    fn map_globs(&self, scope: ScopeId, viewer: ScopeId) -> Shortcuts {
        let mut shortcuts = Shortcuts::default();
        for &glob in &self.all.scopes[scope].globs {
            match self.reach(glob, viewer) {
                Some(reached) => reached
                    .into_iter()
                    .for_each(|inner| shortcuts.by_scope.entry(inner).or_default().push(glob)),
                None => shortcuts.always.push(glob),
            }
        }
        shortcuts
    }

    /// The other scopes behind `glob`, if they are few and all are the program's own.
    fn reach(&self, glob: SymbolId, viewer: ScopeId) -> Option<Vec<ScopeId>> {
        let all = self.all;
        let home = all.entries[glob].scope;
        let (mut reached, mut pending): (Vec<ScopeId>, Vec<SymbolId>) = (Vec::new(), vec![glob]);
        while let Some(next) = pending.pop() {
            let targets = self.glob_targets.get(&next)?;
            if !targets.foreign.is_empty() || reached.len() + pending.len() > FARTHEST {
                return None;
            }
            for inner in targets
                .own
                .iter()
                .filter_map(|&own| all.entries[own].members)
            {
                if inner != home && !reached.contains(&inner) {
                    reached.push(inner);
                    let is_visible =
                        |glob: &&SymbolId| all.is_inside(viewer, all.entries[**glob].visible_in);
                    pending.extend(all.scopes[inner].globs.iter().filter(is_visible));
                }
            }
        }
        Some(reached)
    }
}
