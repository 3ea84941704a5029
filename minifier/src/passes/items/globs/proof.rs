//! Shows from the list of std's names that a glob in the root module changes no meaning.

use crate::analysis::program::Program;
use crate::resolve::{ForeignPath, Role, SymbolId, Targets};
use crate::scan::standard_library::{self, Module};
use crate::text::token::Name;
use std::collections::BTreeSet;

/// `std::cmp` has these, and the prelude has the very same.
const COMPARISON_TRAITS: [&str; 4] = ["Eq", "Ord", "PartialEq", "PartialOrd"];

/// Whether a glob over `path` gives each `wanted` name, and does nothing else.
pub(super) fn is_harmless(
    program: &Program<'_>,
    path: &ForeignPath,
    wanted: &BTreeSet<&Name>,
) -> bool {
    let Some(module) = standard_library::module(path) else {
        return false;
    };
    let is_harmless_name = |(&name, &is_trait): (&&str, &bool)| {
        COMPARISON_TRAITS.contains(&name)
            || (!hides_name(program, name) && (!is_trait || is_imported(program, path, name)))
    };
    wanted.iter().all(|name| module.contains_key(name.as_str()))
        && module.iter().all(is_harmless_name)
        && !captures_variable(program, module)
        && is_apart_from_other_globs(program, path, module, wanted)
}

/// `use std::io::*` would hide the prelude's `Result`, also from the expansion of `input!`.
fn hides_name(program: &Program<'_>, name: &str) -> bool {
    let mentions = &program.pins.mentions;
    let may_be_in_opaque_code = mentions.names.contains(name)
        || (!mentions.extents.is_empty() && standard_library::is_predefined(name));
    program.resolution.foreign_names.contains(name) || may_be_in_opaque_code
}

/// A trait that the root does not import yet would bring new methods into scope.
fn is_imported(program: &Program<'_>, path: &ForeignPath, name: &str) -> bool {
    let resolution = program.resolution;
    let leaves = resolution.scopes.scopes[0].names.get(name);
    leaves
        .into_iter()
        .flatten()
        .filter_map(|leaf| resolution.import_targets.get(leaf))
        .any(|targets| targets.foreign.iter().any(|full| full.starts_with(path)))
}

/// After `use std::f64::consts::*`, `let E = 2.0` compares with a constant.
fn captures_variable(program: &Program<'_>, module: &Module) -> bool {
    program.resolution.symbols.iter().any(|symbol| {
        symbol.role == Role::Variable
            && symbol.name.starts_with(char::is_uppercase)
            && module.contains_key(symbol.name.as_str())
    })
}

/// With `use std::fmt::*` there already, an `Error` through `use std::io::*` is ambiguous.
fn is_apart_from_other_globs(
    program: &Program<'_>,
    path: &ForeignPath,
    module: &Module,
    wanted: &BTreeSet<&Name>,
) -> bool {
    let all = &program.resolution.scopes;
    let lacks_wanted =
        |other: &Module| wanted.iter().all(|name| !other.contains_key(name.as_str()));
    let is_std_apart = |other: &ForeignPath| {
        other == path || standard_library::module(other).is_some_and(lacks_wanted)
    };
    let is_own_apart = |&own: &SymbolId| {
        let variants = all.entries[own]
            .members
            .map(|scope| &all.scopes[scope].names);
        program.role(own) == Role::Enum
            && variants.is_some_and(|names| module.keys().all(|&name| !names.contains_key(name)))
    };
    let is_apart = |targets: &Targets| {
        targets.foreign.iter().all(is_std_apart) && targets.own.iter().all(is_own_apart)
    };
    all.scopes
        .iter()
        .filter(|scope| scope.module == 0)
        .flat_map(|scope| &scope.globs)
        .all(|glob| is_apart(&program.resolution.import_targets[glob]))
}
