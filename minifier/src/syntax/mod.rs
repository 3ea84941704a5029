//! The program as syn parses it, flattened into nodes that know their parents and their tokens.
//! Nothing is printed from this tree: it only tells rewrites which tokens to change.

pub(crate) mod budget;
mod build;
mod call;
mod declarations;
pub(crate) mod depth;
mod grammar;
pub(crate) mod macros;
mod own_tokens;
pub(crate) mod quick;
pub(crate) mod settings;
pub(crate) mod stream;
pub(crate) mod table;
pub(crate) mod vetoes;

pub(crate) use build::index;
pub(crate) use call::{Call, Fragment, Meaning};

use crate::scan::attributes;
use crate::syntax::budget::Shortfall;
use crate::syntax::macros::expand::Findings;
use crate::text::token::{Extent, Tree};
use rustc_hash::FxHashMap;
use std::ops::Range;
use syn::{
    Arm, Attribute, Block, Expr, ForeignItem, Generics, ImplItem, Item, Macro, Pat, Stmt,
    TraitItem, Type, Variant,
};

pub(crate) type NodeId = usize;

#[derive(Clone, Copy)]
pub(crate) enum Syntax<'a> {
    File,
    Item(&'a Item),
    ImplItem(&'a ImplItem),
    TraitItem(&'a TraitItem),
    ForeignItem(&'a ForeignItem),
    /// An item that is a procedural macro's input, or that syn does not model. It has no children.
    Opaque,
    Variant(&'a Variant),
    Field(&'a syn::Field),
    Generics(&'a Generics),
    Attribute(&'a Attribute),
    Block(&'a Block),
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Arm(&'a Arm),
    Pat(&'a Pat),
    Type(&'a Type),
    /// A macro call. Its children are its arguments or its expansion.
    Call(&'a Macro),
}

pub(crate) struct Node<'a> {
    pub syntax: Syntax<'a>,
    parent: u32,
    /// One past its last descendant; nodes are in pre-order.
    subtree_end: u32,
    start: u32,
    end: u32,
    /// Its tokens are the source's own, and no macro sees their text.
    pub is_editable: bool,
    /// It has a `cfg` attribute, or is one of several expansions that `cfg` picks from.
    pub is_conditional: bool,
}

impl Node<'_> {
    pub fn extent(&self) -> Extent {
        self.start as usize..self.end as usize
    }

    pub fn is_item(&self) -> bool {
        matches!(
            self.syntax,
            Syntax::Item(_) | Syntax::ImplItem(_) | Syntax::TraitItem(_) | Syntax::Opaque
        )
    }
}

/// Tokens that may mean anything.
pub(crate) struct Opaque {
    pub extent: Extent,
    pub node: NodeId,
    /// Code that is not known runs on them, so it may print or name anything they reach.
    pub is_unknown: bool,
}

#[derive(Default)]
pub(crate) struct Index<'a> {
    pub nodes: Vec<Node<'a>>,
    /// By the call's `!`.
    pub calls: FxHashMap<usize, Call<'a>>,
    pub opaque: Vec<Opaque>,
    /// Tokens whose text and spacing may be printed.
    pub quoted: Vec<Extent>,
    /// For a name in a `use`, the `macro_rules` of that name in textual scope.
    pub imported_macros: FxHashMap<usize, Vec<usize>>,
    pub macros: Findings,
    /// The first call at which each budget for macros ran out.
    pub shortfalls: Vec<Shortfall>,
    /// The nodes of items, by the address of their syntax.
    items: FxHashMap<usize, NodeId>,
}

impl<'a> Index<'a> {
    /// The root is its own parent.
    pub fn parent(&self, node: NodeId) -> NodeId {
        self.nodes[node].parent as usize
    }

    /// From `node` itself up to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.parent(node)))
    }

    /// `node` and all below it.
    pub fn subtree(&self, node: NodeId) -> Range<NodeId> {
        node..self.nodes[node].subtree_end as usize
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let end = self.subtree(node).end;
        let within = move |child: NodeId| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| {
            within(self.subtree(child).end)
        })
    }

    pub fn last_child(&self, node: NodeId) -> Option<NodeId> {
        let last = self.subtree(node).end - 1;
        self.ancestors(last)
            .take_while(|&inner| inner != node)
            .last()
    }

    /// The node of an `Item`, `ImplItem`, `TraitItem` or `ForeignItem` that is not opaque.
    pub fn item_node<T>(&self, item: &T) -> Option<NodeId> {
        self.items.get(&std::ptr::from_ref(item).addr()).copied()
    }

    pub fn call(&self, mac: &Macro) -> Option<&Call<'a>> {
        self.calls.get(&stream::id(mac.bang_token.span))
    }

    /// The attributes of `node`, out of any `cfg_attr`.
    pub fn metas<'s>(
        &'s self,
        tree: &'s Tree<'_>,
        node: NodeId,
    ) -> impl Iterator<Item = Extent> + 's {
        self.attributes(node)
            .flat_map(|open| attributes::unwrapped(tree, open))
    }

    pub fn has_attribute(&self, tree: &Tree<'_>, node: NodeId, names: &[&str]) -> bool {
        self.metas(tree, node)
            .any(|meta| names.contains(&tree.text(meta.start)))
    }

    /// The `[` of each attribute of `node` itself. Those of its parameters, or of the fields of a
    /// literal or pattern, are its children too.
    pub fn attributes(&self, node: NodeId) -> impl Iterator<Item = usize> + '_ {
        let mut next = self.nodes[node].extent().start;
        self.children(node).map_while(move |child| {
            let Syntax::Attribute(attribute) = self.nodes[child].syntax else {
                return None;
            };
            let extent = self.nodes[child].extent();
            // In an expansion, invisible delimiters may stand between attributes.
            let is_leading = extent.start == std::mem::replace(&mut next, extent.end)
                || !self.nodes[node].is_editable;
            (is_leading || matches!(attribute.style, syn::AttrStyle::Inner(_)))
                .then(|| stream::id(attribute.bracket_token.span.join()))
        })
    }
}
