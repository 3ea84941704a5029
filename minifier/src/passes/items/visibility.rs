//! Removes a `pub` that lets nothing more be seen, and widens `pub(crate)` to `pub`.

mod exposure;

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::{Edit, Edits};
use crate::resolve::{Role, ScopeId, SymbolId};
use crate::scan::versions;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use syn::{ImplItem, Item};

struct Facts {
    /// The first and last place at which each word stands. Only types could tell methods apart.
    spans: FxHashMap<Name, (usize, usize)>,
    /// Modules that a glob imports from.
    globbed: FxHashSet<ScopeId>,
    /// Symbols that a `pub use` passes on, which must stay as visible as it is.
    reexported: FxHashSet<SymbolId>,
    /// Types and traits that must stay as visible as an item that names them.
    exposed: FxHashSet<SymbolId>,
    /// Whether all of those are `pub`, and no opaque code may hold more.
    exposes_only_public: bool,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    if program.pins.mentions.hides_code || program.pins.is_fragment {
        return;
    }
    let is_program = !program.pins.has_outside_users;
    let mut facts: Option<Facts> = None;
    for (node, _) in program.editable() {
        let Some(extent) = visibility(program, node) else {
            continue;
        };
        let is_restricted = extent.len() > 1;
        let facts = facts.get_or_insert_with(|| gather(program));
        if (is_restricted || is_program) && can_be_private(program, node, facts) {
            edits.offer(program, Edit::deleting(extent));
        } else if is_restricted && is_program && can_be_public(program, node, &extent, facts) {
            edits.offer(program, Edit::deleting(extent.start + 1..extent.end));
        }
    }
}

/// The `pub` or `pub(..)` of an item or field.
fn visibility(program: &Program<'_>, node: NodeId) -> Option<Extent> {
    if !matches!(
        program.syntax(node),
        Syntax::Item(_) | Syntax::ImplItem(_) | Syntax::Field(_)
    ) {
        return None;
    }
    let start = program
        .index
        .attributes(node)
        .take_while(|&open| program.text(open - 1) == "#")
        .last()
        .map_or(program.extent(node).start, |open| program.tree.skip(open));
    // In `struct Pair(pub (crate::A, u8))` the parentheses are a type.
    let is_restricted = program.text(start + 1) == "("
        && match program.text(start + 2) {
            "crate" | "super" | "self" => program.text(start + 3) == ")",
            word => word == "in",
        };
    let end = if is_restricted {
        program.tree.skip(start + 1)
    } else {
        start + 1
    };
    (program.text(start) == "pub").then_some(start..end)
}

fn gather(program: &Program<'_>) -> Facts {
    let all = &program.resolution.scopes;
    let exposed = exposure::exposed(program);
    let mut facts = Facts {
        spans: spans(program),
        globbed: FxHashSet::default(),
        reexported: FxHashSet::default(),
        exposes_only_public: program.resolution.maybe_defined.is_empty()
            && exposed.iter().all(|&symbol| all.entries[symbol].is_public),
        exposed,
    };
    for (&import, targets) in &program.resolution.import_targets {
        let entry = &all.entries[import];
        if program.role(import) == Role::Glob {
            let modules = targets.own.iter();
            (facts.globbed).extend(modules.filter_map(|&module| all.entries[module].members));
        } else if entry.is_public || entry.visible_in != all.scopes[entry.scope].module {
            facts.reexported.extend(&targets.own);
        }
    }
    facts
}

fn spans(program: &Program<'_>) -> FxHashMap<Name, (usize, usize)> {
    let mut spans: FxHashMap<Name, (usize, usize)> = FxHashMap::default();
    let has_modules = program.resolution.scopes.scopes.len() > 1;
    let tokens = program.table.tokens().iter().enumerate();
    for (at, token) in tokens.filter(|(_, token)| has_modules && token.kind == Kind::Ident) {
        let site = site(program, at);
        let span = spans.entry(token.name()).or_insert((site, site));
        *span = (span.0.min(site), span.1.max(site));
    }
    spans
}

