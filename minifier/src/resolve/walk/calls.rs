//! Records the names in a macro call: its path, its captures, and its opaque input.

use super::Walker;
use crate::resolve::lookup::Start;
use crate::resolve::{Referent, Space, SymbolId, Targets};
use crate::scan::standard_library;
use crate::syntax::stream::id;
use crate::syntax::{Call, Syntax};
use crate::text::format::Format;
use crate::text::literal;
use crate::text::token::Name;
use std::rc::Rc;

impl Walker<'_> {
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
        self.out.referents.set(token, Referent::Unknown);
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
            for name in crate::scan::words::words(&self.table.tree(), at) {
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

    pub(super) fn distrust(&mut self, path: &syn::Path) {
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
}
