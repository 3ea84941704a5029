//! Records one declaration or use of a name, and what its new name must then avoid.

use super::{Pending, Walker};
use crate::literal;
use crate::macros::format::Format;
use crate::resolve::locals::Binding;
use crate::resolve::lookup::{Found, Start};
use crate::resolve::{
    Constraint, ITEM_SPACES, Occurrence, Position, Referent, Role, ScopeId, Space, Symbol,
    SymbolId, Targets,
};
use crate::standard_library;
use crate::syntax::stream::id;
use crate::syntax::{Call, NodeId, Syntax};
use crate::token::{Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use syn::visit::Visit;

/// Macros have textual scope, so all of them count as defined in this one imaginary scope.
const TEXTUAL: ScopeId = usize::MAX;

const LOCAL_SPACES: [Space; 2] = [Space::Type, Space::Value];

impl Walker<'_> {
    fn name(&self, token: usize) -> Name {
        self.table.tokens()[token].name()
    }

    fn occur(&mut self, token: usize, symbol: SymbolId) {
        let is_capture = self.table.tokens()[token].kind == Kind::Literal;
        self.out.occurrences.push(Occurrence {
            token,
            symbol,
            is_capture,
        });
    }

    pub(super) fn declare(&mut self, token: usize, role: Role, is_conditional: bool) -> SymbolId {
        let (symbol, name) = (self.out.symbols.len(), self.name(token));
        let spaces: &[Space] = match role {
            Role::TypeParameter => &[Space::Type],
            Role::ConstParameter => &LOCAL_SPACES,
            Role::Lifetime => &[Space::Lifetime],
            Role::Label => &[Space::Label],
            _ => &[Space::Value],
        };
        let (context, start) = (self.table.context(token), self.position);
        let last_use = matches!(role, Role::Variable | Role::Label).then_some(start);
        for &space in spaces {
            self.locals.push(Binding {
                symbol,
                space,
                name: name.clone(),
                context,
                start,
                last_use,
                is_conditional,
            });
        }
        self.out.symbols.push(Symbol {
            name,
            role,
            token,
            node: 0,
        });
        self.out.referents[token] = Referent::Own(symbol);
        self.occur(token, symbol);
        symbol
    }

    pub(super) fn declare_pending(&mut self) {
        self.tick();
        // The alternatives of an or-pattern declare the same variables.
        let mut declared: FxHashMap<(Name, u32), (SymbolId, usize)> = FxHashMap::default();
        for Pending {
            token,
            is_conditional,
            may_be_constant,
            is_suspect,
        } in std::mem::take(&mut self.pending)
        {
            let key = (self.name(token), self.table.context(token));
            let symbol = match declared.get(&key) {
                Some(&(symbol, binding)) => {
                    self.locals.binding(binding).is_conditional &= is_conditional;
                    self.out.referents[token] = Referent::Own(symbol);
                    self.occur(token, symbol);
                    symbol
                }
                None => {
                    let symbol =
                        self.declare(token, Role::Variable, is_conditional || may_be_constant);
                    declared.insert(key, (symbol, self.locals.height() - 1));
                    symbol
                }
            };
            self.out.uncertain.extend(may_be_constant.then_some(symbol));
            self.suspects.extend(is_suspect.then_some(symbol));
        }
    }

    pub(super) fn declare_item(&mut self, node: NodeId) {
        let all = self.lookup.all;
        for &symbol in all.declared_by(node) {
            let (entry, token) = (&all.entries[symbol], self.out.symbols[symbol].token);
            if entry.role != Role::Glob {
                self.occur(token, symbol);
            }
            match entry.role {
                Role::Import | Role::Glob => self.declare_import(symbol),
                _ => self.out.referents[token] = Referent::Own(symbol),
            }
            if entry.role == Role::Macro {
                let position = self.tick();
                self.locals.definitions.insert(token, position);
                self.constrain(symbol, Constraint::InScope(TEXTUAL, Space::Macro));
            }
            if entry.role != Role::Macro || entry.is_public {
                entry.spaces().iter().for_each(|&space| {
                    self.constrain(symbol, Constraint::InScope(entry.scope, space))
                });
            }
            if !all.scopes[entry.scope].globs.is_empty() {
                entry
                    .spaces()
                    .iter()
                    .for_each(|&space| self.check_hidden(symbol, space));
            }
        }
    }

    /// A derive writes the type's name where the type's own generics are in scope.
    pub(super) fn use_in_derives(&mut self, node: NodeId) {
        let position = self.tick();
        for &symbol in self.lookup.all.declared_by(node).iter().take(1) {
            LOCAL_SPACES
                .into_iter()
                .for_each(|space| self.constrain(symbol, Constraint::UsedAt(space, position)));
        }
    }

    /// An item that hides what a glob brings has an effect even if nothing uses it: it keeps a
    /// trait's methods out of scope, or keeps the glob from passing the name on.
    fn check_hidden(&mut self, symbol: SymbolId, space: Space) {
        let all = self.lookup.all;
        let entry = &all.entries[symbol];
        let hidden =
            self.lookup
                .behind_explicit(entry.scope, space, &self.out.symbols[symbol].name);
        let own = self
            .out
            .import_targets
            .get(&symbol)
            .cloned()
            .unwrap_or_default();
        let is_other = |target: &&SymbolId| **target != symbol && !own.own.contains(target);
        let is_other_std = |path: &&Rc<[Name]>| !path.is_empty() && !own.foreign.contains(path);
        let (mut others, mut foreign) = (
            hidden.targets.own.iter().filter(is_other),
            hidden.targets.foreign.iter().filter(is_other_std),
        );
        let is_passed_on = hidden.globs.iter().any(|&glob| {
            all.entries[glob].scope == entry.scope
                && all.entries[glob].visible_in < entry.visible_in
        });
        if others.any(|&target| is_passed_on || all.entries[target].role == Role::Trait)
            || foreign.any(|path| is_passed_on || standard_library::may_be_trait(path))
        {
            self.out
                .hiders
                .extend(hidden.entries.into_iter().chain([symbol]));
        }
    }

    fn declare_import(&mut self, symbol: SymbolId) {
        let all = self.lookup.all;
        let Some(import) = &all.entries[symbol].import else {
            return;
        };
        let path = self.lookup.import(symbol);
        let is_lexical = |segment: usize| segment == 0 && !import.is_global;
        for (segment, ((name, token), found)) in import.path.iter().zip(&path.prefix).enumerate() {
            self.record(
                *token,
                name,
                found,
                is_lexical(segment).then_some(&[Space::Type]),
            );
        }
        let mut last = Found::default();
        path.last.iter().for_each(|found| last.absorb(found));
        last.passed = path
            .last
            .iter()
            .map(|found| found.passed)
            .max()
            .unwrap_or(0);
        if let Some((name, token)) = import.path.last() {
            self.record(
                *token,
                name,
                &last,
                is_lexical(path.prefix.len()).then_some(&ITEM_SPACES),
            );
        }
        if all.entries[symbol].role == Role::Glob {
            let targets = self
                .lookup
                .glob_targets
                .get(&symbol)
                .cloned()
                .unwrap_or_default();
            let std_names = targets
                .foreign
                .iter()
                .filter_map(|path| standard_library::module(path))
                .flat_map(|module| module.keys());
            self.out.foreign_names.extend(
                std_names
                    .filter(|name| name.len() < 4)
                    .map(|&name| name.into()),
            );
            self.out
                .import_targets
                .insert(symbol, Targets::clone(&targets));
            return;
        }
        // The import would take along anything else of the new name, from any namespace.
        let takes_macros = path.prefix.is_empty() || !path.last[2].is_empty();
        for &entry in last.entries.iter().chain([&symbol]) {
            ITEM_SPACES.into_iter().for_each(|space| {
                self.constrain(entry, Constraint::InScope(all.entries[entry].scope, space))
            });
            if takes_macros {
                self.constrain(entry, Constraint::InScope(TEXTUAL, Space::Macro));
            }
        }
        if !import.is_renamed && (last.entries.is_empty() || last.is_open) {
            self.out.foreign_imports.push(symbol);
        }
        self.out.import_targets.insert(symbol, last.targets);
    }

    /// Keeps `symbol`, an item of a block that starts at `start`, off the locals needed there.
    pub(super) fn hide_locals(&mut self, symbol: SymbolId, start: Position) {
        for &space in self.lookup.all.entries[symbol].spaces() {
            #[expect(
                clippy::reversed_empty_ranges,
                reason = "an item hides no other item by position"
            )]
            self.constrain(
                symbol,
                Constraint::Local {
                    space,
                    live: start..=start,
                    visible: 1..=0,
                },
            );
        }
    }

    pub(super) fn hide_locals_by_globs(&mut self, scope: ScopeId, start: Position) {
        let all = self.lookup.all;
        let mut pending = all.scopes[scope].globs.clone();
        let mut seen: FxHashSet<ScopeId> = FxHashSet::default();
        while let Some(glob) = pending.pop() {
            let targets = self
                .lookup
                .glob_targets
                .get(&glob)
                .map(|targets| targets.own.clone())
                .unwrap_or_default();
            for members in targets
                .into_iter()
                .filter_map(|target| all.entries[target].members)
                .filter(|&members| seen.insert(members))
            {
                all.scopes[members]
                    .names
                    .values()
                    .flatten()
                    .for_each(|&symbol| self.hide_locals(symbol, start));
                pending.extend(&all.scopes[members].globs);
            }
        }
    }

    /// Records that `token` found items. `spaces` are those in which it passed inner scopes.
    fn record<const N: usize>(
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
        self.out.referents[token] = match (&found.targets.own[..], &found.targets.foreign[..]) {
            ([target], []) if !found.is_open => Referent::Own(*target),
            ([], [path]) if !path.is_empty() => Referent::Foreign(path.clone()),
            _ => Referent::Unknown,
        };
    }

    /// Records the locals that `token` may mean, and says whether one of them is certain.
    fn find_locals(&mut self, token: usize, name: &Name, space: Space) -> (usize, bool) {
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
                    self.out.referents[token] = Referent::Own(symbol);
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
    fn lexical(&mut self, token: usize, name: &Name, space: Space) -> Option<Rc<Found>> {
        let (locals, is_local) = self.find_locals(token, name, space);
        if is_local {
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
            self.out.referents[token] = Referent::Unknown;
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

    pub(super) fn identifier_pattern(&mut self, token: usize, is_surely_binding: bool) {
        let name = self.name(token);
        let mut pending = Pending {
            token,
            is_conditional: self.is_conditional,
            may_be_constant: false,
            is_suspect: false,
        };
        if is_surely_binding {
            return self.pending.push(pending);
        }
        let all = self.lookup.all;
        let found = self
            .lookup
            .first(self.scope, Start::Lexical, Space::Value, &name);
        let is_capitalised = name.starts_with(char::is_uppercase);
        let constants = found
            .targets
            .own
            .iter()
            .filter(|&&target| all.entries[target].role.is_pattern())
            .count();
        let is_std_constant = |path: &Rc<[Name]>| {
            path.last()
                .is_some_and(|last| last.starts_with(char::is_uppercase))
        };
        let is_imported = !found.entries.is_empty() || !found.globs.is_empty();
        let may_be_foreign = found.targets.foreign.iter().any(|path| match () {
            () if !is_imported => name == "None",
            () if standard_library::is_rooted(path) => is_std_constant(path),
            () => is_capitalised || (!path.is_empty() && self.is_refutable),
        });
        if constants == 0 && !may_be_foreign {
            pending.may_be_constant = is_capitalised && !self.index.opaque.is_empty();
            pending.is_suspect =
                self.is_refutable && (found.is_open || self.out.maybe_defined.contains(&name));
            return self.pending.push(pending);
        }
        self.record(token, &name, &found, Some(&[Space::Value]));
        let is_constant = match constants {
            0 => {
                found
                    .targets
                    .foreign
                    .iter()
                    .all(|path| path.last().is_some_and(|last| last == "None"))
                    || name == "None"
                    || (!found.is_open
                        && found
                            .targets
                            .foreign
                            .iter()
                            .all(|path| standard_library::is_rooted(path)))
            }
            _ => {
                found.is_settled
                    && constants == found.targets.own.len()
                    && found.targets.foreign.is_empty()
            }
        };
        // Under some `cfg` a conditional constant is missing, and then its name binds instead.
        let is_only_conditional = constants == found.targets.own.len()
            && found.targets.foreign.is_empty()
            && is_capitalised;
        if !is_constant && !is_only_conditional {
            self.pending.push(Pending {
                may_be_constant: true,
                ..pending
            });
        }
    }

    pub(super) fn captures(&mut self, token: usize, named_arguments: &[Name]) {
        let text = &self.table.tokens()[token];
        let format = text
            .text
            .contains(['{', '\\'])
            .then(|| literal::string_value(text))
            .flatten();
        let Some(mut format) = format.and_then(|value| Format::parse(&value)) else {
            return;
        };
        self.out.format_strings.push(token);
        for name in format.names() {
            let before = self.out.occurrences.len();
            if !named_arguments.contains(name) && name != "self" {
                self.lexical(token, name, Space::Value);
            }
            if self.out.occurrences.len() == before {
                self.out.unresolved_captures.push((token, name.clone()));
            }
        }
        self.out.referents[token] = Referent::Unknown;
    }

    /// Keeps the generics in scope for a member that cannot be seen into.
    pub(super) fn expose_generics(&mut self) {
        let generics = self
            .locals
            .all()
            .filter(|binding| binding.last_use.is_none());
        self.out
            .mentioned_locals
            .extend(generics.map(|binding| binding.symbol));
    }

    /// Opaque tokens may use any local whose name they hold.
    pub(super) fn mention(&mut self, call: &Call<'_>) {
        // Macros that write methods may count on the impl's generics, as serde's do on `'de`.
        if matches!(
            self.index.nodes[self.index.parent(call.node)].syntax,
            Syntax::ImplItem(_) | Syntax::TraitItem(_)
        ) {
            self.expose_generics();
        }
        for at in call.input.clone() {
            for name in crate::pin::words(&self.table.tree(), at) {
                let spaces = [Space::Value, Space::Type, Space::Lifetime, Space::Label];
                let bindings = spaces
                    .into_iter()
                    .flat_map(|space| self.locals.spelled(space, &name).take(64));
                self.out
                    .mentioned_locals
                    .extend(bindings.map(|(_, binding)| binding.symbol));
            }
        }
    }

    fn distrust(&mut self, path: &syn::Path) {
        self.out.wrong_guesses.extend(
            path.segments
                .last()
                .map(|last| self.table.tokens()[id(last.ident.span())].name()),
        );
    }

    pub(super) fn standard_macro_path(&mut self, path: &syn::Path, name: &Name) {
        let found = self.path(None, path, Space::Macro, Start::Lexical);
        let is_standard = |full: &Rc<[Name]>| {
            full.last() == Some(name) && (full.len() == 1 || standard_library::is_rooted(full))
        };
        let is_alias = path
            .segments
            .last()
            .is_some_and(|last| self.name(id(last.ident.span())) != *name);
        let is_wrong = |Targets { own, foreign }: &Targets| {
            !own.is_empty() || (is_alias && !foreign.iter().all(is_standard))
        };
        if found.is_none_or(|found| is_wrong(&found.targets)) {
            self.distrust(path);
        }
    }

    pub(super) fn own_macro_path(
        &mut self,
        path: &syn::Path,
        definitions: &[usize],
        is_textual: bool,
    ) {
        let symbols: Vec<SymbolId> = definitions
            .iter()
            .filter_map(|token| self.lookup.all.macros.get(token).copied())
            .collect();
        let token = id(path.segments[0].ident.span());
        if !is_textual {
            let found = self
                .path(None, path, Space::Macro, Start::Lexical)
                .unwrap_or_default();
            let is_same = found.targets.own.len() == symbols.len()
                && symbols
                    .iter()
                    .all(|symbol| found.targets.own.contains(symbol));
            if !is_same || !found.targets.foreign.is_empty() {
                self.distrust(path);
            }
            return;
        }
        symbols.iter().for_each(|&symbol| self.occur(token, symbol));
        // Where `cfg` removes every definition, an import may stand in for them.
        if symbols
            .iter()
            .all(|&symbol| self.lookup.all.entries[symbol].is_conditional)
        {
            let name = self.name(token);
            let found = self
                .lookup
                .first(self.scope, Start::Lexical, Space::Macro, &name);
            let has_others = !found.targets.foreign.is_empty()
                || found
                    .targets
                    .own
                    .iter()
                    .any(|target| !symbols.contains(target));
            if !found.entries.is_empty() && has_others {
                self.distrust(path);
            }
        }
    }

    pub(super) fn finish(self) {
        self.out.is_incomplete = self.lookup.gave_up();
        let mut counts: FxHashMap<SymbolId, usize> =
            self.suspects.iter().map(|&symbol| (symbol, 0)).collect();
        for occurrence in self
            .out
            .occurrences
            .iter()
            .filter(|_| !self.suspects.is_empty())
        {
            counts
                .entry(occurrence.symbol)
                .and_modify(|count| *count += 1);
        }
        let is_unused = |symbol: &SymbolId| {
            counts[symbol] == 1 && !self.out.symbols[*symbol].name.starts_with('_')
        };
        let constants: Vec<SymbolId> = self.suspects.iter().copied().filter(is_unused).collect();
        self.out.uncertain.extend(constants);
    }
}
