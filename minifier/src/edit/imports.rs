//! `use` declarations as flat lists of leaves, and back.

use crate::analysis::globs::Ordered;
use crate::analysis::program::Program;
use crate::edit::{Code, Edit};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Extent;
use std::collections::BTreeMap;

/// One name or glob that a `use` brings in.
#[derive(Clone)]
pub(crate) struct Leaf {
    /// The tokens of the path, a final `self` or `*` included.
    pub path: Vec<usize>,
    pub alias: Option<usize>,
    pub is_global: bool,
    /// `::{self}`, which in edition 2015 is the crate.
    is_root: bool,
    /// It may not trade places with another such leaf.
    is_ordered: bool,
}

impl Leaf {
    pub fn of(program: &Program<'_>, symbol: SymbolId) -> Option<Self> {
        let import = program
            .resolution
            .scopes
            .entries
            .get(symbol)?
            .import
            .as_ref()?;
        let is_root = import.is_global
            && import
                .path
                .first()
                .is_some_and(|(first, _)| first == "self");
        let is_glob = program.role(symbol) == Role::Glob;
        let mut path: Vec<usize> = import.path.iter().map(|(_, token)| *token).collect();
        path.extend((import.ends_in_self || is_glob).then_some(import.leaf.start));
        let ordered = program.ordered_imports(program.resolution.scopes.entries[symbol].scope);
        Some(Self {
            path,
            alias: import.is_renamed.then_some(import.leaf.end - 1),
            is_global: import.is_global,
            is_root,
            is_ordered: ordered.is_some_and(|which| is_glob || which == Ordered::All),
        })
    }
}

/// The tokens of a `use` between its keyword and its `;`.
pub(crate) fn tree_extent(program: &Program<'_>, node: NodeId) -> Option<Extent> {
    let Syntax::Item(syn::Item::Use(item)) = program.syntax(node) else {
        return None;
    };
    Some(id(item.use_token.span) + 1..id(item.semi_token.span))
}

/// Rewrites the `use` at `node` with only the leaves that `stays` picks.
pub(crate) fn retaining(
    program: &Program<'_>,
    node: NodeId,
    stays: impl Fn(SymbolId) -> bool,
) -> Option<Edit> {
    let staying = program
        .resolution
        .scopes
        .declared_by(node)
        .iter()
        .filter(|&&symbol| stays(symbol));
    let leaves: Vec<Leaf> = staying
        .filter_map(|&symbol| Leaf::of(program, symbol))
        .collect();
    Some(match leaves.is_empty() {
        true => Edit::deleting(program.extent(node)),
        false => Edit::replacing(tree_extent(program, node)?, tree(program, &leaves)),
    })
}

/// The shortest `use` tree that holds all of `leaves`, in their order where that matters.
pub(crate) fn tree(program: &Program<'_>, leaves: &[Leaf]) -> Code {
    let from_root = |run: Vec<&Leaf>| {
        let mut found = branches(program, &run, 0);
        if run.iter().any(|leaf| leaf.is_root) {
            found = vec![grouped(found)];
        }
        let start = if run[0].is_global { "::" } else { "" };
        found.into_iter().map(|it| Code::new(start).then(it))
    };
    let leaves: Vec<&Leaf> = leaves.iter().collect();
    let runs = runs(&leaves, |leaf| !leaf.is_global);
    grouped(runs.into_iter().flat_map(from_root).collect())
}

/// Gathers the leaves that have the same key. To keep their order, a key may come twice:
/// `{std::io::*, a::*, std::fmt::*}`.
fn runs<'l, K: Ord>(leaves: &[&'l Leaf], key: impl Fn(&Leaf) -> K) -> Vec<Vec<&'l Leaf>> {
    let (fixed, free): (Vec<&Leaf>, Vec<&Leaf>) = leaves.iter().partition(|leaf| leaf.is_ordered);
    let mut by_key: BTreeMap<K, Vec<&Leaf>> = BTreeMap::new();
    for leaf in free {
        by_key.entry(key(leaf)).or_default().push(leaf);
    }
    let ordered: Vec<Vec<&Leaf>> = fixed
        .chunk_by(|first, second| key(first) == key(second))
        .map(|run| [run, &by_key.remove(&key(run[0])).unwrap_or_default()].concat())
        .collect();
    by_key.into_values().chain(ordered).collect()
}

fn grouped(mut branches: Vec<Code>) -> Code {
    let is_self = |branch: &Code| {
        branch.tokens()[0].is("self") && branch.tokens().get(1).is_none_or(|next| next.is("as"))
    };
    match &branches[..] {
        [only] if !is_self(only) => branches.remove(0),
        _ => Code::new("{")
            .then(Code::separated(branches, ","))
            .text("}"),
    }
}

fn branches(program: &Program<'_>, leaves: &[&Leaf], depth: usize) -> Vec<Code> {
    let word = |token: usize| Code::copy_of(program, token..token + 1);
    let goes_on = |leaf: &Leaf| leaf.path.len() > depth + 1;
    let last_word = |leaf: &&Leaf| match leaf.alias {
        Some(alias) => word(leaf.path[depth]).text("as").then(word(alias)),
        None => word(leaf.path[depth]),
    };
    let of_run = |run: Vec<&Leaf>| -> Vec<Code> {
        if !goes_on(run[0]) {
            return run.iter().map(last_word).collect();
        }
        let rest = grouped(branches(program, &run, depth + 1));
        vec![word(run[0].path[depth]).text("::").then(rest)]
    };
    let key = |leaf: &Leaf| (goes_on(leaf), program.text(leaf.path[depth]));
    let runs = runs(leaves, key);
    runs.into_iter().flat_map(of_run).collect()
}
