//! Looks names up among items, through imports and globs.

mod found;
mod search;
mod shortcuts;

pub(super) use found::Found;

use super::scopes::{Import, ROOT};
use super::{ForeignPath, ITEM_SPACES, Role, ScopeId, Scopes, Space, SymbolId, Targets};
use crate::api::options::Edition;
use crate::scan::standard_library;
use crate::syntax::settings::Settings;
use crate::text::token::Name;
use found::merge;
use rustc_hash::FxHashMap;
use shortcuts::Shortcuts;
use std::rc::Rc;

/// How a path begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Lexical,
    /// In a `use` or `pub(in ..)`, where edition 2015 starts at the crate root.
    Import,
    /// With `::`.
    Global,
}

/// What each segment of an import finds: one result for each but the last, and three for that.
#[derive(Default)]
pub(super) struct ImportPath {
    pub prefix: Vec<Rc<Found>>,
    pub last: [Rc<Found>; 3],
}

/// A segment's result, after that of the one before, which is held so that its address stays taken.
type Step = (Rc<Found>, Rc<Found>);

pub(super) struct Lookup<'s> {
    pub all: &'s Scopes,
    pub settings: &'s Settings<'s>,
    pub glob_targets: FxHashMap<SymbolId, Rc<Targets>>,
    /// The scopes that have each name, so that a search can leave out the others.
    defined: FxHashMap<&'s Name, Vec<ScopeId>>,
    /// By scope and viewer. They can be made only once every glob's target is known.
    shortcuts: FxHashMap<(ScopeId, ScopeId), Shortcuts>,
    are_globs_settled: bool,
    imports: FxHashMap<SymbolId, Rc<ImportPath>>,
    searches: FxHashMap<(ScopeId, Space, Name, bool), Rc<Found>>,
    /// What `crate`, `self` and `super` find.
    modules: FxHashMap<Option<SymbolId>, Rc<Found>>,
    /// By the address of the segment before.
    segments: FxHashMap<(*const Found, Space, Name), Step>,
    /// Set while [`Self::globs_of_primitive`] searches, with what it has found before.
    sees_primitive_modules: bool,
    primitive_globs: FxHashMap<(ScopeId, Name), Vec<SymbolId>>,
    /// The imports being resolved, which must not find themselves, and the first that one ran into.
    resolving: Vec<SymbolId>,
    first_cut: usize,
    /// The globs that searches may still follow. Webs of them under many `cfg`s have no other bound.
    fuel: usize,
    /// The glob at which the fuel ran out. Nothing found can then be trusted.
    pub gave_up_at: Option<SymbolId>,
}

impl<'s> Lookup<'s> {
    pub fn new(all: &'s Scopes, settings: &'s Settings<'s>) -> Self {
        let mut defined: FxHashMap<&Name, Vec<ScopeId>> = FxHashMap::default();
        for (scope, contents) in all.scopes.iter().enumerate() {
            for name in contents.names.keys() {
                defined.entry(name).or_default().push(scope);
            }
        }
        let mut lookup = Self {
            all,
            settings,
            glob_targets: FxHashMap::default(),
            defined,
            shortcuts: FxHashMap::default(),
            are_globs_settled: false,
            imports: FxHashMap::default(),
            searches: FxHashMap::default(),
            modules: FxHashMap::default(),
            segments: FxHashMap::default(),
            sees_primitive_modules: false,
            primitive_globs: FxHashMap::default(),
            resolving: Vec::new(),
            first_cut: usize::MAX,
            fuel: 1_000_000 + 200 * all.entries.len(),
            gave_up_at: None,
        };
        // A glob's path can come through another glob. So one that is not found yet counts as
        // foreign only after all that can be found are.
        lookup.settle_globs(false);
        lookup.settle_globs(true);
        lookup.are_globs_settled = true;
        lookup
    }

    fn settle_globs(&mut self, with_foreign: bool) {
        let all = self.all;
        let globs: Vec<SymbolId> = all
            .scopes
            .iter()
            .flat_map(|scope| &scope.globs)
            .copied()
            .collect();
        for _ in 0..globs.len().min(32) + 1 {
            let mut has_changed = false;
            for &glob in &globs {
                let found = self.import(glob).last[0].clone();
                let mut targets = found.targets.clone();
                let has_no_members = targets
                    .own
                    .iter()
                    .any(|&target| all.entries[target].members.is_none());
                if found.is_open || has_no_members {
                    targets.foreign = vec![ForeignPath::default()];
                }
                targets.foreign.retain(|_| with_foreign);
                has_changed |= *self
                    .glob_targets
                    .insert(glob, Rc::new(targets.clone()))
                    .unwrap_or_default()
                    != targets;
            }
            self.imports.clear();
            if !has_changed {
                break;
            }
        }
    }

