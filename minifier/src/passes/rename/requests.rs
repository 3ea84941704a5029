//! Turns what the resolver found into requests for the allocator.

use super::allocate::{Case, Claim, Request};
use crate::analysis::program::Program;
use crate::resolve::union_find::UnionFind;
use crate::resolve::{Constraint, Role, Space, SymbolId};
use crate::scan::standard_library;
use crate::text::token::Name;
use rustc_hash::{FxHashMap, FxHashSet};

/// Names that nothing new may be called.
///
/// A variable named like a constant, a unit struct or a variant becomes a comparison, wherever
/// that item is and also in code that std's macros write. So new variables start in lower case
/// and new constants in upper case, and each avoids the other's kept names.
pub(super) struct Reserved<'p> {
    program: &'p Program<'p>,
    by_case: FxHashSet<(Name, Case)>,
}

impl Reserved<'_> {
    pub fn holds(&self, name: &str, case: Case) -> bool {
        let program = self.program;
        if case == Case::Lifetime {
            return program
                .pins
                .mentions
                .names
                .contains(format!("'{name}").as_str())
                || program.index.macros.keywords.contains(name);
        }
        program.resolution.foreign_names.contains(name)
            || program.resolution.named_arguments.contains(name)
            || program.pins.mentions.names.contains(name)
            || program.index.macros.keywords.contains(name)
            || self.by_case.contains(&(name.into(), case))
            || (name.len() > 1 && standard_library::is_predefined(name))
    }
}

fn case_of(program: &Program<'_>, symbol: SymbolId) -> Case {
    match program.role(symbol) {
        Role::Variable => Case::Lower,
        Role::Lifetime | Role::Label => Case::Lifetime,
        Role::Import => {
            let targets = program.resolution.import_targets.get(&symbol);
            let is_plain = targets.is_some_and(|targets| {
                targets.foreign.is_empty()
                    && !targets
                        .own
                        .iter()
                        .any(|&target| program.role(target).is_pattern())
            });
            if is_plain { Case::Either } else { Case::Upper }
        }
        role if role.is_pattern() => Case::Upper,
        _ => Case::Either,
    }
}

/// One request for each symbol; only those of the classes' leaders have any claims.
pub(super) fn gather<'p>(program: &'p Program<'p>) -> (Vec<Request>, Reserved<'p>) {
    let (names, classes) = (program.resolution, &program.pins.classes);
    let mut requests: Vec<Request> = names.symbols.iter().map(|_| Request::default()).collect();
    for (symbol, declared) in names.symbols.iter().enumerate() {
        let (request, case) = (&mut requests[classes[symbol]], case_of(program, symbol));
        let is_torn = request.case != Case::Either && case != Case::Either && case != request.case;
        if case != Case::Either {
            request.case = case;
        }
        if is_torn || program.pins.reason(symbol).is_some() || declared.role == Role::Glob {
            request.kept = Some(declared.name.trim_start_matches('\'').into());
        }
        if classes[symbol] != symbol {
            requests[symbol].kept = Some(Name::default());
        }
    }
    let mut by_case: FxHashSet<(Name, Case)> = FxHashSet::default();
    for (symbol, declared) in names
        .symbols
        .iter()
        .enumerate()
        .filter(|(symbol, _)| requests[classes[*symbol]].kept.is_some())
    {
        match case_of(program, symbol) {
            Case::Lower => by_case.insert((declared.name.clone(), Case::Upper)),
            Case::Upper => by_case.insert((declared.name.clone(), Case::Lower)),
            Case::Either | Case::Lifetime => false,
        };
    }

    let mut is_counted = vec![false; program.table.source_len()];
    for occurrence in &names.occurrences {
        let was_counted = std::mem::replace(
            &mut is_counted[program.table.source(occurrence.token)],
            true,
        );
        requests[classes[occurrence.symbol]].uses +=
            usize::from(!was_counted || occurrence.is_capture);
    }
    add_claims(program, &mut requests);
    prefer_field_names(program, &mut requests);
    (requests, Reserved { program, by_case })
}

fn add_claims(program: &Program<'_>, requests: &mut [Request]) {
    let (names, all) = (program.resolution, &program.resolution.scopes);
    // Scopes that a glob connects count as one.
    let mut sets = UnionFind::new(all.scopes.len());
    for (scope, glob) in all
        .scopes
        .iter()
        .enumerate()
        .flat_map(|(scope, contents)| contents.globs.iter().map(move |glob| (scope, glob)))
    {
        let targets = names
            .import_targets
            .get(glob)
            .into_iter()
            .flat_map(|targets| &targets.own);
        targets
            .filter_map(|&target| all.entries[target].members)
            .for_each(|members| sets.join(scope, members));
    }
    let groups = sets.into_leaders();
    // As a generic argument, a const parameter loses to any type of its name. So all types count as
    // used at one imaginary place, at which every const parameter is visible.
    const ARGUMENTS: u8 = u8::MAX;
    for (symbol, declared) in names.symbols.iter().enumerate() {
        let claims = &mut requests[program.pins.classes[symbol]].claims;
        if declared.role == Role::ConstParameter {
            claims.push(Claim::Stretch {
                track: ARGUMENTS,
                live: symbol as u32..=symbol as u32,
                visible: 0..=0,
            });
        } else if all
            .entries
            .get(symbol)
            .is_some_and(|entry| entry.spaces().contains(&Space::Type))
        {
            claims.push(Claim::UsedAt {
                track: ARGUMENTS,
                position: 0,
            });
        }
    }
    for (symbol, constraint) in &names.constraints {
        requests[program.pins.classes[*symbol]]
            .claims
            .push(match constraint {
                Constraint::InScope(scope, space) => {
                    Claim::Group(groups.get(*scope).copied().unwrap_or(*scope), *space as u8)
                }
                Constraint::Local {
                    space,
                    live,
                    visible,
                } => Claim::Stretch {
                    track: *space as u8,
                    live: live.clone(),
                    visible: visible.clone(),
                },
                Constraint::UsedAt(space, position) => Claim::UsedAt {
                    track: *space as u8,
                    position: *position,
                },
            });
    }
}

/// A variable named like its field is written once, not as `field: variable`.
fn prefer_field_names(program: &Program<'_>, requests: &mut [Request]) {
    let mut sites: FxHashMap<(SymbolId, &str), usize> = FxHashMap::default();
    for init in program
        .resolution
        .field_inits
        .iter()
        .filter(|init| init.value < program.table.source_len())
    {
        let field = program.text(init.field);
        if let Some(symbol) = program
            .own(init.value)
            .filter(|&symbol| program.role(symbol) == Role::Variable)
        {
            *sites
                .entry((program.pins.classes[symbol], field))
                .or_default() += 1;
        }
    }
    let mut sites: Vec<((SymbolId, &str), usize)> = sites.into_iter().collect();
    sites.sort_by_key(|&((class, field), count)| (class, count, field));
    for ((class, field), count) in sites {
        let request = &mut requests[class];
        let pays = request.uses * field.len() < request.uses + count * (field.len() + 1);
        if pays
            && field.starts_with(|first: char| first.is_ascii_lowercase())
            && !field.contains('#')
        {
            request.preferred = Some(field.into());
        }
    }
}
