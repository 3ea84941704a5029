//! Where the order of imports has a meaning.

use crate::analysis::program::Program;
use crate::resolve::{Role, ScopeId, SymbolId};
use crate::scan::standard_library;
use rustc_hash::{FxHashMap, FxHashSet};

/// Which imports of a scope must keep their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ordered {
    Globs,
    /// A glob counts from when its path is known, so `use io::*; use std::fmt::*; use std::io;`
    /// puts `fmt` first, and moving the last import to the front puts `io` first.
    All,
}

/// The scopes in which some order matters.
pub(crate) fn ordered_scopes(program: &Program<'_>) -> FxHashMap<ScopeId, Ordered> {
    let all = &program.resolution.scopes;
    let clashing = (0..all.scopes.len())
        .filter(|&scope| all.scopes[scope].globs.len() > 1 && may_clash(program, scope));
    let clashing: Vec<ScopeId> = clashing.collect();
    let mut ordered: FxHashMap<ScopeId, Ordered> = FxHashMap::default();
    if clashing.is_empty() {
        return ordered;
    }
    let imports = imports_by_token(program);
    let mut seen: FxHashSet<SymbolId> = FxHashSet::default();
    for scope in clashing {
        ordered.entry(scope).or_insert(Ordered::Globs);
        let mut pending = all.scopes[scope].globs.clone();
        while let Some(waiting) = pending.pop() {
            let path = all.entries[waiting].import.iter().flat_map(|it| &it.path);
            for &awaited in path.filter_map(|(_, token)| imports.get(token)).flatten() {
                ordered.insert(scope, Ordered::All);
                ordered.insert(all.entries[awaited].scope, Ordered::All);
                pending.extend(seen.insert(awaited).then_some(awaited));
            }
        }
    }
    ordered
}

/// The imports and globs through which each token gets its meaning.
fn imports_by_token(program: &Program<'_>) -> FxHashMap<usize, Vec<SymbolId>> {
    let named = program.resolution.occurrences.iter();
    let named = named
        .filter(|it| program.role(it.symbol) == Role::Import)
        .map(|it| (it.token, it.symbol));
    let mut imports: FxHashMap<usize, Vec<SymbolId>> = FxHashMap::default();
    for (token, import) in named.chain(program.resolution.glob_uses.iter().copied()) {
        imports.entry(token).or_default().push(import);
    }
    imports
}

/// Whether two globs may bring the same name, of which rustc takes the first: after
/// `use std::io::*; use std::fmt::*;` a `flush()` compiles, and in the other order it does not.
fn may_clash(program: &Program<'_>, scope: ScopeId) -> bool {
    let all = &program.resolution.scopes;
    let globs = &all.scopes[scope].globs;
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    !globs.iter().all(|glob| {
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
    })
}
