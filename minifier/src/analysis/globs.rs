//! Whether the order of a scope's `*` imports has a meaning.

use crate::analysis::program::Program;
use crate::resolve::ScopeId;
use crate::scan::standard_library;
use rustc_hash::FxHashSet;

/// Whether two globs may bring the same name, of which rustc takes the first: after
/// `use std::io::*; use std::fmt::*;` a `flush()` compiles, and in the other order it does not.
pub(crate) fn may_clash(program: &Program<'_>, scope: ScopeId) -> bool {
    let all = &program.resolution.scopes;
    let globs = &all.scopes[scope].globs;
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let are_apart = globs.iter().all(|glob| {
        let Some(targets) = program.resolution.import_targets.get(glob) else {
            return false;
        };
        let are_foreign_new = targets.foreign.iter().all(|path| {
            standard_library::module(path)
                .is_some_and(|module| module.keys().all(|name| seen.insert(name)))
        });
        let mut own = targets.own.iter().map(|&own| all.entries[own].members);
        are_foreign_new
            && own.all(|members| {
                members
                    .map(|inner| &all.scopes[inner])
                    .is_some_and(|inner| {
                        inner.globs.is_empty() && inner.names.keys().all(|name| seen.insert(name))
                    })
            })
    });
    globs.len() > 1 && !are_apart
}
