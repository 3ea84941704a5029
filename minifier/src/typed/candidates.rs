//! Edits that may or may not change what a program means. The judge finds out which.

use super::oracle::{self, Answer};
use crate::attributes;
use crate::edit::{Code, Edit};
use crate::facts::effects::{self, Temporaries};
use crate::facts::statements::{self, Let};
use crate::facts::{imports, precedence, values};
use crate::number::Number;
use crate::program::Program;

use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{Meaning, NodeId, Syntax};
use crate::token::{Extent, Name};
use syn::{Expr, ImplItem, Item, Pat, Stmt, TraitItem, Type};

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

/// Calls whose result has the type that is asked of it.
const INFERRED_CALLS: [&str; 9] = [
    "collect",
    "default",
    "into",
    "parse",
    "product",
    "sum",
    "try_into",
    "unzip",
    "transmute",
];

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
        program.call(node).is_some_and(
            |call| matches!(&call.meaning, Meaning::Standard { name, .. } if name == "cfg"),
        )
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

/// Suffixes, annotations, cast targets and turbofish.
pub(super) fn annotations(program: &Program<'_>) -> Vec<Candidate> {
    let candidate = |(node, syntax): (NodeId, Syntax<'_>)| {
        let extent = program.extent(node);
        let (edits, is_doubtful) = match syntax {
            Syntax::Expr(Expr::Lit(_)) | Syntax::Pat(Pat::Lit(_)) => {
                let number = Number::parse(program.text(extent.end - 1))
                    .filter(|number| !number.suffix.is_empty())?;
                let is_receiver =
                    program.text(extent.end) == "." && !program.token(extent.end).joined;
                (
                    vec![Edit::replacing(
                        extent.end - 1..extent.end,
                        Code::new(&number.without_suffix().shortest()),
                    )],
                    is_receiver,
                )
            }
            Syntax::Pat(Pat::Type(_)) => annotation(program, node)?,
            Syntax::Expr(Expr::Cast(_)) => {
                let target = program.extent(program.index.last_child(node)?);
                let is_operand =
                    matches!(
                        program.expr(values::context(program, node).0),
                        Some(Expr::Binary(_) | Expr::Cast(_) | Expr::Index(_) | Expr::Range(_))
                    ) || matches!(program.syntax(program.parent(node)), Syntax::Call(_))
                        || program.text(extent.end + 1) == ".";
                (!is_operand).then(|| {
                    (
                        vec![Edit::replacing(target, Code::new("_"))],
                        !matches!(program.tree.text_before(extent.start), "(" | "," | ":"),
                    )
                })?
            }
            Syntax::Expr(Expr::Closure(syn::ExprClosure {
                output: syn::ReturnType::Type(arrow, _),
                ..
            })) => (
                vec![Edit::deleting(
                    id(arrow.spans[0])..program.extent(program.operands(node).last()?).start,
                )],
                false,
            ),
            Syntax::Expr(Expr::MethodCall(syn::ExprMethodCall {
                turbofish: Some(arguments),
                ..
            })) => turbofish(program, node, arguments)?,
            Syntax::Expr(Expr::Path(path)) if path.qself.is_none() => {
                let arguments =
                    path.path
                        .segments
                        .iter()
                        .find_map(|segment| match &segment.arguments {
                            syn::PathArguments::AngleBracketed(arguments) => Some(arguments),
                            _ => None,
                        });
                turbofish(program, node, arguments?)?
            }
            _ => return None,
        };
        in_body(program, "annotations", node, edits, is_doubtful)
    };
    judged_nodes(program).filter_map(candidate).collect()
}

fn annotation(program: &Program<'_>, typed: NodeId) -> Option<(Vec<Edit>, bool)> {
    let ty = program.index.last_child(typed)?;
    let removal = Edit::deleting(program.extent(ty).start - 1..program.extent(ty).end);
    let Some(declaration) = Let::at(program, program.parent(typed)) else {
        return Some((vec![removal], true));
    };
    let calls = |names: &[&str]| {
        program
            .extent(declaration.value)
            .any(|at| names.contains(&program.text(at)) && program.text(at + 1) == "(")
    };
    Some(match with_holes(program, ty) {
        Some(holes) if calls(&["collect"]) => (vec![holes], calls(&["parse", "into"])),
        holes => (
            std::iter::once(removal).chain(holes).collect(),
            calls(&INFERRED_CALLS)
                || matches!(program.syntax(ty), Syntax::Type(Type::Reference(_)))
                    && program.text(program.extent(declaration.value).start) == "&",
        ),
    })
}

/// A generic type with `_` for each of its arguments.
fn with_holes(program: &Program<'_>, ty: NodeId) -> Option<Edit> {
    let arguments = program.index.children(ty).filter(|&argument| matches!(program.syntax(argument), Syntax::Type(inner) if !matches!(inner, Type::Infer(_))));
    let holes = arguments.map(|argument| Edit::replacing(program.extent(argument), Code::new("_")));
    holes.reduce(Edit::and).filter(|_| {
        matches!(
            program.syntax(ty),
            Syntax::Type(Type::Path(syn::TypePath { qself: None, .. }))
        )
    })
}

