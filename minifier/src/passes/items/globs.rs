//! Imports all of a module with `*`, in place of a list of its names and of paths through it.

use crate::analysis::program::Program;
use crate::edit::imports;
use crate::edit::paths::{self, Reference};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::pin::Reason;
use crate::resolve::{ForeignPath, Role, SymbolId};
use crate::scan::standard_library;
use crate::text::token::{Extent, Name};
use std::collections::{BTreeMap, BTreeSet};

/// A glob over one foreign module, in the root module.
pub(crate) struct Candidate {
    pub module: ForeignPath,
    pub edit: Edit,
    /// The list of std's names proves that it hides nothing and brings in no new trait.
    pub is_proven: bool,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    // Each glob changes what the next may do, so there is one a round.
    if let Some(best) = candidates(program)
        .into_iter()
        .find(|candidate| candidate.is_proven)
    {
        edits.offer(program, best.edit);
    }
}

#[derive(Default)]
struct Through {
    leaves: Vec<SymbolId>,
    /// The tokens before the last segment, in paths that go through the module.
    qualifiers: Vec<(Extent, Name)>,
}

/// The globs that would save bytes, the best first.
pub(crate) fn candidates(program: &Program<'_>) -> Vec<Candidate> {
    let all = &program.resolution.scopes;
    let has_plain_root =
        program.pins.mentions.extents.is_empty() && !program.pins.has_outside_users;
    let is_globbed = program
        .resolution
        .import_targets
        .iter()
        .any(|(&import, targets)| program.role(import) == Role::Glob && targets.own.contains(&0));
    if !has_plain_root || is_globbed {
        return Vec::new();
    }
    let mut modules: BTreeMap<ForeignPath, Through> = BTreeMap::new();
    let mut leaves: Vec<SymbolId> = all.scopes[0].names.values().flatten().copied().collect();
    leaves.sort_unstable();
    for symbol in leaves {
        let is_plain = program.pins.reason(symbol) == Some(Reason::Foreign)
            && program.is_editable(program.resolution.symbols[symbol].node)
            && !program.has_attributes(program.resolution.symbols[symbol].node);
        let is_used_in_import = program.uses(symbol).iter().any(|occurrence| {
            matches!(
                program.syntax(program.node_at(occurrence.token)),
                crate::syntax::Syntax::Item(syn::Item::Use(_))
            )
        });
        if let Some([full]) = program
            .resolution
            .import_targets
            .get(&symbol)
            .map(|targets| &targets.foreign[..])
            .filter(|_| is_plain && !is_used_in_import && !all.entries[symbol].is_public)
            && full.len() > 1
            && program.items_named(&program.resolution.symbols[symbol].name) == 1
        {
            modules
                .entry(full[..full.len() - 1].into())
                .or_default()
                .leaves
                .push(symbol);
        }
    }
    for Reference { node, prefixes, .. } in
        paths::references(program).filter(|reference| reference.module == 0 && !reference.is_macro)
    {
        for pair in prefixes.windows(2) {
            let (extent, module, name) =
                (pair[0].0.clone(), &pair[0].1, &pair[1].1[pair[0].1.len()]);
            let is_conditional = program
                .index
                .ancestors(node)
                .any(|outer| program.index.nodes[outer].is_conditional);
            if program.items_named(name) == 0
                && program.locals_named(node, name) == 0
                && !is_conditional
            {
                modules
                    .entry(module.clone())
                    .or_default()
                    .qualifiers
                    .push((extent.start..extent.end + 2, name.clone()));
            }
        }
    }
    let mut found: Vec<Candidate> = modules
        .iter()
        .filter_map(|(module, through)| candidate(program, module, through))
        .filter(|candidate| candidate.edit.saving(program) > 0)
        .collect();
    found.sort_by_key(|candidate| -candidate.edit.saving(program));
    found
}

