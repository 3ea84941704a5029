//! Names a long path or macro that a module repeats, with `use .. as` or `type`.

use super::receivers;
use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::api::options::Edition;
use crate::edit::paths::{self, Reference};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{ForeignPath, Role, ScopeId};
use crate::scan::known_macros::{self, MacroInput};
use crate::scan::{standard_library, versions};
use crate::text::token::{Extent, Name};
use std::collections::BTreeMap;

/// One-letter names are few, so in a large program an alias may get two letters, or take one from
/// something else. It must pay even then.
const CROWDED_ITEMS: usize = 50;

/// What one alias would stand for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Target {
    module: ScopeId,
    path: ForeignPath,
    is_macro: bool,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut groups: BTreeMap<Target, Vec<Extent>> = BTreeMap::new();
    for reference in paths::references(program) {
        for (extent, path) in &reference.prefixes {
            if can_be_replaced(program, &reference, extent, path) {
                let target = Target {
                    module: reference.module,
                    path: path.clone(),
                    is_macro: reference.is_macro,
                };
                groups.entry(target).or_default().push(extent.clone());
            }
        }
    }
    let mut candidates: Vec<(isize, Edit)> = groups
        .iter()
        .filter(|(_, uses)| uses.len() > 1)
        .filter_map(|(target, uses)| alias(program, target, uses))
        .map(|edit| (edit.saving(program), edit))
        .collect();
    candidates.sort_by_key(|(saving, _)| -saving);
    edits.offer_all(program, candidates.into_iter().map(|(_, edit)| edit));
}

/// Whether an alias of `path` can stand for the tokens `extent` of `reference`.
fn can_be_replaced(
    program: &Program<'_>,
    reference: &Reference,
    extent: &Extent,
    path: &ForeignPath,
) -> bool {
    let is_long = extent.clone().map(|at| program.width(at)).sum::<usize>() > 2;
    // `#[cfg(unix)] use a::Map; #[cfg(windows)] use b::Map;` has no one path to name.
    let is_written_in_full = path.len() == extent.len().div_ceil(3);
    let is_stable = is_written_in_full || program.is_unconditional_import(extent.start);
    // `A::addr_of!(x)` would no longer be known for std's macro.
    let is_part_of_macro_path = reference.is_macro && program.text(extent.end) != "!";
    // `#[fastout]` defines a `println!` of its own, which `A!` would go past.
    let may_be_redefined = reference.is_macro && program.is_wrapped(reference.node);
    is_long
        && is_stable
        && !is_part_of_macro_path
        && !may_be_redefined
        && !may_be_number_module(program, reference, extent, path)
        && (path.len() == 1 || !is_under_cfg(program, reference))
        && (path.len() > 1 || !receivers::decides_elision(program, reference.node))
}

/// After `use std::*`, `f64::consts` starts at a module and not at the type.
fn may_be_number_module(
    program: &Program<'_>,
    reference: &Reference,
    extent: &Extent,
    path: &ForeignPath,
) -> bool {
    let all = &program.resolution.scopes;
    program.text(extent.end) == ":"
        && standard_library::is_primitive(&path[0])
        && all
            .lexical_chain(scoping::scope_of(program, reference.node))
            .any(|scope| !all.scopes[scope].globs.is_empty())
}

/// `std::os::unix` under `#[cfg(unix)]` may not exist for a `use` that has no such `cfg`.
fn is_under_cfg(program: &Program<'_>, reference: &Reference) -> bool {
    let owner = program.resolution.scopes.scopes[reference.module].owner;
    let module = owner.map(|owner| program.resolution.symbols[owner].node);
    program
        .index
        .ancestors(reference.node)
        .take_while(|&outer| Some(outer) != module)
        .any(|outer| program.index.nodes[outer].is_conditional)
}

fn alias(program: &Program<'_>, target: &Target, uses: &[Extent]) -> Option<Edit> {
    let name = program.placeholder('A', uses[0].start * 4 + uses[0].len() / 3 % 4)?;
    let declaration = declaration(program, target, &name)?;
    let names = &program.resolution.scopes.scopes[target.module].names;
    let is_import = |&symbol: &usize| program.role(symbol) == Role::Import;
    let will_be_merged = declaration.tokens()[0].is("use")
        && program.settings.runs("merge-uses")
        && names.values().flatten().any(is_import);
    let merging = if will_be_merged { 2 } else { 0 };
    let crowding = if names.len() > CROWDED_ITEMS {
        uses.len() as isize + 1
    } else {
        0
    };
    let edit = paths::appended(program, target.module, declaration)?.bonus(merging - crowding);
    Some(uses.iter().fold(edit, |edit, extent| {
        edit.replace(extent.clone(), Code::default().name(&name))
    }))
}

/// The item that makes `name` an alias of `target`.
fn declaration(program: &Program<'_>, target: &Target, name: &Name) -> Option<Code> {
    let (module, root) = (target.module, &target.path[0]);
    let import = |path: &str| Code::new("use").text(path).text("as").name(name).text(";");
    // Another crate's macro that makes items may make a `Vec` too.
    let has_unseen_items =
        program.calls_unknown_macro() && !program.resolution.maybe_defined.is_empty();
    let is_unhidden = !program.survey.lacks_prelude
        && !has_unseen_items
        && !paths::may_define(program, module, root);
    let can_import_bare = is_unhidden
        && program.settings.is_at_least(Edition::E2018)
        && program.settings.has_rust(versions::UNIFORM_PATHS);
    match &target.path[..] {
        [only] if target.is_macro && !can_import_macro(program, module, only) => None,
        [only] if target.is_macro && can_import_bare => Some(import(only)),
        [only] if target.is_macro => Some(import(&format!("std::{only}"))),
        _ if target.is_macro => None,
        [only] if standard_library::is_primitive(only) || only == "String" => {
            is_unhidden.then(|| Code::new("type").name(name).text("=").text(only).text(";"))
        }
        [only] => {
            let is_prelude = standard_library::is_predefined(only)
                && !standard_library::CRATES.contains(&only.as_str());
            (is_prelude && can_import_bare).then(|| import(only))
        }
        path => (brings_no_methods(path) && paths::can_import_from(program, module, root))
            .then(|| import(&path.join("::"))),
    }
}

fn can_import_macro(program: &Program<'_>, module: ScopeId, name: &Name) -> bool {
    // Through an import, `panic!` would lose its caller's edition, and `line!` its place.
    let is_plain = !known_macros::formats_by_edition(name)
        && matches!(
            known_macros::standard(name),
            Some(MacroInput::Format(_) | MacroInput::Elements)
        );
    is_plain
        && program.settings.has_rust(versions::STD_MACRO_IMPORTS)
        && program.has_std_macro(name)
        && paths::can_import_from(program, module, &"std".into())
}

/// Importing a trait would bring its methods into scope.
fn brings_no_methods(path: &[Name]) -> bool {
    let is_lower_case = path
        .last()
        .is_some_and(|last| last.starts_with(char::is_lowercase));
    !standard_library::may_be_trait(path) || (is_lower_case && !standard_library::is_rooted(path))
}
