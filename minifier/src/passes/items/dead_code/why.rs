//! `--why`: the chain of items from `main` to one that stays.

use super::graph::Graph;
use super::rules::Alive;
use crate::analysis::program::{self, Program};
use crate::api::report::{Chain, Link};
use crate::syntax::settings::Settings;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Name, Token, normalize};
use syn::{ImplItem, Item, TraitItem};

/// The answers for the finished program, under the names of the source.
pub(crate) fn chains(tokens: &[Token], settings: &Settings<'_>) -> Vec<Chain> {
    if settings.options.why.is_empty() {
        return Vec::new();
    }
    let answers = program::analyse(tokens, settings, |program| {
        let graph = Graph::by_spelling(program, original_name);
        let alive = graph.rules.solve([graph.outside]);
        let chain = |name: &String| Chain {
            name: name.clone(),
            links: links(program, &graph, &alive, name),
        };
        settings.options.why.iter().map(chain).collect()
    });
    answers.unwrap_or_default()
}

fn original_name(program: &Program<'_>, token: usize) -> Name {
    normalize(program.settings.sources.word(program.token(token).origin))
}

/// The shortest chain to an item that `asked` names, as `item` or as `Type::item`.
fn links(program: &Program<'_>, graph: &Graph<'_, '_>, alive: &Alive, asked: &str) -> Vec<Link> {
    let nodes = program.index.nodes.len();
    let mut segments = asked.trim_end_matches('!').rsplit("::").map(normalize);
    let (name, parent) = (segments.next().unwrap_or_default(), segments.next());
    let is_asked = |&node: &NodeId| {
        let has_parent = |parent: &Name| match graph.container(node) {
            Some((container, _)) => header_names(program, container).contains(parent),
            // Modules may have been flattened.
            None => true,
        };
        declaration(program, node).is_some_and(|(_, token)| original_name(program, token) == name)
            && parent.as_ref().is_none_or(has_parent)
    };
    let chain = |node: NodeId| {
        let causes: Vec<NodeId> = match alive.has(node) {
            true => alive.causes(node).filter(|&cause| cause < nodes).collect(),
            // It was the last round that left it unused.
            false => vec![node],
        };
        let from_root = causes.into_iter().rev();
        from_root
            .filter_map(|cause| link(program, graph, cause))
            .collect::<Vec<Link>>()
    };
    let chains = (0..nodes).filter(is_asked).map(chain);
    chains.min_by_key(Vec::len).unwrap_or_default()
}

fn link(program: &Program<'_>, graph: &Graph<'_, '_>, node: NodeId) -> Option<Link> {
    let (item, token) = match program.syntax(node) {
        Syntax::Item(Item::Impl(block)) => {
            let names = header_names(program, node).join(" for ");
            (format!("impl {names}"), id(block.impl_token.span))
        }
        _ => {
            let (keyword, token) = declaration(program, node)?;
            let owner = graph
                .container(node)
                .and_then(|(container, _)| header_names(program, container).pop())
                .map_or(String::new(), |owner| format!("{owner}::"));
            let name = original_name(program, token);
            (format!("{keyword} {owner}{name}"), token)
        }
    };
    Some(Link {
        item,
        place: program
            .settings
            .sources
            .position(program.token(token).origin),
    })
}

/// A trait's name, or an impl's trait and type.
fn header_names(program: &Program<'_>, node: NodeId) -> Vec<Name> {
    let name = |path: &syn::Path| {
        let last = id(path.segments.last()?.ident.span());
        Some(match program.own(last) {
            Some(symbol) => original_name(program, program.resolution.symbols[symbol].token),
            None => program.foreign(last)?.last()?.clone(),
        })
    };
    let Syntax::Item(Item::Impl(block)) = program.syntax(node) else {
        let token = declaration(program, node).map(|(_, token)| token);
        return Vec::from_iter(token.map(|token| original_name(program, token)));
    };
    let mut ty: &syn::Type = &block.self_ty;
    while let syn::Type::Reference(syn::TypeReference { elem, .. })
    | syn::Type::Group(syn::TypeGroup { elem, .. }) = ty
    {
        ty = elem;
    }
    let type_name = match ty {
        syn::Type::Path(ty) => name(&ty.path),
        _ => None,
    };
    let trait_name = block.trait_.as_ref().map(|(path, _)| name(path));
    let names = trait_name.into_iter().chain([type_name]);
    names.map(|name| name.unwrap_or("_".into())).collect()
}

/// The keyword of an item that has a name, and that name's token.
fn declaration(program: &Program<'_>, node: NodeId) -> Option<(&'static str, usize)> {
    let (keyword, name): (&str, &syn::Ident) = match program.syntax(node) {
        Syntax::Item(Item::Fn(syn::ItemFn { sig, .. }))
        | Syntax::ImplItem(ImplItem::Fn(syn::ImplItemFn { sig, .. }))
        | Syntax::TraitItem(TraitItem::Fn(syn::TraitItemFn { sig, .. })) => ("fn", &sig.ident),
        Syntax::Item(Item::Const(syn::ItemConst { ident, .. }))
        | Syntax::ImplItem(ImplItem::Const(syn::ImplItemConst { ident, .. }))
        | Syntax::TraitItem(TraitItem::Const(syn::TraitItemConst { ident, .. })) => {
            ("const", ident)
        }
        Syntax::Item(Item::Type(syn::ItemType { ident, .. }))
        | Syntax::ImplItem(ImplItem::Type(syn::ImplItemType { ident, .. }))
        | Syntax::TraitItem(TraitItem::Type(syn::TraitItemType { ident, .. })) => ("type", ident),
        Syntax::Item(Item::Static(item)) => ("static", &item.ident),
        Syntax::Item(Item::Struct(item)) => ("struct", &item.ident),
        Syntax::Item(Item::Union(item)) => ("union", &item.ident),
        Syntax::Item(Item::Enum(item)) => ("enum", &item.ident),
        Syntax::Item(Item::Trait(item)) => ("trait", &item.ident),
        Syntax::Item(Item::Mod(item)) => ("mod", &item.ident),
        Syntax::Item(Item::Macro(item)) => ("macro", item.ident.as_ref()?),
        _ => return None,
    };
    Some((keyword, id(name.span())))
}