fn candidate(program: &Program<'_>, module: &ForeignPath, through: &Through) -> Option<Candidate> {
    paths::can_name_crate(program, 0, 0, &module[0]).then_some(())?;
    let all = &program.resolution.scopes;
    let is_there = all.scopes[0].globs.iter().any(|glob| {
        program.resolution.import_targets[glob]
            .foreign
            .contains(module)
    });
    let mut edit = through
        .qualifiers
        .iter()
        .fold(Edit::default(), |edit, (extent, _)| {
            edit.delete(extent.clone())
        });
    // An import of the module itself is not needed once no path goes through it.
    let is_spent = |leaf: SymbolId| {
        let is_module = program
            .resolution
            .import_targets
            .get(&leaf)
            .is_some_and(|targets| targets.foreign.contains(module))
            && program.role(leaf) == Role::Import
            && !all.entries[leaf].is_public;
        is_module
            && program.uses(leaf).iter().all(|occurrence| {
                through
                    .qualifiers
                    .iter()
                    .any(|(extent, _)| extent.start == occurrence.token)
            })
    };
    let dropped: BTreeSet<SymbolId> = all.scopes[0]
        .names
        .values()
        .flatten()
        .copied()
        .filter(|&leaf| {
            is_spent(leaf) && program.is_editable(program.resolution.symbols[leaf].node)
        })
        .chain(through.leaves.iter().copied())
        .collect();
    let nodes: BTreeSet<usize> = dropped
        .iter()
        .map(|&leaf| program.resolution.symbols[leaf].node)
        .collect();
    for node in nodes {
        edit = edit.and(imports::retaining(program, node, |leaf| {
            !dropped.contains(&leaf)
        })?);
    }
    let remaining = (0..all.entries.len())
        .filter(|leaf| all.entries[*leaf].scope == 0 && !dropped.contains(leaf))
        .filter_map(|leaf| all.entries[leaf].import.as_ref());
    // Merging the new `use` into another will save their common start.
    let shared = remaining
        .map(|import| {
            import
                .path
                .iter()
                .zip(module.iter())
                .take_while(|((name, _), part)| name == *part)
                .map(|((name, _), _)| name.len() + 2)
                .sum::<usize>()
                + 2
        })
        .max();
    if !is_there {
        edit = edit
            .and(paths::appended(
                program,
                0,
                Code::new(&format!("use {}::*;", module.join("::"))),
            )?)
            .bonus(
                shared
                    .filter(|_| program.settings.runs("merge-uses"))
                    .unwrap_or(0) as isize,
            );
    }
    let names = through
        .leaves
        .iter()
        .map(|&leaf| &program.resolution.symbols[leaf].name)
        .chain(through.qualifiers.iter().map(|(_, name)| name));
    Some(Candidate {
        module: module.clone(),
        edit,
        is_proven: is_proven(program, module, &names.collect()),
    })
}

fn is_proven(program: &Program<'_>, path: &ForeignPath, wanted: &BTreeSet<&Name>) -> bool {
    let (all, Some(module)) = (&program.resolution.scopes, standard_library::module(path)) else {
        return false;
    };
    let is_imported = |name: &str| {
        all.scopes[0]
            .names
            .get(name)
            .into_iter()
            .flatten()
            .any(|leaf| {
                program
                    .resolution
                    .import_targets
                    .get(leaf)
                    .is_some_and(|targets| {
                        targets.foreign.iter().any(|full| full.starts_with(path))
                    })
            })
    };
    let brings_no_trait = module.iter().all(|(name, &is_trait)| {
        !is_trait || is_imported(name) || ["Eq", "Ord", "PartialEq", "PartialOrd"].contains(name)
    });
    let hides_nothing = module.keys().all(|&name| {
        !program.resolution.foreign_names.contains(name)
            || (name.starts_with(['E', 'O', 'P'])
                && path[1] == "cmp"
                && standard_library::is_predefined(name))
    });
    // A name from another glob could be in both, or be the one that is found.
    let others = all
        .scopes
        .iter()
        .filter(|scope| scope.module == 0)
        .flat_map(|scope| &scope.globs)
        .map(|glob| &program.resolution.import_targets[glob]);
    let is_apart = |targets: &crate::resolve::Targets| {
        let is_std_apart = |other: &ForeignPath| {
            other == path
                || standard_library::module(other).is_some_and(|other| {
                    wanted.iter().all(|name| !other.contains_key(name.as_str()))
                })
        };
        let is_own_apart = |&own: &SymbolId| {
            program.role(own) == Role::Enum
                && module.keys().all(|name| {
                    all.entries[own]
                        .members
                        .is_some_and(|members| !all.scopes[members].names.contains_key(*name))
                })
        };
        targets.foreign.iter().all(is_std_apart) && targets.own.iter().all(is_own_apart)
    };
    // A constant would turn a variable of its name into a comparison.
    let captures_binding = program.resolution.symbols.iter().any(|symbol| {
        symbol.role == Role::Variable
            && symbol.name.starts_with(char::is_uppercase)
            && module.contains_key(symbol.name.as_str())
    });
    brings_no_trait
        && hides_nothing
        && !captures_binding
        && wanted.iter().all(|name| module.contains_key(name.as_str()))
        && others.into_iter().all(is_apart)
}
