//! Edits that may or may not change what a program means. The judge finds out which.

mod annotations;
mod derives;
mod imports;

pub(super) use annotations::annotations;
pub(super) use derives::derives;

use crate::analysis::precedence;
use crate::analysis::program::Program;
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::unit;
use crate::edit::Edit;
use crate::judge::oracle::{self, Answer};

use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Name};
use syn::{Expr, ImplItem, Item, Stmt, TraitItem};

pub(super) struct Candidate {
    pub pass: &'static str,
    /// The edit, and after it those to try if it fails.
    pub edits: Vec<Edit>,
    /// The name of the body that it is in. `None` if it bears on the whole program.
    pub owner: Option<Name>,
    pub body: Extent,
    /// An error in these tokens, or one that quotes all these words, is probably its fault.
    pub extent: Extent,
    pub words: Vec<Name>,
    /// It fails so often that it is tried only by itself.
    pub is_doubtful: bool,
}

/// The name and the tokens of the function or constant around `node`.
fn owner(program: &Program<'_>, node: NodeId) -> Option<(Name, Extent)> {
    let item = program
        .index
        .ancestors(node)
        .find(|&outer| program.index.nodes[outer].is_item())?;
    let ident = match program.syntax(item) {
        Syntax::Item(Item::Fn(syn::ItemFn { sig, .. }))
        | Syntax::ImplItem(ImplItem::Fn(syn::ImplItemFn { sig, .. }))
        | Syntax::TraitItem(TraitItem::Fn(syn::TraitItemFn { sig, .. })) => &sig.ident,
        Syntax::Item(
            Item::Const(syn::ItemConst { ident, .. }) | Item::Static(syn::ItemStatic { ident, .. }),
        )
        | Syntax::ImplItem(ImplItem::Const(syn::ImplItemConst { ident, .. })) => ident,
        _ => return None,
    };
    Some((program.token(id(ident.span())).name(), program.extent(item)))
}

/// The editable nodes in bodies that have no code under a `cfg`.
fn judged_nodes<'p>(program: &'p Program<'_>) -> impl Iterator<Item = (NodeId, Syntax<'p>)> {
    let mut is_off = vec![false; program.index.nodes.len()];
    // The MIR has no trace of a branch that a constant rules out, but another `cfg` may rule it in.
    let is_cfg_call = |node: NodeId| {
        program
            .call(node)
            .is_some_and(|call| call.standard_name() == Some("cfg"))
    };
    let is_constant = |node: NodeId| {
        matches!(
            program.syntax(node),
            Syntax::Item(Item::Const(_)) | Syntax::ImplItem(ImplItem::Const(_))
        )
    };
    let has_varying_constant = (0..is_off.len())
        .filter(|&node| is_constant(node))
        .any(|node| {
            !oracle::is_compiled(program, node) || program.index.subtree(node).any(is_cfg_call)
        });
    let may_vary = |node: NodeId| {
        let last = program.extent(node).end.saturating_sub(1);
        let may_be_constant = || {
            program.own(last).map_or(
                program.text(last).starts_with(char::is_uppercase),
                |symbol| program.role(symbol) == Role::Const,
            )
        };
        is_cfg_call(node)
            || (has_varying_constant
                && matches!(program.expr(node), Some(Expr::Path(_)))
                && may_be_constant())
    };
    for node in
        (0..is_off.len()).filter(|&node| !oracle::is_enabled(program, node) || may_vary(node))
    {
        let is_body = |outer: &NodeId| matches!(program.syntax(*outer), Syntax::Block(_));
        is_off[program.index.subtree(
            program
                .index
                .ancestors(node)
                .filter(is_body)
                .last()
                .unwrap_or(node),
        )]
        .fill(true);
    }
    program.editable().filter(move |(node, _)| !is_off[*node])
}

/// For each node, whether its types are the same under every `cfg`. One item under a `cfg`, such as
/// a `type Word`, can bear on any body.
pub(super) fn typed_alike_everywhere(program: &Program<'_>) -> Vec<bool> {
    let nodes = &program.index.nodes;
    let mut is_alike = vec![false; nodes.len()];
    let may_vary = |node: NodeId| {
        let is_code = matches!(
            program.syntax(node),
            Syntax::Stmt(_) | Syntax::Expr(_) | Syntax::Arm(_)
        );
        !is_code && !oracle::is_enabled(program, node)
    };
    if !(0..nodes.len()).any(may_vary) {
        judged_nodes(program).for_each(|(node, _)| is_alike[node] = true);
    }
    is_alike
}

