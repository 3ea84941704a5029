//! Records one use of a name, and what its new name must then avoid.

use super::{LOCAL_SPACES, Walker};
use crate::resolve::lookup::{Found, Start};
use crate::resolve::{Constraint, Occurrence, Referent, Role, Space, SymbolId};
use crate::scan::standard_library;
use crate::syntax::stream::id;
use crate::text::token::{Kind, Name};
use std::rc::Rc;
use syn::visit::Visit;

impl Walker<'_> {
    pub(super) fn name(&self, token: usize) -> Name {
        self.table.tokens()[token].name()
    }

    pub(super) fn occur(&mut self, token: usize, symbol: SymbolId) {
        let is_capture = self.table.tokens()[token].kind == Kind::Literal;
        self.out.occurrences.push(Occurrence {
            token,
            symbol,
            is_capture,
        });
    }

    /// Records that `token` found items. `spaces` are those in which it passed inner scopes.
    pub(super) fn record<const N: usize>(
        &mut self,
        token: usize,
        name: &Name,
        found: &Found,
        spaces: Option<&[Space; N]>,
    ) {
        let position = self.tick();
        // In an import or a macro's path, a name from a glob or an expansion may not hide an outer one.
        let is_expanded =
            |&entry: &SymbolId| self.out.symbols[entry].token >= self.table.source_len();
        let passed = if !found.globs.is_empty() || found.entries.iter().any(is_expanded) {
            usize::MAX
        } else {
            found.passed
        };
        for &entry in &found.entries {
            self.occur(token, entry);
            for &space in spaces.into_iter().flatten() {
                for scope in self.lookup.all.lexical_chain(self.scope).take(passed) {
                    self.constrain(entry, Constraint::InScope(scope, space));
                }
                if self.locals.height() > 0 {
                    self.constrain(entry, Constraint::UsedAt(space, position));
                }
            }
        }
        self.out
            .glob_uses
            .extend(found.globs.iter().map(|&glob| (token, glob)));
        if standard_library::is_primitive(name) && self.table.tree().reads(token + 1, &[":", ":"]) {
            let globs = self.lookup.globs_of_primitive(self.scope, name);
            let uses = globs.iter().map(|&glob| (token, glob));
            self.out.glob_uses.extend(uses);
        }
        if found.is_open {
            self.out.uncertain.extend(&found.entries);
        }
        let is_member =
            spaces.is_none() && !found.targets.foreign.iter().any(|path| path.is_empty());
        if (found.entries.is_empty() || found.is_open)
            && !is_member
            && !self.out.foreign_names.contains(name)
        {
            self.out.foreign_names.insert(name.clone());
        }
        let referent = match (&found.targets.own[..], &found.targets.foreign[..]) {
            ([target], []) if !found.is_open => Referent::Own(*target),
            ([], [path]) if !path.is_empty() => Referent::Foreign(path.clone()),
            _ => Referent::Unknown,
        };
        self.out.referents.set(token, referent);
    }

    /// Records the locals that `token` may mean, and says whether one of them is certain.
    fn find_locals(&mut self, token: usize, name: &Name, space: Space) -> (usize, bool) {
        if self.locals.height() == 0 {
            return (0, false);
        }
        let mut bindings = Vec::new();
        self.locals
            .find(self.table, token, space, name, &mut bindings);
        let position = self.tick();
        for (count, &index) in bindings.iter().enumerate() {
            let binding = self.locals.binding(index);
            let (symbol, start, is_conditional) =
                (binding.symbol, binding.start, binding.is_conditional);
            // Items of a block inside the binding's scope come first.
            let mut may_be_item = false;
            let inner_blocks =
                self.blocks.len() - self.blocks.partition_point(|&(_, opened)| opened <= start);
            for block in (0..inner_blocks).filter(|_| LOCAL_SPACES.contains(&space)) {
                let found =
                    self.lookup
                        .members(self.blocks[self.blocks.len() - 1 - block].0, space, name);
                if found.is_settled && !may_be_item {
                    return (count, false);
                }
                may_be_item |= !found.is_empty();
                self.out.uncertain.extend(found.is_open.then_some(symbol));
            }
            let binding = self.locals.binding(index);
            binding.last_use = binding.last_use.map(|_| position);
            self.occur(token, symbol);
            if !is_conditional {
                if count == 0 && !may_be_item {
                    self.out.referents.set(token, Referent::Own(symbol));
                }
                return (count + 1, !may_be_item);
            }
        }
        (bindings.len(), false)
    }

    pub(super) fn refer_to_local(&mut self, token: usize, space: Space) {
        self.find_locals(token, &self.name(token), space);
    }

    /// A name on its own or at the start of a path. Gives the items that it may mean.
    pub(super) fn lexical(&mut self, token: usize, name: &Name, space: Space) -> Option<Rc<Found>> {
        let (locals, is_local) = self.find_locals(token, name, space);
        // In `struct Frame<const Width: usize, Part = Width>` the default is the type `Width`.
        let may_be_type = space == Space::Type
            && (self.locals.spelled(space, name).next()).is_some_and(|(_, local)| {
                self.out.symbols[local.symbol].role == Role::ConstParameter
            });
        if is_local && !may_be_type {
            return None;
        }
        let found = self.lookup.first(self.scope, Start::Lexical, space, name);
        if locals == 0 {
            self.record(token, name, &found, Some(&[space]));
        } else if !found.entries.is_empty()
            || found.is_open
            || standard_library::is_predefined(name)
        {
            let symbols = self
                .out
                .occurrences
                .iter()
                .rev()
                .take(locals)
                .map(|occurrence| occurrence.symbol);
            self.out.uncertain.extend(
                symbols
                    .filter(|_| found.entries.is_empty())
                    .collect::<Vec<SymbolId>>(),
            );
            self.record(token, name, &found, Some(&[space]));
            self.out.referents.set(token, Referent::Unknown);
        }
        Some(found)
    }

    pub(super) fn path(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        space: Space,
        start: Start,
    ) -> Option<Rc<Found>> {
        qself
            .into_iter()
            .for_each(|qself| self.visit_type(&qself.ty));
        // In `<T as Trait>::member` only the trait's part is a path.
        let length = qself.map_or(path.segments.len(), |qself| qself.position);
        let mut previous: Option<Rc<Found>> = None;
        for (index, segment) in path.segments.iter().enumerate().take(length) {
            let token = id(segment.ident.span());
            let (name, space) = (
                self.name(token),
                if index + 1 == path.segments.len() {
                    space
                } else {
                    Space::Type
                },
            );
            previous = match previous {
                None if index > 0
                    || name == "Self"
                    || (name == "self" && space == Space::Value) =>
                {
                    None
                }
                None if start == Start::Lexical
                    && path.leading_colon.is_none()
                    && space != Space::Macro =>
                {
                    self.lexical(token, &name, space)
                }
                None => {
                    let start = if path.leading_colon.is_some() {
                        Start::Global
                    } else {
                        start
                    };
                    let found = self.lookup.first(self.scope, start, space, &name);
                    self.record(token, &name, &found, Some(&[space]));
                    Some(found)
                }
                Some(previous) => {
                    let found = self.lookup.next(&previous, space, &name);
                    self.record::<0>(token, &name, &found, None);
                    Some(found)
                }
            };
        }
        path.segments
            .iter()
            .for_each(|segment| self.visit_path_arguments(&segment.arguments));
        previous
    }

    /// A lone name among generic arguments is a type if there is one, and else a constant.
    pub(super) fn type_or_constant(&mut self, token: usize) {
        let name = self.name(token);
        if name == "Self" {
            return;
        }
        let is_type = self.locals.spelled(Space::Type, &name).next().is_some()
            || standard_library::is_predefined(&name)
            || self
                .lookup
                .first(self.scope, Start::Lexical, Space::Type, &name)
                .is_settled;
        let constant = self
            .lookup
            .first(self.scope, Start::Lexical, Space::Value, &name);
        if is_type || constant.entries.is_empty() {
            self.lexical(token, &name, Space::Type);
            return;
        }
        let mut both = Found::clone(&constant);
        let as_type = self
            .lookup
            .first(self.scope, Start::Lexical, Space::Type, &name);
        if !as_type.entries.is_empty() {
            both.absorb(&as_type);
        }
        // No type may get the constant's new name, in any scope that the name is looked up in.
        both.passed = usize::MAX;
        self.record(token, &name, &both, Some(&LOCAL_SPACES));
    }
}
