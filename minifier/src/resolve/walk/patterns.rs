//! Tells the names in patterns that bind from those that compare.

use super::{Pending, Walker};
use crate::resolve::lookup::Start;
use crate::resolve::{Referent, Role, Space, SymbolId};
use crate::scan::standard_library;
use crate::syntax::budget::{Budget, Shortfall};
use crate::text::token::Name;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Walker<'_> {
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
                    self.out.referents.set(token, Referent::Own(symbol));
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

    pub(super) fn finish(self) {
        self.out.shortfall = self.lookup.gave_up_at.map(|glob| Shortfall {
            budget: Budget::NameLookup,
            token: self.out.symbols[glob].token,
        });
        self.out.is_incomplete = self.out.shortfall.is_some();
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
