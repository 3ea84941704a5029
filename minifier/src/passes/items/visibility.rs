//! Removes a `pub` that lets nothing more be seen, and widens `pub(crate)` to `pub`.

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::{Edit, Edits};
use crate::resolve::{Role, ScopeId, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use syn::{ImplItem, Item};

struct Facts {
    /// The first and last place at which each word stands.
    spans: FxHashMap<Name, (usize, usize)>,
    /// Modules that a glob imports from.
    globbed: FxHashSet<ScopeId>,
    /// Symbols that a `pub use` passes on, which must stay as visible as it is.
    reexported: FxHashSet<SymbolId>,
    /// Types that an associated type may expose, which must be as visible as its impl.
    exposed: FxHashSet<SymbolId>,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut facts: Option<Facts> = None;
    for (node, syntax) in program.editable() {
        if !matches!(
            syntax,
            Syntax::Item(_) | Syntax::ImplItem(_) | Syntax::Field(_)
        ) || program.pins.mentions.hides_code
            || program.pins.is_fragment
        {
            continue;
        }
        let start = program
            .index
            .attributes(node)
            .map(|open| program.tree.skip(open))
            .take_while(|&end| program.text(program.tree.partner(end - 1) - 1) == "#")
            .last()
            .unwrap_or(program.extent(node).start);
        if program.text(start) != "pub" {
            continue;
        }
        let is_restricted = program.text(start + 1) == "("
            && matches!(program.text(start + 2), "crate" | "super" | "self" | "in")
            && (program.text(start + 3) == ")" || program.text(start + 2) == "in");
        let extent = start..if is_restricted {
            program.tree.skip(start + 1)
        } else {
            start + 1
        };
        let facts = facts.get_or_insert_with(|| gather(program));
        if (is_restricted || !program.pins.has_outside_users)
            && can_be_private(program, node, facts)
        {
            edits.offer(program, Edit::deleting(extent));
        } else if is_restricted
            && !program.pins.has_outside_users
            && can_be_public(program, node, &extent, facts)
        {
            edits.offer(program, Edit::deleting(start + 1..extent.end));
        }
    }
}

fn gather(program: &Program<'_>) -> Facts {
    let (names, all) = (program.resolution, &program.resolution.scopes);
    let mut facts = Facts {
        spans: FxHashMap::default(),
        globbed: FxHashSet::default(),
        reexported: FxHashSet::default(),
        exposed: FxHashSet::default(),
    };
    for (at, token) in program
        .table
        .tokens()
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Ident && all.scopes.len() > 1)
    {
        let site = if at < program.table.source_len() {
            at
        } else {
            program.site(at)
        };
        let span = facts.spans.entry(token.name()).or_insert((site, site));
        *span = (span.0.min(site), span.1.max(site));
    }
    for (&import, targets) in &names.import_targets {
        let is_private = all.entries[import].visible_in
            == all.scopes[all.entries[import].scope].module
            && !all.entries[import].is_public;
        match program.role(import) {
            Role::Glob => facts.globbed.extend(
                targets
                    .own
                    .iter()
                    .filter_map(|&target| all.entries[target].members),
            ),
            _ if !is_private => facts.reexported.extend(&targets.own),
            _ => {}
        }
    }
    // It goes by spelling, so that it also holds where a name's meaning is not certain.
    let is_exposing = |node: &NodeId| {
        matches!(
            program.syntax(*node),
            Syntax::ImplItem(ImplItem::Type(_)) | Syntax::Item(Item::Type(_)) | Syntax::Opaque
        )
    };
    let inside = (0..program.index.nodes.len())
        .filter(is_exposing)
        .flat_map(|node| program.index.subtree(node));
    let types =
        inside.filter(|&inner| matches!(program.syntax(inner), Syntax::Type(_) | Syntax::Opaque));
    let mut words: FxHashSet<Name> = types
        .flat_map(|ty| program.extent(ty))
        .filter(|&at| program.token(at).is_name())
        .map(|at| program.token(at).name())
        .collect();
    words.extend(
        words
            .iter()
            .filter_map(|word| program.survey.aliases.get(word))
            .flatten()
            .cloned()
            .collect::<Vec<Name>>(),
    );
    // `T::Item` exposes the trait that has an `Item`.
    let is_projected = |member: NodeId| match program.syntax(member) {
        Syntax::TraitItem(syn::TraitItem::Type(ty)) => {
            words.contains(&program.token(id(ty.ident.span())).name())
        }
        _ => false,
    };
    let is_exposed = |&symbol: &SymbolId| {
        let declared = &names.symbols[symbol];
        declared.role != Role::Import && words.contains(&declared.name)
            || declared.role == Role::Trait
                && program.index.subtree(declared.node).any(is_projected)
    };
    facts.exposed.extend(
        (1..all.entries.len())
            .filter(|&symbol| {
                !matches!(
                    program.role(symbol),
                    Role::Module | Role::Function | Role::Macro
                )
            })
            .filter(is_exposed),
    );
    facts
}

