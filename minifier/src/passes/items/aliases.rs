//! Names a long path or macro that a module repeats, with `use .. as` or `type`.

use crate::analysis::program::Program;
use crate::api::options::Edition;
use crate::edit::paths::{self, Reference};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{ForeignPath, ScopeId};
use crate::scan::known_macros;
use crate::scan::standard_library;
use crate::text::token::Extent;
use std::collections::BTreeMap;

/// One-letter names are few, so in a large program an alias may get two letters, or take one from
/// something else. It must pay even then.
const CROWDED_ITEMS: usize = 50;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut groups: BTreeMap<(ScopeId, ForeignPath, bool), Vec<Extent>> = BTreeMap::new();
    for Reference {
        module,
        node,
        prefixes,
        is_macro,
    } in paths::references(program)
    {
        let last = prefixes.len().saturating_sub(1);
        for (index, (extent, full)) in prefixes.into_iter().enumerate() {
            // An alias must mean the same as the import that the path starts with, under every `cfg`.
            let is_stable = full.len() == extent.len().div_ceil(3)
                || program.is_unconditional_import(extent.start);
            let is_conditional = program
                .index
                .ancestors(node)
                .take_while(|&outer| {
                    program.resolution.scopes.scopes[module]
                        .owner
                        .is_none_or(|owner| outer != program.resolution.symbols[owner].node)
                })
                .any(|outer| program.index.nodes[outer].is_conditional);
            // Under a glob, `u8::` may start at a module.
            let may_be_module = program.text(extent.end) == ":"
                && standard_library::is_primitive(&full[0])
                && program
                    .resolution
                    .scopes
                    .scopes
                    .iter()
                    .any(|scope| !scope.globs.is_empty());
            if !may_be_module
                && is_stable
                && !(is_conditional && full.len() > 1)
                && extent.clone().map(|at| program.width(at)).sum::<usize>() > 2
            {
                groups
                    .entry((module, full, is_macro && index == last))
                    .or_default()
                    .push(extent);
            }
        }
    }
    let candidates = groups.iter().filter(|(_, uses)| uses.len() > 1).filter_map(
        |((module, full, is_macro), uses)| alias(program, *module, full, *is_macro, uses),
    );
    let mut candidates: Vec<(isize, Edit)> = candidates
        .map(|edit| (edit.saving(program), edit))
        .collect();
    candidates.sort_by_key(|(saving, _)| -saving);
    edits.offer_all(program, candidates.into_iter().map(|(_, edit)| edit));
}

fn alias(
    program: &Program<'_>,
    module: ScopeId,
    full: &ForeignPath,
    is_macro: bool,
    uses: &[Extent],
) -> Option<Edit> {
    let name = program.placeholder('A', uses[0].start * 4 + uses[0].len() / 3 % 4)?;
    let (root, settings) = (&full[0], program.settings);
    let has_uniform_paths = settings.is_at_least(Edition::E2018);
    let import = |path: &str| Code::new("use").text(path).text("as").name(&name).text(";");
    let may_be_redefined =
        program.calls_unknown_macro() && !program.resolution.maybe_defined.is_empty();
    let is_unhidden =
        program.items_named(root) == 0 && !may_be_redefined && !program.survey.lacks_prelude;
    let declaration = match &full[..] {
        [only] if is_macro => {
            // Through an import, these lose the edition of their caller or the place of their call.
            let is_plain = !known_macros::formats_by_edition(only)
                && matches!(
                    known_macros::standard(only)?,
                    known_macros::MacroInput::Format(_) | known_macros::MacroInput::Elements
                );
            (is_plain && program.has_std_macro(only) && program.items_named("std") == 0).then(
                || {
                    import(&if has_uniform_paths && is_unhidden {
                        only.to_string()
                    } else {
                        format!("std::{only}")
                    })
                },
            )?
        }
        _ if is_macro => return None,
        [only] if standard_library::is_primitive(only) || only == "String" => {
            is_unhidden.then(|| Code::new("type").name(&name).text("=").text(only).text(";"))?
        }
        [only] => (is_unhidden
            && has_uniform_paths
            && standard_library::is_predefined(only)
            && !standard_library::CRATES.contains(&only.as_str()))
        .then(|| import(only))?,
        // Importing a trait would bring its methods into scope.
        _ => {
            let is_type_or_module = !standard_library::may_be_trait(full)
                || full.last().is_some_and(|last| {
                    last.starts_with(char::is_lowercase) && !standard_library::is_rooted(full)
                });
            (is_type_or_module && paths::can_name_crate(program, 0, 0, root))
                .then(|| import(&full.join("::")))?
        }
    };
    let has_other_imports = program.resolution.scopes.scopes[module]
        .names
        .values()
        .flatten()
        .any(|&symbol| program.role(symbol) == crate::resolve::Role::Import);
    let merged =
        if declaration.tokens()[0].is("use") && has_other_imports && settings.runs("merge-uses") {
            2
        } else {
            0
        };
    let crowding = if program.resolution.scopes.scopes[module].names.len() > CROWDED_ITEMS {
        uses.len() as isize + 1
    } else {
        0
    };
    let edit = paths::appended(program, module, declaration)?.bonus(merged - crowding);
    Some(uses.iter().fold(edit, |edit, extent| {
        edit.replace(extent.clone(), Code::default().name(&name))
    }))
}
