//! Paths that lead out of the program.

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::api::options::Edition;
use crate::edit::{Code, Edit};
use crate::resolve::{ForeignPath, Role, ScopeId, SymbolId};
use crate::scan::standard_library;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Name};

/// Whether `token` comes after a `::`.
pub(crate) fn continues_path(program: &Program<'_>, token: usize) -> bool {
    token >= 2 && program.token(token - 2).joined && program.text(token - 1) == ":"
}

/// Whether a path that starts with `name` starts at that crate, written at `node` in `scope`.
pub(crate) fn can_name_crate(
    program: &Program<'_>,
    node: NodeId,
    scope: ScopeId,
    name: &Name,
) -> bool {
    let all = &program.resolution.scopes;
    // In edition 2015, only the root module has the crates in scope.
    (program.settings.is_at_least(Edition::E2018) || all.scopes[scope].module == 0)
        && program.locals_named(node, name) == 0
        && can_import_from(program, scope, name)
}

/// Whether `use name::..` in `scope` starts at that crate.
pub(crate) fn can_import_from(program: &Program<'_>, scope: ScopeId, name: &Name) -> bool {
    let all = &program.resolution.scopes;
    let in_root = all.scopes[0].names.get(name).map_or(&[][..], Vec::as_slice);
    let is_crate = |&symbol: &SymbolId| program.role(symbol) == Role::Crate;
    // `mod text { extern crate alloc; }` names that crate for one module alone.
    let is_declared_elsewhere = || {
        (0..all.entries.len()).filter(is_crate).any(|symbol| {
            all.entries[symbol].scope != 0 && program.resolution.symbols[symbol].name == *name
        })
    };
    let is_hidden_in = |inner: ScopeId| inner != 0 && may_define(program, inner, name);
    let is_hidden = program.items_named(name) > in_root.len()
        && (!all.scopes[0].globs.is_empty()
            || all.lexical_chain(scope).any(is_hidden_in)
            || is_declared_elsewhere());
    // Edition 2015 has only std and declared crates.
    (program.settings.is_at_least(Edition::E2018) || name == "std" || !in_root.is_empty())
        && in_root.iter().all(is_crate)
        && !is_hidden
        && !program.resolution.maybe_defined.contains(name)
        && !program.survey.lacks_prelude
}

/// Whether `scope` may have an item of the program's own called `name`, declared or by a glob.
pub(crate) fn may_define(program: &Program<'_>, scope: ScopeId, name: &Name) -> bool {
    let scope = &program.resolution.scopes.scopes[scope];
    scope.names.contains_key(name)
        || (!scope.globs.is_empty() && program.items_named(name) > 0)
        || program.resolution.maybe_defined.contains(name)
}

/// A path in ordinary code whose first segment is foreign.
pub(crate) struct Reference {
    /// The module that it stands in.
    pub module: ScopeId,
    pub node: NodeId,
    /// For each segment that `use` could import: the tokens up to it, and its full path.
    pub prefixes: Vec<(Extent, ForeignPath)>,
    pub is_macro: bool,
}

pub(crate) fn references<'p>(program: &'p Program<'_>) -> impl Iterator<Item = Reference> + 'p {
    (0..program.table.source_len()).filter_map(|start| {
        program
            .foreign(start)
            .filter(|_| !continues_path(program, start) && !program.pins.is_spelled_out[start])?;
        let node = program.node_at(start);
        let is_code = !matches!(
            program.syntax(node),
            Syntax::Item(syn::Item::Use(_) | syn::Item::ExternCrate(_))
        );
        (is_code && program.is_editable(node) && program.shorthand_at(start).is_none())
            .then_some(())?;
        let mut prefixes = Vec::new();
        let mut end = start + 1;
        while let Some(full) = program.foreign(end - 1) {
            let name = full.last()?;
            let is_std_leaf = full.len() > 1
                && standard_library::is_rooted(full)
                && standard_library::module(full).is_none();
            let is_type = is_std_leaf
                || name.starts_with(char::is_uppercase)
                || (full.len() == 1 && standard_library::is_primitive(name));
            // Outside std, a name in lower case may be a type too, whose members cannot be imported.
            let is_importable = prefixes.is_empty()
                || standard_library::is_rooted(full)
                || full.len() <= 2
                || (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase));
            if !is_importable {
                break;
            }
            prefixes.push((start..end, full.clone()));
            if is_type
                || standard_library::is_primitive(name)
                || !program.tree.reads(end, &[":", ":"])
                || !program.token(end + 2).is_name()
            {
                break;
            }
            end += 3;
        }
        let is_macro = matches!(program.syntax(node), Syntax::Call(_));
        let module = program.resolution.scopes.scopes[scoping::scope_of(program, node)].module;
        Some(Reference {
            module,
            node,
            prefixes,
            is_macro,
        })
    })
}

/// Adds `code` to a module as its last item.
pub(crate) fn appended(program: &Program<'_>, module: ScopeId, code: Code) -> Option<Edit> {
    let node = program.resolution.symbols[program.resolution.scopes.scopes[module].owner?].node;
    let end = if module == 0 {
        program.table.source_len()
    } else {
        program.extent(node).end - 1
    };
    // The code that a fragment is pasted beside may have any name.
    (program.is_editable(node) && !program.pins.is_fragment).then(|| Edit::inserting(end, code))
}