fn turbofish(
    program: &Program<'_>,
    node: NodeId,
    arguments: &syn::AngleBracketedGenericArguments,
) -> Option<(Vec<Edit>, bool)> {
    let extent = id(arguments.colon2_token?.spans[0])..id(arguments.gt_token.span) + 1;
    let types = program
        .index
        .children(node)
        .filter(|&child| extent.contains(&program.extent(child).start));
    let holes = types
        .filter_map(|ty| with_holes(program, ty))
        .reduce(Edit::and);
    Some((
        std::iter::once(Edit::deleting(extent))
            .chain(holes)
            .collect(),
        true,
    ))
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
    let is_all_compiled = is_all_compiled(program);
    let unused: Vec<&Extent> = spans("unused_imports").collect();
    for (node, _) in program
        .editable()
        .filter(|(_, syntax)| matches!(syntax, Syntax::Item(Item::Use(_))) && is_all_compiled)
    {
        let is_unused = |leaf: usize| {
            let entry = &program.names.scopes.entries[leaf];
            // A crate that nothing names is not linked, and then nor is an allocator that it brings.
            let is_named_elsewhere = |root: &Name| {
                program
                    .source()
                    .iter()
                    .filter(|token| token.text == *root)
                    .count()
                    > 1
            };
            let is_only_link = |root: &Name| {
                program.settings.crates.iter().any(|known| known == root)
                    && !is_named_elsewhere(root)
            };
            let is_for_linking = entry
                .import
                .as_ref()
                .and_then(|import| import.path.first())
                .is_some_and(|(root, _)| is_only_link(root));
            let is_requested = program.pins.reason(leaf) == Some(crate::pin::Reason::Requested);
            !is_for_linking
                && !is_requested
                && entry.import.as_ref().is_some_and(|import| {
                    unused.iter().any(|span| span.contains(&import.leaf.start))
                })
        };
        if program
            .names
            .scopes
            .declared_by(node)
            .iter()
            .any(|&leaf| is_unused(leaf))
        {
            let edits = imports::retaining(program, node, |leaf| !is_unused(leaf))
                .into_iter()
                .collect();
            candidates.push(Candidate {
                pass: "unused-imports",
                edits,
                owner: None,
                body: 0..0,
                extent: program.extent(node),
                words: Vec::new(),
                is_doubtful: false,
            });
        }
    }
    candidates
}

/// Whether no code is under a `cfg`, so that one compile speaks for all of the program.
pub(super) fn is_all_compiled(program: &Program<'_>) -> bool {
    let has_hidden_cfg = program.pins.mentions.names.contains("cfg")
        || program.is_spelled("cfg_attr")
        || (0..program.table.len()).any(|at| program.tree.reads(at, &["cfg", "!"]));
    !has_hidden_cfg && (0..program.index.nodes.len()).all(|node| oracle::is_enabled(program, node))
}

/// Derives in the order in which they can go: each may need those after it.
const DERIVES: [&str; 9] = [
    "Debug",
    "Default",
    "Hash",
    "Ord",
    "PartialOrd",
    "Eq",
    "PartialEq",
    "Copy",
    "Clone",
];

/// Derives that nothing may need.
pub(super) fn derives(program: &Program<'_>) -> Vec<Candidate> {
    let is_all_compiled = is_all_compiled(program);
    let types = program.editable().filter(|(_, syntax)| {
        is_all_compiled && matches!(syntax, Syntax::Item(Item::Struct(_) | Item::Enum(_)))
    });
    types
        .filter_map(|(node, _)| derives_of(program, node))
        .flatten()
        .collect()
}

fn derives_of(program: &Program<'_>, node: NodeId) -> Option<Vec<Candidate>> {
    let &symbol = program.names.scopes.declared_by(node).first()?;
    let is_exported =
        program.pins.has_outside_users && program.names.scopes.entries[symbol].is_public;
    (!is_exported && !program.pins.roots.contains(&symbol)).then_some(())?;
    let lists = program
        .metas(node)
        .filter(|meta| program.text(meta.start) == "derive");
    let entries: Vec<Extent> = lists
        .flat_map(|meta| attributes::arguments(&program.tree, &meta))
        .collect();
    let entry = |name: &str| {
        entries
            .iter()
            .find(|entry| attributes::std_derive(&program.tree, entry) == Some(name))
    };
    let removal = |name: &str| {
        entry(name).map(|entry| {
            Edit::deleting(entry.start..entry.end + usize::from(program.text(entry.end) == ","))
        })
    };
    let candidate = |name: &'static str| {
        let edit = match name {
            // std takes short cuts for `Copy` and `Eq` types, past a `clone` or `eq` written by hand.
            "Copy" if program.defines_method("clone") => return None,
            "Eq" if program.defines_method("eq") => return None,
            // Without `Copy` the derived `clone` has another body.
            "Copy" => removal(name)?.and(removal("Clone")?),
            _ => removal(name)?,
        };
        let words = vec![program.names.symbols[symbol].name.clone(), name.into()];
        Some(Candidate {
            pass: "derives",
            edits: vec![edit],
            owner: None,
            body: 0..0,
            extent: entry(name)?.clone(),
            words,
            is_doubtful: name != "Debug",
        })
    };
    Some(DERIVES.into_iter().filter_map(candidate).collect())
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
                effects::must_be_unit(program, block)
                    && (effects::tail_drops_in_time(program, block)
                        || !effects::leaves_temporaries(program, node + 1, Temporaries::Noisy))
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
