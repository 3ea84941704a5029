//! The variables, generics, lifetimes and labels in scope, with macro hygiene.

use super::{Constraint, Position, Space, SymbolId};
use crate::syntax::table::{Context, Table};
use crate::text::token::Name;
use rustc_hash::FxHashMap;

pub(super) struct Binding {
    pub symbol: SymbolId,
    pub space: Space,
    pub name: Name,
    pub context: Context,
    pub start: Position,
    /// `None` for generics and lifetimes, which may not be shadowed even after their last use.
    pub last_use: Option<Position>,
    pub is_conditional: bool,
}

#[derive(Default)]
pub(super) struct Locals {
    stack: Vec<Binding>,
    /// Indices into `stack`.
    by_name: FxHashMap<(Space, Name), Vec<usize>>,
    /// Where each `macro_rules` stands, by its name token.
    pub definitions: FxHashMap<usize, Position>,
    /// Bindings from before the current module are out of sight.
    pub floor: Position,
}

impl Locals {
    pub fn height(&self) -> usize {
        self.stack.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &Binding> {
        self.stack.iter()
    }

    pub fn binding(&mut self, index: usize) -> &mut Binding {
        &mut self.stack[index]
    }

    pub fn push(&mut self, binding: Binding) {
        self.by_name
            .entry((binding.space, binding.name.clone()))
            .or_default()
            .push(self.stack.len());
        self.stack.push(binding);
    }

    /// Ends the bindings above `height` at `end`.
    pub fn leave(
        &mut self,
        height: usize,
        end: Position,
        constraints: &mut Vec<(SymbolId, Constraint)>,
    ) {
        for Binding {
            symbol,
            space,
            name,
            start,
            last_use,
            ..
        } in self.stack.drain(height..)
        {
            self.by_name.get_mut(&(space, name)).and_then(Vec::pop);
            constraints.push((
                symbol,
                Constraint::Local {
                    space,
                    live: start..=last_use.unwrap_or(end),
                    visible: start..=end,
                },
            ));
        }
    }

    /// Every binding of this name, innermost first, whatever its hygiene.
    pub fn spelled(&self, space: Space, name: &Name) -> impl Iterator<Item = (usize, &Binding)> {
        let indices = self
            .by_name
            .get(&(space, name.clone()))
            .into_iter()
            .flatten()
            .rev();
        indices
            .map(|&index| (index, &self.stack[index]))
            .take_while(|(_, binding)| binding.start >= self.floor)
    }

    /// The bindings that `token` may mean, innermost first: several only where `cfg` decides.
    ///
    /// A name that a macro wrote first sees the bindings of the same expansion, and then those
    /// that stood where the macro was defined. Generics and lifetimes have no hygiene.
    pub fn find(
        &self,
        table: &Table,
        token: usize,
        space: Space,
        name: &Name,
        found: &mut Vec<usize>,
    ) {
        let mut context = table.context(token);
        for (index, binding) in self.spelled(space, name) {
            while let Some((before, definition)) = table.unwind(context) {
                if binding.start > self.definitions.get(&definition).copied().unwrap_or(0) {
                    break;
                }
                context = before;
            }
            if binding.context == context || binding.last_use.is_none() {
                found.push(index);
                if !binding.is_conditional {
                    return;
                }
            }
        }
    }
}
