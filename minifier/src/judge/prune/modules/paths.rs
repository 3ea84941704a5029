//! The modules at the start of each path, and what stands for them once modules have gone.

use super::Layout;
use crate::analysis::program::Program;
use crate::resolve::{Referent, Role, ScopeId};
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind};
use std::collections::BTreeMap;

#[derive(Clone, PartialEq)]
pub(super) enum Prefix {
    None,
    /// `crate::`, and the names of modules, by the tokens that declare them.
    Absolute(Vec<usize>),
}

impl Layout<'_, '_> {
    /// The module that the first of `segments` lead to, and how many of them do so.
    pub(super) fn leading_modules(&self, segments: &[usize]) -> Option<(ScopeId, usize)> {
        let (program, scopes) = (self.program, &self.program.resolution.scopes);
        let mut found: Option<(ScopeId, usize)> = None;
        for (index, &token) in segments.iter().enumerate() {
            let current = || found.map_or_else(|| self.module_at(token), |(module, _)| module);
            let next: Option<ScopeId> = match program.text(token) {
                "crate" => Some(0),
                "self" => Some(current()),
                "super" => scopes.modules_around(current()).nth(1),
                _ => match program.resolution.referents[token] {
                    Referent::Own(symbol)
                        if matches!(program.role(symbol), Role::Module | Role::Crate) =>
                    {
                        scopes.entries[symbol].members
                    }
                    _ => None,
                },
            };
            let Some(module) = next else { break };
            found = Some((module, index + 1));
        }
        found
    }

    /// Whether `segments`, all of them modules, lead to the same place as before.
    pub(super) fn is_unchanged(&self, segments: &[usize]) -> bool {
        (1..=segments.len()).all(|length| {
            let module = self.leading_modules(&segments[..length]);
            !self
                .program
                .token(segments[length - 1])
                .is_any(&["super", "self", "crate"])
                && module.is_some_and(|(module, _)| !self.is_dissolved[module])
        })
    }

    pub(super) fn absolute(&self, module: ScopeId) -> Prefix {
        let resolution = self.program.resolution;
        let staying = resolution.scopes.modules_around(module);
        let mut names: Vec<usize> = staying
            .filter(|&outer| outer != 0 && !self.is_dissolved[outer])
            .filter_map(|outer| {
                Some(resolution.symbols[resolution.scopes.scopes[outer].owner?].token)
            })
            .collect();
        names.reverse();
        Prefix::Absolute(names)
    }

    /// How code at `token` reaches the items of `module`.
    pub(super) fn prefix(&self, module: ScopeId, token: usize) -> Prefix {
        match self.home(module) == self.home(self.module_at(token)) {
            true => Prefix::None,
            false => self.absolute(module),
        }
    }
}

/// The source's prefixes that change, outside its own `use`s. The error has the modules that are
/// named in a way that cannot be edited, as in `$module::f()`.
pub(super) fn new_prefixes(layout: &Layout<'_, '_>) -> Result<Vec<(Extent, Prefix)>, Vec<ScopeId>> {
    let (program, table) = (layout.program, layout.program.table);
    let mut is_skipped: Vec<bool> = table.marked(&program.index.macros.forwarded);
    for at in 0..table.len() {
        if let Some(restriction) = relative_visibility(program, at) {
            is_skipped[restriction].fill(true);
        }
    }
    let is_separator = |at: usize| program.tree.reads(at, &[":", ":"]) && program.token(at).joined;
    let mut prefixes: BTreeMap<usize, (Extent, Prefix)> = BTreeMap::new();
    let mut stuck: Vec<ScopeId> = Vec::new();
    for start in (0..table.len()).filter(|&at| !is_skipped[at] && is_separator(at + 1)) {
        let node: NodeId = program.node_at(start);
        let is_import = matches!(program.syntax(node), Syntax::Item(syn::Item::Use(_)));
        if (start >= 2 && is_separator(start - 2)) || (is_import && program.is_editable(node)) {
            continue;
        }
        let segments: Vec<usize> = (start..table.len())
            .step_by(3)
            .take_while(|&at| program.token(at).kind == Kind::Ident && is_separator(at + 1))
            .collect();
        let Some((module, length)) = layout.leading_modules(&segments) else {
            continue;
        };
        if layout.is_unchanged(&segments[..length]) {
            continue;
        }
        let (first, end) = (table.source(start), start + 3 * length);
        let is_in_one_piece = (start..end).all(|at| table.source(at) == first + (at - start));
        if !is_in_one_piece || (is_import && program.tree.text_before(start) != "use") {
            let named =
                (1..=length).filter_map(|length| layout.leading_modules(&segments[..length]));
            stuck.extend(named.map(|(module, _)| module));
            continue;
        }
        // In a block, `use f;` would refer to itself.
        let prefix: Prefix = match is_import {
            true => layout.absolute(module),
            false => layout.prefix(module, start),
        };
        let extent =
            first - usize::from(program.tree.text_before(first) == "$")..first + 3 * length;
        let known = prefixes.entry(first).or_insert((extent, prefix.clone()));
        // A macro that is called from several modules needs a path that serves them all.
        if known.1 != prefix {
            known.1 = layout.absolute(module);
        }
    }
    match stuck.iter().any(|&module| layout.is_dissolved[module]) {
        true => Err(stuck),
        false => Ok(prefixes.into_values().collect()),
    }
}

/// The path in the `pub(super)` or `pub(in a::b)` that starts at `at`.
pub(super) fn relative_visibility(program: &Program<'_>, at: usize) -> Option<Extent> {
    let tree = &program.tree;
    let is_relative = tree.reads(at, &["pub", "("])
        && (tree.text(at + 2) == "in" || tree.reads(at + 2, &["super", ")"]));
    is_relative.then(|| tree.inside(at + 1))
}
