//! Finds the types and traits that must be as visible as an item that names them.
//!
//! `impl Iterator for Public { type Item = Private; }` is an error. Until Rust 1.74, so was
//! `pub fn make() -> Private`.

use crate::analysis::program::Program;
use crate::resolve::{Referent, Role, SymbolId};
use crate::scan::versions;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::FxHashSet;
use syn::{ImplItem, Item, TraitItem};

pub(super) fn exposed(program: &Program<'_>) -> FxHashSet<SymbolId> {
    let words = exposing_words(program);
    // `T::Item` exposes the trait that has an `Item`.
    let is_projected = |member: NodeId| match program.syntax(member) {
        Syntax::TraitItem(TraitItem::Type(ty)) => {
            words.contains(&program.token(id(ty.ident.span())).name())
        }
        _ => false,
    };
    let is_exposed = |&symbol: &SymbolId| {
        let declared = &program.resolution.symbols[symbol];
        match declared.role {
            Role::Module | Role::Function | Role::Macro | Role::Import => false,
            Role::Trait if program.index.subtree(declared.node).any(is_projected) => true,
            _ => words.contains(&declared.name),
        }
    };
    let symbols = 1..program.resolution.scopes.entries.len();
    symbols.filter(is_exposed).collect()
}

/// These are words and not symbols, so that they also hold for the input of an opaque macro.
fn exposing_words(program: &Program<'_>) -> FxHashSet<Name> {
    let allows_private = program.settings.has_rust(versions::PRIVATE_IN_PUBLIC);
    let mut tokens: Vec<usize> = Vec::new();
    for node in 0..program.index.nodes.len() {
        match program.syntax(node) {
            Syntax::ImplItem(ImplItem::Type(_)) | Syntax::Item(Item::Type(_)) | Syntax::Opaque => {
                let types = program.index.subtree(node).filter(|&inner| {
                    matches!(program.syntax(inner), Syntax::Type(_) | Syntax::Opaque)
                });
                tokens.extend(types.flat_map(|ty| program.extent(ty)));
            }
            _ if !allows_private && may_be_public(program, node) => {
                tokens.extend(interface(program, node));
            }
            _ => {}
        }
    }
    let names = tokens.into_iter().map(|at| program.token(at));
    let mut words: FxHashSet<Name> = names
        .filter(|token| token.is_name())
        .map(|token| token.name())
        .collect();
    let originals: Vec<Name> = words
        .iter()
        .filter_map(|word| program.survey.aliases.get(word))
        .flatten()
        .cloned()
        .collect();
    words.extend(originals);
    words
}

/// Whether `node` is an item that has a `pub`, or is as visible as the types that it is for.
fn may_be_public(program: &Program<'_>, node: NodeId) -> bool {
    match program.syntax(node) {
        Syntax::Item(Item::Impl(_)) | Syntax::ForeignItem(_) => true,
        Syntax::Item(Item::Mod(_) | Item::Use(_) | Item::Macro(_)) => false,
        Syntax::Item(_) | Syntax::ImplItem(_) => {
            let mut tokens = interface(program, node).into_iter();
            tokens.any(|at| program.text(at) == "pub")
        }
        _ => false,
    }
}

/// The tokens of an item or field, less its name and its bodies, and with its macros' expansions.
fn interface(program: &Program<'_>, item: NodeId) -> Vec<usize> {
    let mut tokens: Vec<usize> = Vec::new();
    let mut next = program.extent(item).start;
    let mut inner = item + 1;
    while program.index.subtree(item).contains(&inner) {
        let extent = program.extent(inner);
        match program.syntax(inner) {
            Syntax::Block(_) | Syntax::ImplItem(_) => {
                if program.extent(item).contains(&extent.start) {
                    tokens.extend(next..extent.start);
                    next = extent.end;
                }
                inner = program.index.subtree(inner).end;
                continue;
            }
            Syntax::Type(_) if !program.extent(item).contains(&extent.start) => {
                tokens.extend(extent);
            }
            _ => {}
        }
        inner += 1;
    }
    tokens.extend(next..program.extent(item).end);
    let symbols = program.resolution.scopes.declared_by(item).iter();
    let own_name = symbols
        .map(|&symbol| program.resolution.symbols[symbol].token)
        .next();
    let is_impl = matches!(program.syntax(item), Syntax::Item(Item::Impl(_)));
    // With no generics, an impl's header holds only what the impl is for.
    let is_plain_impl = is_impl
        && !tokens
            .iter()
            .any(|&at| matches!(program.text(at), "<" | "where"));
    tokens.retain(|&at| Some(at) != own_name && !is_plain_impl);
    tokens
}

/// Whether every type and trait that the signature of `item` names is sure to be `pub`.
pub(super) fn names_only_public(program: &Program<'_>, item: NodeId) -> bool {
    let is_public = |at: usize| match program.resolution.referents[at] {
        Referent::Own(symbol) => match program.role(symbol) {
            Role::Struct | Role::Constructor | Role::Enum | Role::Trait => {
                program.resolution.scopes.entries[symbol].is_public
            }
            // What these stand for may be private.
            role => !matches!(role, Role::Alias | Role::Macro),
        },
        Referent::Foreign(_) => true,
        Referent::Unknown => {
            let token = program.token(at);
            !token.is_name() || !token.text.starts_with(char::is_uppercase)
        }
    };
    matches!(program.syntax(item), Syntax::Item(Item::Mod(_)))
        || interface(program, item).into_iter().all(is_public)
}