    pub fn import(&mut self, symbol: SymbolId) -> Rc<ImportPath> {
        if let Some(known) = self.imports.get(&symbol) {
            return known.clone();
        }
        let entry = &self.all.entries[symbol];
        let Some(import) = &entry.import else {
            return Rc::default();
        };
        let (height, outer_cut) = (
            self.resolving.len(),
            std::mem::replace(&mut self.first_cut, usize::MAX),
        );
        self.resolving.push(symbol);
        let path = Rc::new(self.import_path(entry.scope, import, entry.role == Role::Glob));
        self.resolving.pop();
        if self.first_cut >= height {
            self.imports.insert(symbol, path.clone());
        }
        self.first_cut = self.first_cut.min(outer_cut);
        path
    }

    fn import_path(&mut self, scope: ScopeId, import: &Import, is_glob: bool) -> ImportPath {
        let start = if import.is_global {
            Start::Global
        } else {
            Start::Import
        };
        let mut path = ImportPath::default();
        let Some(((last, _), prefix)) = import.path.split_last() else {
            // `use *;` in edition 2015.
            path.last[0] = self.first(scope, start, Space::Type, &"crate".into());
            return path;
        };
        let mut segment = |previous: Option<&Rc<Found>>, space: Space, name: &Name| match previous {
            Some(previous) => self.next(previous, space, name),
            None => self.first(scope, start, space, name),
        };
        for (name, _) in prefix {
            path.prefix
                .push(segment(path.prefix.last(), Space::Type, name));
        }
        let spaces = if is_glob || import.ends_in_self { 1 } else { 3 };
        for (found, space) in path.last.iter_mut().zip(ITEM_SPACES).take(spaces) {
            *found = segment(path.prefix.last(), space, last);
        }
        if !import.textual_macros.is_empty() {
            let macros = import.textual_macros.clone();
            let targets = Targets {
                own: macros.clone(),
                foreign: Vec::new(),
            };
            path.last[2] = Rc::new(Found {
                entries: macros,
                targets,
                is_settled: true,
                ..Found::default()
            });
        }
        // A name that the program has in one namespace is not taken to be foreign in the others.
        if path.last.iter().any(|found| !found.entries.is_empty()) {
            let is_fallback = |found: &Found| {
                found.entries.is_empty()
                    && found.globs.is_empty()
                    && !(found.is_open
                        && path
                            .prefix
                            .last()
                            .is_some_and(|before| !before.targets.foreign.is_empty()))
            };
            path.last
                .iter_mut()
                .filter(|found| is_fallback(found))
                .for_each(|found| *found = Rc::default());
        }
        path
    }

    /// The first segment of a path, locals aside.
    pub fn first(&mut self, scope: ScopeId, start: Start, space: Space, name: &Name) -> Rc<Found> {
        let all = self.all;
        let mut modules = all.modules_around(scope);
        match name.as_str() {
            "crate" => return self.module(Some(ROOT)),
            "self" if start == Start::Global => return self.module(Some(ROOT)),
            "self" => return self.module(modules.next()),
            "super" => return self.module(modules.nth(1)),
            _ => {}
        }
        let key = (scope, space, name.clone(), true);
        let is_cached = start == Start::Lexical && self.resolving.is_empty();
        if let Some(found) = self.searches.get(&key).filter(|_| is_cached) {
            return found.clone();
        }
        let mut found = Found::default();
        let is_from_root = start != Start::Lexical && self.settings.edition <= Some(Edition::E2015);
        let is_lexical = start == Start::Lexical
            || (start == Start::Import && self.settings.edition != Some(Edition::E2015));
        for outer in self.all.lexical_chain(scope).filter(|_| is_lexical) {
            self.search(outer, space, name, &mut found);
            if found.is_settled {
                break;
            }
            found.passed += 1;
        }
        if is_from_root && (scope != ROOT || !is_lexical) {
            let mut from_root = Found::default();
            self.search(ROOT, space, name, &mut from_root);
            // In a later edition the same path would name a crate.
            found.is_open |= self.settings.edition.is_none()
                && found.entries.is_empty()
                && !from_root.entries.is_empty();
            found.is_settled |= from_root.is_settled;
            found.absorb(&from_root);
        }
        if !found.is_settled {
            self.fall_back(space, name, &mut found);
        }
        let found = Rc::new(found);
        if is_cached {
            self.searches.insert(key, found.clone());
        }
        found
    }