fn in_body(
    program: &Program<'_>,
    pass: &'static str,
    node: NodeId,
    edits: Vec<Edit>,
    is_doubtful: bool,
) -> Option<Candidate> {
    let statement = program
        .index
        .ancestors(node)
        .find(|&outer| matches!(program.syntax(outer), Syntax::Stmt(_)));
    let declaration = statement.and_then(|statement| Let::at(program, statement));
    let words = declaration
        .iter()
        .flat_map(|declaration| program.extent(declaration.pattern))
        .filter(|&at| program.token(at).is_name())
        .map(|at| program.token(at).name());
    let edits: Vec<Edit> = edits
        .into_iter()
        .filter(|edit| edit.saving(program) > 0)
        .collect();
    let (owner, body) = owner(program, node)?;
    let candidate = Candidate {
        pass,
        owner: Some(owner),
        body,
        extent: program.extent(statement.unwrap_or(node)),
        words: words.collect(),
        is_doubtful,
        edits,
    };
    (!candidate.edits.is_empty()).then_some(candidate)
}

/// The `mut`s and imports that rustc's lints found unused in `baseline`.
pub(super) fn linted(program: &Program<'_>, baseline: &Answer) -> Vec<Candidate> {
    let spans = |lint: &'static str| {
        baseline
            .findings
            .iter()
            .filter(move |finding| finding.diagnostic.code == lint)
            .flat_map(|finding| &finding.extents)
    };
    let mut is_judged = vec![false; program.index.nodes.len()];
    judged_nodes(program).for_each(|(node, _)| is_judged[node] = true);
    let needless_mut = |extent: &Extent| {
        let node = program.node_at(extent.start);
        // In a pattern that borrows, `mut` also makes the binding a copy; the MIR shows that.
        (program.text(extent.start) == "mut" && is_judged[node]).then(|| {
            in_body(
                program,
                "annotations",
                node,
                vec![Edit::deleting(extent.start..extent.start + 1)],
                false,
            )
        })?
    };
    let mut candidates: Vec<Candidate> = spans("unused_mut").filter_map(needless_mut).collect();
    candidates.extend(imports::unused(program, spans("unused_imports").collect()));
    candidates
}

/// Whether no code is under a `cfg`, so that one compile speaks for all of the program.
pub(super) fn is_all_compiled(program: &Program<'_>) -> bool {
    let has_hidden_cfg = program.pins.mentions.names.contains("cfg")
        || program.is_spelled("cfg_attr")
        || (0..program.table.len()).any(|at| program.tree.reads(at, &["cfg", "!"]));
    !has_hidden_cfg && (0..program.index.nodes.len()).all(|node| oracle::is_enabled(program, node))
}

/// The `;` after a block's last call, which is needless if the call gives `()`. Only the MIR's
/// temporaries change, so these are judged by whether they compile.
pub(super) fn unit_semicolons(program: &Program<'_>) -> Vec<Candidate> {
    let candidate = |(node, syntax): (NodeId, Syntax<'_>)| {
        let Syntax::Stmt(Stmt::Expr(expr, Some(_))) = syntax else {
            return None;
        };
        let (block, extent) = (program.parent(node), program.extent(node));
        let is_safe = match statements::following(program, node) {
            Some(_) => {
                precedence::is_block_like(expr) && statements::is_surely_followed(program, node)
            }
            None => {
                unit::must_be_unit(program, block)
                    && (temporaries::tail_drops_in_time(program, block)
                        || !temporaries::leaves_temporaries(program, node + 1, Temporaries::Noisy))
            }
        };
        let is_doubtful = program.text(extent.end - 2) == "?"
            || extent
                .clone()
                .any(|at| matches!(program.text(at), "insert" | "pop" | "remove" | "read_line"));
        (is_safe && !matches!(expr, Expr::Verbatim(_)) && program.text(extent.start) != "#").then(
            || {
                in_body(
                    program,
                    "unit-semicolons",
                    node,
                    vec![Edit::deleting(extent.end - 1..extent.end)],
                    is_doubtful,
                )
            },
        )?
    };
    judged_nodes(program).filter_map(candidate).collect()
}
