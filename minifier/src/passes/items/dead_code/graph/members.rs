//! The rules for impls and for their items, which go by spelling.

use super::Graph;
use crate::analysis::scoping;
use crate::passes::items::dead_code::rules::Vertex;
use crate::resolve::pin::Reason;
use crate::resolve::{Referent, Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{ImplItem, Item, TraitItem, Type};

impl<'a> Graph<'_, 'a> {
    /// The impl or trait that `node` is an item of, perhaps through macro calls.
    pub fn container(&self, node: NodeId) -> Option<(NodeId, &'a Item)> {
        let program = self.program;
        if matches!(program.syntax(node), Syntax::Item(_)) {
            return None;
        }
        program
            .index
            .ancestors(node)
            .find_map(|outer| match program.syntax(outer) {
                Syntax::Item(item) => Some((outer, item)),
                _ => None,
            })
    }

    pub(super) fn is_member(&self, node: NodeId) -> bool {
        matches!(
            self.program.syntax(self.program.parent(node)),
            Syntax::Item(Item::Impl(_) | Item::Trait(_))
        )
    }

    pub fn named(&self, path: &syn::Path) -> Option<SymbolId> {
        match self.program.resolution.referents[id(path.segments.last()?.ident.span())] {
            Referent::Own(symbol)
                if !self
                    .program
                    .resolution
                    .maybe_defined
                    .contains(&self.program.resolution.symbols[symbol].name) =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// The program's own type that `ty` is or refers to.
    pub fn nominal(&self, ty: &Type) -> Option<SymbolId> {
        match ty {
            Type::Reference(syn::TypeReference { elem, .. })
            | Type::Group(syn::TypeGroup { elem, .. }) => self.nominal(elem),
            Type::Path(ty) if ty.qself.is_none() => self.named(&ty.path).filter(|&symbol| {
                matches!(
                    self.program.role(symbol),
                    Role::Struct | Role::Constructor | Role::Enum
                )
            }),
            _ => None,
        }
    }

    /// A trait's arguments mostly do not count: with only one impl, inference can pick them unnamed.
    pub fn impl_conditions(&self, block: &syn::ItemImpl) -> Vec<Vertex> {
        let mut symbols = vec![self.nominal(&block.self_ty)];
        if let Some((path, _)) = &block.trait_ {
            symbols.push(self.named(path));
            let last = path.segments.last().filter(|last| {
                self.program
                    .foreign(id(last.ident.span()))
                    .is_some_and(|full| full.last().is_some_and(|name| name == "From"))
            });
            if let Some(syn::PathArguments::AngleBracketed(generics)) =
                last.map(|last| &last.arguments)
                && let Some(syn::GenericArgument::Type(source)) = generics.args.first()
            {
                symbols.push(self.nominal(source));
            }
        }
        symbols
            .into_iter()
            .flatten()
            .map(|symbol| self.unit_of(symbol))
            .collect()
    }

    /// Whether code that is not here may call or implement the trait's items.
    pub(super) fn is_open_trait(&self, node: NodeId) -> bool {
        let program = self.program;
        let is_open = |&symbol: &SymbolId| {
            (program.pins.has_outside_users && program.resolution.scopes.entries[symbol].is_public)
                // A name that is only printed gives no one a way to call the trait.
                || program.pins.reason(symbol).is_some_and(|reason| !matches!(reason, Reason::TypeName | Reason::Marker))
        };
        program
            .resolution
            .scopes
            .declared_by(node)
            .iter()
            .any(is_open)
    }

    pub(super) fn add_member(&mut self, node: NodeId) {
        let program = self.program;
        let (name, is_public) = match program.syntax(node) {
            Syntax::ImplItem(ImplItem::Fn(item)) => (
                Some(&item.sig.ident),
                matches!(item.vis, syn::Visibility::Public(_)),
            ),
            Syntax::ImplItem(ImplItem::Const(item)) => (
                Some(&item.ident),
                matches!(item.vis, syn::Visibility::Public(_)),
            ),
            Syntax::TraitItem(TraitItem::Fn(item)) => (Some(&item.sig.ident), false),
            Syntax::TraitItem(TraitItem::Const(item)) => (Some(&item.ident), false),
            Syntax::ImplItem(ImplItem::Type(syn::ImplItemType { ident, .. }))
            | Syntax::TraitItem(TraitItem::Type(syn::TraitItemType { ident, .. })) => {
                (Some(ident), false)
            }
            _ => (None, false),
        };
        let token = name.map(|ident| id(ident.span()));
        let word = token.map(|token| self.word((self.spelling)(program, token)));
        let Some((container, item)) = self.container(node) else {
            return;
        };
        let (mut conditions, is_open) = match item {
            Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => {
                let is_seen_by_macros = self.nominal(&block.self_ty).is_some_and(|symbol| {
                    program
                        .own(program.resolution.symbols[symbol].token)
                        .is_none()
                });
                (
                    self.impl_conditions(block),
                    is_seen_by_macros
                        || (program.pins.has_outside_users
                            && (is_public || program.pins.is_fragment))
                        || program.pins.mentions.builds_names,
                )
            }
            Item::Impl(syn::ItemImpl {
                trait_: Some((path, _)),
                ..
            }) => (
                vec![container],
                self.named(path).is_none_or(|symbol| {
                    self.is_open_trait(program.resolution.symbols[symbol].node)
                }),
            ),
            _ => {
                // A call names the method, not its trait, and may name any that cannot be seen.
                if word.is_some() || scoping::holds_opaque(program, node) {
                    self.lives_with(container, word.as_slice());
                }
                (vec![container], self.is_open_trait(container))
            }
        };
        let is_foreign_impl = match item {
            Item::Impl(syn::ItemImpl {
                trait_: Some((path, _)),
                ..
            }) => path
                .segments
                .last()
                .is_some_and(|last| program.foreign(id(last.ident.span())).is_some()),
            _ => false,
        };
        let is_removable = !is_open && program.is_editable(node);
        token.into_iter().for_each(|token| {
            self.is_member_name[token] = is_removable
                || is_foreign_impl
                || matches!(item, Item::Impl(syn::ItemImpl { trait_: None, .. }))
        });
        // The trait must keep what its impl does.
        if let Some(word) = word.filter(|_| {
            is_removable
                && matches!(
                    item,
                    Item::Impl(syn::ItemImpl {
                        trait_: Some(_),
                        ..
                    })
                )
        }) {
            self.lives_with(word, &[node]);
        }
        conditions.extend(word.filter(|_| !is_open));
        if word.is_some()
            || program.index.subtree(node).len() == 1
            || !matches!(item, Item::Impl(syn::ItemImpl { trait_: None, .. }))
            || scoping::holds_opaque(program, node)
        {
            self.lives_with(node, &conditions);
        }
    }
}
