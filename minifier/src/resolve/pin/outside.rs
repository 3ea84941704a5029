//! Keeps the names that other code, the linker or the test harness reaches.

use super::{Pinner, Reason};

use crate::resolve::{Role, ScopeId, SymbolId};

use crate::syntax::{NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::FxHashSet;

impl Pinner<'_> {
    pub(super) fn has_attribute(&self, node: NodeId, names: &[&str]) -> bool {
        self.index.has_attribute(&self.tree, node, names)
    }

    pub(super) fn entry_points(&mut self) {
        let (names, settings) = (self.names, self.settings);
        let keep: FxHashSet<Name> = settings
            .options
            .keep
            .iter()
            .map(|name| crate::text::token::normalize(name))
            .collect();
        for symbol in
            (0..names.symbols.len()).filter(|&symbol| keep.contains(&names.symbols[symbol].name))
        {
            self.pin_root(symbol, Reason::Requested);
        }
        let root = &names.scopes.scopes[0];
        let is_main = |symbol: &SymbolId| {
            names.symbols[*symbol].name == "main"
                && matches!(names.symbols[*symbol].role, Role::Function | Role::Import)
        };
        // A glob may bring `main` from any module.
        let mains: Vec<SymbolId> = (0..names.scopes.entries.len())
            .filter(is_main)
            .filter(|&symbol| names.scopes.entries[symbol].scope == 0 || !root.globs.is_empty())
            .collect();
        mains
            .iter()
            .for_each(|&main| self.pin_root(main, Reason::Main));
        if !mains
            .iter()
            .any(|&main| names.scopes.entries[main].scope == 0)
        {
            self.pins.roots.extend(&root.globs);
        }
        let hides_main = self.index.opaque.iter().any(|opaque| {
            opaque
                .extent
                .clone()
                .any(|at| self.tree.reads(at, &["fn", "main"]))
        });
        let is_library = settings.is_library || self.has_attribute(0, &["crate_type"]);
        let is_fragment =
            !is_library && mains.is_empty() && !hides_main && !self.has_attribute(0, &["no_main"]);
        self.pins.has_outside_users = is_library || is_fragment;
        self.pins.is_fragment = is_fragment;
        if self.pins.has_outside_users {
            self.public_api();
        }
        // A fragment may be pasted beside other code, or be a module that its parent looks into.
        let all = &names.scopes;
        let is_reachable = |entry: &crate::resolve::Entry| {
            entry.scope == 0
                || (all.scopes[entry.scope].module == entry.scope && entry.visible_in == 0)
        };
        let reachable = (1..all.entries.len())
            .filter(|&symbol| is_fragment && is_reachable(&all.entries[symbol]));
        reachable.for_each(|symbol| self.pin_root(symbol, Reason::NoMain));
    }

    pub(super) fn public_api(&mut self) {
        let (names, all) = (self.names, &self.names.scopes);
        let mut pending: Vec<ScopeId> = vec![0];
        let mut seen: FxHashSet<ScopeId> = FxHashSet::from_iter([0]);
        while let Some(scope) = pending.pop() {
            let symbols = all.scopes[scope]
                .names
                .values()
                .flatten()
                .chain(&all.scopes[scope].globs);
            for &symbol in symbols.filter(|&&symbol| all.entries[symbol].is_public) {
                self.pin_root(symbol, Reason::Public);
                let targets = names
                    .import_targets
                    .get(&symbol)
                    .map_or(&[][..], |targets| &targets.own);
                for &target in targets.iter().chain([&symbol]) {
                    pending.extend(
                        all.entries[target]
                            .members
                            .filter(|&members| seen.insert(members)),
                    );
                    if all.entries[target].role == Role::Macro {
                        self.pin(target, Reason::Public);
                    }
                }
            }
        }
    }

    pub(super) fn attributes(&mut self) {
        for (symbol, declared) in self
            .names
            .symbols
            .iter()
            .enumerate()
            .take(self.names.scopes.entries.len())
            .skip(1)
        {
            let node = declared.node;
            let is_foreign = matches!(self.index.nodes[node].syntax, Syntax::ForeignItem(_));
            if is_foreign
                || self.has_attribute(node, &["no_mangle", "proc_macro", "proc_macro_attribute"])
            {
                self.pin(symbol, Reason::Linked);
            }
            if self.has_attribute(node, &["test", "bench"]) {
                self.pin(symbol, Reason::Test);
                self.pin_modules_around(node, Reason::Test);
            }
            if declared.role == Role::Crate {
                self.pin(symbol, Reason::Foreign);
            }
        }
    }
}
