//! `use` declarations as flat lists of leaves, and back.

use crate::analysis::program::Program;
use crate::edit::{Code, Edit};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Extent;

/// One name or glob that a `use` brings in.
#[derive(Clone)]
pub(crate) struct Leaf {
    /// The tokens of the path, a final `self` or `*` included.
    pub path: Vec<usize>,
    pub alias: Option<usize>,
    pub is_global: bool,
    /// `::{self}`, which in edition 2015 is the crate.
    is_root: bool,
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
        let mut path: Vec<usize> = import.path.iter().map(|(_, token)| *token).collect();
        path.extend(
            (import.ends_in_self || program.role(symbol) == Role::Glob)
                .then_some(import.leaf.start),
        );
        Some(Self {
            path,
            alias: import.is_renamed.then_some(import.leaf.end - 1),
            is_global: import.is_global,
            is_root,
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
        false => Edit::replacing(
            tree_extent(program, node)?,
            tree(program, &leaves.iter().collect::<Vec<&Leaf>>()),
        ),
    })
}

/// The shortest `use` tree that holds all of `leaves`.
pub(crate) fn tree(program: &Program<'_>, leaves: &[&Leaf]) -> Code {
    let (global, relative): (Vec<&Leaf>, Vec<&Leaf>) =
        leaves.iter().partition(|leaf| leaf.is_global);
    let mut global = match global.iter().any(|leaf| leaf.is_root) {
        true => vec![grouped(branches(program, &global, 0))],
        false => branches(program, &global, 0),
    };
    let global = global.drain(..).map(|branch| Code::new("::").then(branch));
    grouped(global.chain(branches(program, &relative, 0)).collect())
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
    let mut sorted = leaves.to_vec();
    sorted.sort_by_key(|leaf| (leaf.path.len() > depth + 1, program.text(leaf.path[depth])));
    let shares_prefix = |first: &&Leaf, second: &&Leaf| {
        first.path.len() > depth + 1
            && program.text(first.path[depth]) == program.text(second.path[depth])
    };
    let branch = |run: &[&Leaf]| match run[0].alias {
        _ if run[0].path.len() > depth + 1 => word(run[0].path[depth])
            .text("::")
            .then(grouped(branches(program, run, depth + 1))),
        Some(alias) => word(run[0].path[depth]).text("as").then(word(alias)),
        None => word(run[0].path[depth]),
    };
    sorted.chunk_by(shares_prefix).map(branch).collect()
}
