//! Imports from other crates, and what it takes to do without one.

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::imports::{self, Leaf};
use crate::edit::{Code, Edit, paths};
use crate::resolve::pin::Reason;
use crate::resolve::{Occurrence, Role, SymbolId};
use crate::scan::standard_library;
use crate::syntax::{NodeId, Syntax};
use std::collections::BTreeSet;

pub(super) struct ForeignImports<'p, 'a> {
    program: &'p Program<'a>,
    /// The calls of macros whose expansion cannot be seen, in order.
    unknown_calls: Vec<NodeId>,
}

impl<'p, 'a> ForeignImports<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        let unknown = program.index.opaque.iter();
        let mut unknown_calls: Vec<NodeId> = unknown
            .filter(|opaque| opaque.is_unknown && program.call(opaque.node).is_some())
            .map(|opaque| opaque.node)
            .collect();
        unknown_calls.sort_unstable();
        Self {
            program,
            unknown_calls,
        }
    }

    /// Whether an import keeps its name only because that is the foreign thing's, and each of its
    /// uses is a token that can change.
    pub fn can_change(&self, symbol: SymbolId) -> bool {
        let program = self.program;
        let declared = &program.resolution.symbols[symbol];
        let uses = || program.uses(symbol);
        program.role(symbol) == Role::Import
            && program.pins.reason(symbol) == Some(Reason::Foreign)
            && program.is_editable(declared.node)
            && program.is_only_of_its_class(symbol)
            && !program.index.nodes[declared.node].is_conditional
            // After `use std::u8`, a `u8` is the module or the type as the place needs.
            && !standard_library::is_primitive(&declared.name)
            && !self.is_seen_by_unknown_macro(symbol)
            && !uses().is_empty()
            && uses().iter().all(|used| self.can_replace(used))
    }

    /// Another crate's `map!{..}` may expand to a bare `HashMap::new()`.
    fn is_seen_by_unknown_macro(&self, symbol: SymbolId) -> bool {
        let resolution = self.program.resolution;
        let module = &resolution.scopes.scopes[resolution.scopes.entries[symbol].visible_in];
        let owner = module
            .owner
            .map_or(0, |owner| resolution.symbols[owner].node);
        let reach = self.program.index.subtree(owner);
        let first = self
            .unknown_calls
            .partition_point(|&call| call < reach.start);
        (self.unknown_calls.get(first)).is_some_and(|call| reach.contains(call))
    }

    fn can_replace(&self, used: &Occurrence) -> bool {
        let (program, token) = (self.program, used.token);
        let node = program.node_at(token);
        let is_in_path = !matches!(
            program.syntax(node),
            Syntax::Item(syn::Item::Use(_)) | Syntax::Pat(syn::Pat::Ident(_)) | Syntax::Call(_)
        );
        !used.is_capture
            && program.is_editable(node)
            && is_in_path
            && program.foreign(token).is_some()
            && program.shorthand_at(token).is_none()
            && !program.pins.is_spelled_out[token]
    }

    /// Drops imports that [can change](Self::can_change), and puts their full paths at their uses.
    pub fn written_out(&self, symbols: &[SymbolId]) -> Option<Edit> {
        let mut edit = Edit::default();
        for &symbol in symbols {
            edit = edit.and(self.full_paths(symbol)?);
        }
        Some(edit.and(without(self.program, &symbols.iter().copied().collect())?))
    }

    fn full_paths(&self, symbol: SymbolId) -> Option<Edit> {
        let program = self.program;
        let targets = program.resolution.import_targets.get(&symbol)?;
        let full = targets.foreign.first()?;
        // Without `use std::io::Write`, no `.flush()` is found.
        if standard_library::may_be_trait(full) || Leaf::of(program, symbol)?.is_global {
            return None;
        }
        let mut uses = program.uses(symbol).iter();
        uses.try_fold(Edit::default(), |edit, &Occurrence { token, .. }| {
            let place = program.node_at(token);
            let scope = scoping::scope_of(program, place);
            let fits = !paths::continues_path(program, token)
                && paths::can_name_crate(program, place, scope, &full[0]);
            fits.then(|| edit.replace(token..token + 1, Code::new(&full.join("::"))))
        })
    }
}

/// Takes `leaves` out of their `use` declarations.
pub(super) fn without(program: &Program<'_>, leaves: &BTreeSet<SymbolId>) -> Option<Edit> {
    let declaration = |&leaf: &SymbolId| program.resolution.symbols[leaf].node;
    let nodes: BTreeSet<NodeId> = leaves.iter().map(declaration).collect();
    nodes.into_iter().try_fold(Edit::default(), |edit, node| {
        let rest = imports::retaining(program, node, |leaf| !leaves.contains(&leaf))?;
        Some(edit.and(rest))
    })
}