    /// The globs that may bring a module named like a primitive type: `str::FromStr` needs its
    /// `use std::*`, though `str` alone is the type with or without it.
    pub fn globs_of_primitive(&mut self, scope: ScopeId, name: &Name) -> &[SymbolId] {
        let key = (scope, name.clone());
        if !self.primitive_globs.contains_key(&key) {
            let mut found = Found::default();
            self.sees_primitive_modules = true;
            for outer in self.all.lexical_chain(scope) {
                self.search(outer, Space::Type, name, &mut found);
            }
            self.sees_primitive_modules = false;
            self.primitive_globs.insert(key.clone(), found.globs);
        }
        &self.primitive_globs[&key]
    }

    /// Past the last scope lie the crates and the prelude.
    fn fall_back(&self, space: Space, name: &Name, found: &mut Found) {
        let at_root = self.all.scopes[ROOT].names.get(name).into_iter().flatten();
        let crates = at_root.filter(|&&symbol| {
            space == Space::Type && self.all.entries[symbol].role == Role::Crate
        });
        crates.for_each(|&symbol| self.add_definition(symbol, name, found));
        let is_own = |&symbol: &SymbolId| {
            !matches!(self.all.entries[symbol].role, Role::Import | Role::Crate)
        };
        let may_be_crate = space == Space::Type
            && name.starts_with(char::is_lowercase)
            && found.entries.iter().any(is_own);
        let may_be_macro =
            space == Space::Macro && crate::scan::known_macros::standard(name).is_some();
        if found.is_empty() {
            found.add_foreign(&[], name);
        } else if !found.entries.is_empty()
            && (may_be_crate
                || may_be_macro
                || standard_library::is_predefined(name)
                    && !standard_library::CRATES.contains(&name.as_str()))
        {
            found.add_unknown();
        }
    }

    fn module(&mut self, scope: Option<ScopeId>) -> Rc<Found> {
        let owner = scope.and_then(|scope| self.all.scopes[scope].owner);
        let found = self.modules.entry(owner).or_insert_with(|| {
            let mut found = Found {
                is_settled: true,
                ..Found::default()
            };
            found.targets.own.extend(owner);
            Rc::new(found)
        });
        found.clone()
    }

    /// The segment after `previous`. Members of types and traits are not found.
    pub fn next(&mut self, previous: &Rc<Found>, space: Space, name: &Name) -> Rc<Found> {
        if !self.resolving.is_empty() {
            return self.search_next(previous, space, name);
        }
        let key = (Rc::as_ptr(previous), space, name.clone());
        if let Some((_, found)) = self.segments.get(&key) {
            return found.clone();
        }
        let found = self.search_next(previous, space, name);
        self.segments.insert(key, (previous.clone(), found.clone()));
        found
    }

    fn search_next(&mut self, previous: &Found, space: Space, name: &Name) -> Rc<Found> {
        let all = self.all;
        let mut found = Found::default();
        for &target in &previous.targets.own {
            match all.entries[target].members {
                Some(members) if name == "super" => {
                    found.absorb(&self.module(all.modules_around(members).nth(1)))
                }
                Some(members) => {
                    let inside = self.members(members, space, name);
                    if previous.targets.own.len() == 1
                        && previous.targets.foreign.is_empty()
                        && !previous.is_open
                        && !inside.is_empty()
                    {
                        return inside;
                    }
                    found.absorb(&inside);
                    if inside.is_empty() && all.entries[target].role != Role::Enum {
                        merge(&mut found.targets.foreign, &[ForeignPath::default()]);
                    }
                }
                None if all.entries[target].role == Role::Module => found.add_unknown(),
                // Under another `cfg` the name is a member, which keeps its spelling.
                None => found.is_open |= previous.targets.own.len() > 1,
            }
        }
        for path in &previous.targets.foreign {
            if path.is_empty() {
                found.add_unknown()
            } else {
                found.add_foreign(path, name)
            }
        }
        found.is_open |=
            previous.is_open || (!previous.targets.foreign.is_empty() && !found.entries.is_empty());
        found.is_settled = true;
        Rc::new(found)
    }

    /// The name in one scope alone. Privacy hides nothing from a path; it only makes errors.
    pub fn members(&mut self, scope: ScopeId, space: Space, name: &Name) -> Rc<Found> {
        let key = (scope, space, name.clone(), false);
        if let Some(found) = self
            .searches
            .get(&key)
            .filter(|_| self.resolving.is_empty())
        {
            return found.clone();
        }
        let mut found = Found::default();
        self.search(scope, space, name, &mut found);
        let found = Rc::new(found);
        if self.resolving.is_empty() {
            self.searches.insert(key, found.clone());
        }
        found
    }
}