fn site(program: &Program<'_>, token: usize) -> usize {
    if token < program.table.source_len() {
        token
    } else {
        program.site(token)
    }
}

fn can_be_private(program: &Program<'_>, node: NodeId, facts: &Facts) -> bool {
    let all = &program.resolution.scopes;
    let module = all.scopes[scoping::scope_of(program, node)].module;
    let owner = all.scopes[module].owner;
    let inside = owner.map_or(0..0, |owner| {
        program.extent(program.resolution.symbols[owner].node)
    });
    let mentions = &program.pins.mentions;
    let is_unmentioned = |name: &Name| !mentions.builds_names && !mentions.names.contains(name);
    let member_stays_inside = |ident: &syn::Ident| {
        let name = program.token(id(ident.span())).name();
        let span = facts.spans.get(&name);
        // `write!` calls a `write_fmt` without spelling it.
        span.is_some_and(|(first, last)| inside.contains(first) && inside.contains(last))
            && is_unmentioned(&name)
            && name != "write_fmt"
    };
    let item_stays_inside = |&symbol: &SymbolId| {
        let mut sites = program
            .uses(symbol)
            .iter()
            .map(|used| site(program, used.token));
        sites.all(|site| inside.contains(&site))
            && is_unmentioned(&program.resolution.symbols[symbol].name)
            && !facts.globbed.contains(&module)
    };
    let is_unexposed = |&symbol: &SymbolId| {
        let token = program.resolution.symbols[symbol].token;
        !facts.reexported.contains(&symbol)
            && !facts.exposed.contains(&symbol)
            && program.own(token).is_some()
    };
    let (symbols, is_in_root) = (all.declared_by(node), module == 0);
    match program.syntax(node) {
        Syntax::ImplItem(ImplItem::Fn(item)) => is_in_root || member_stays_inside(&item.sig.ident),
        Syntax::ImplItem(ImplItem::Const(item)) => is_in_root || member_stays_inside(&item.ident),
        // `..base` needs every field, named or not, and a tuple struct is built by its name.
        Syntax::Field(_) => {
            let mut owners = all.declared_by(program.parent(node)).iter();
            is_in_root && !owners.any(|owner| facts.reexported.contains(owner))
        }
        Syntax::Item(Item::Fn(_) | Item::Const(_) | Item::Static(_) | Item::Mod(_)) => {
            symbols.iter().all(is_unexposed)
                && (is_in_root || symbols.iter().all(item_stays_inside))
        }
        // `let value = shapes::make();` is an error if the value's type is private to `shapes`.
        Syntax::Item(item) => is_type(item) && is_in_root && symbols.iter().all(is_unexposed),
        _ => false,
    }
}

/// In a program, `pub` reaches no further than `pub(crate)`.
fn can_be_public(program: &Program<'_>, node: NodeId, visibility: &Extent, facts: &Facts) -> bool {
    let all = &program.resolution.scopes;
    let depth = all.modules_around(scoping::scope_of(program, node)).count() - 1;
    let is_crate_wide = match program.text(visibility.start + 2) {
        "crate" => true,
        "super" => depth == 1,
        _ => false,
    };
    let allows_private = program.settings.has_rust(versions::PRIVATE_IN_PUBLIC);
    is_crate_wide
        && match program.syntax(node) {
            Syntax::Item(Item::Use(_) | Item::ExternCrate(_)) => false,
            // The impls, fields and methods of a type become `pub` with it.
            Syntax::Item(item) if is_type(item) => allows_private && facts.exposes_only_public,
            _ => allows_private || exposure::names_only_public(program, node),
        }
}

fn is_type(item: &Item) -> bool {
    matches!(
        item,
        Item::Struct(_) | Item::Enum(_) | Item::Union(_) | Item::Trait(_) | Item::Type(_)
    )
}