fn can_be_private(program: &Program<'_>, node: NodeId, facts: &Facts) -> bool {
    let all = &program.resolution.scopes;
    let module = all.scopes[scoping::scope_of(program, node)].module;
    let module_extent = all.scopes[module].owner.map_or(0..0, |owner| {
        program.extent(program.resolution.symbols[owner].node)
    });
    let stays_inside = |token: usize| {
        let name = program.token(token).name();
        let is_inside = facts.spans.get(&name).is_some_and(|(first, last)| {
            module_extent.contains(first) && module_extent.contains(last)
        });
        module == 0
            || (is_inside
                && !program.pins.mentions.names.contains(&name)
                && !program.pins.mentions.builds_names
                && name != "write_fmt")
    };
    let is_unexposed = |&symbol: &SymbolId| {
        !facts.reexported.contains(&symbol)
            && !facts.exposed.contains(&symbol)
            && program
                .own(program.resolution.symbols[symbol].token)
                .is_some()
    };
    match program.syntax(node) {
        Syntax::ImplItem(ImplItem::Fn(item)) => stays_inside(id(item.sig.ident.span())),
        Syntax::ImplItem(ImplItem::Const(item)) => stays_inside(id(item.ident.span())),
        // `..base` needs every field, named or not, and a tuple struct is built by its name.
        Syntax::Field(_) => {
            module == 0
                && all
                    .declared_by(program.parent(node))
                    .iter()
                    .all(|symbol| !facts.reexported.contains(symbol))
        }
        Syntax::Item(Item::Fn(_) | Item::Const(_) | Item::Static(_) | Item::Mod(_)) => {
            let is_local = |symbol: &SymbolId| {
                module == 0
                    || (!facts.globbed.contains(&module)
                        && stays_inside(program.resolution.symbols[*symbol].token))
            };
            all.declared_by(node)
                .iter()
                .all(|symbol| is_unexposed(symbol) && is_local(symbol))
        }
        // A private type is an error wherever a value of it goes, named there or not.
        Syntax::Item(
            Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) | Item::Type(_),
        ) => module == 0 && all.declared_by(node).iter().all(is_unexposed),
        _ => false,
    }
}

/// In a program, `pub` reaches no further than `pub(crate)`.
fn can_be_public(program: &Program<'_>, node: NodeId, visibility: &Extent, facts: &Facts) -> bool {
    let all = &program.resolution.scopes;
    let depth = all.modules_around(scoping::scope_of(program, node)).count() - 1;
    let is_crate_wide = visibility.len() == 4
        && (program.text(visibility.start + 2) == "crate"
            || (program.text(visibility.start + 2) == "super" && depth == 1));
    // Opaque code may hold more types and impls.
    let exposes_only_public = || {
        program.resolution.maybe_defined.is_empty()
            && facts
                .exposed
                .iter()
                .all(|&symbol| all.entries[symbol].is_public)
    };
    is_crate_wide
        && match program.syntax(node) {
            Syntax::Item(Item::Use(_) | Item::ExternCrate(_)) => false,
            Syntax::Item(
                Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) | Item::Type(_),
            ) => exposes_only_public(),
            _ => true,
        }
}
