//! Marks the spaces that a macro could see, going by the macros' names alone.
//! Where a program is parsed, its expansions give a finer answer; see [`settled`].

use crate::analysis::program::Program;
use crate::scan::attributes;
use crate::scan::known_macros;
use crate::scan::outline::Outline;
use crate::text::token::{Extent, Kind, Name, Token, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn mark(tokens: &mut [Token], outline: &Outline, is_library: bool) {
    for (extent, is_passed_on) in visible_spacing(&outline.tree(tokens), outline, is_library) {
        // The gap after the last token shows only if a macro puts something after it.
        tokens[extent.end - 1].spaced &= is_passed_on;
        tokens[extent]
            .iter_mut()
            .for_each(|token| token.space_matters = true);
    }
}

fn visible_spacing(tree: &Tree<'_>, outline: &Outline, is_library: bool) -> Vec<(Extent, bool)> {
    let Outline {
        survey,
        definitions,
        ..
    } = outline;
    // Whether a call shows its input, unless through a macro of the program's own.
    let quotes = |index: usize, open: usize| match known_macros::at(tree, index, survey) {
        Some(_) => known_macros::quotes_input(
            tree,
            tree.text(index),
            open,
            survey.catches_panics || is_library,
        ),
        None => {
            tree.text_before(index) == "$" || !definitions.contains_key(&tree.tokens[index].name())
        }
    };

    let mut callers: FxHashMap<Name, Vec<&Name>> = FxHashMap::default();
    let mut pending: Vec<&Name> = Vec::new();
    for (name, bodies) in definitions {
        for index in bodies.iter().cloned().flatten() {
            match tree.macro_call_at(index) {
                Some(open) if quotes(index, open) => pending.push(name),
                Some(_) => callers
                    .entry(tree.tokens[index].name())
                    .or_default()
                    .push(name),
                None => {}
            }
        }
    }
    let mut quoting: FxHashSet<&Name> = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if quoting.insert(name) {
            pending.extend(callers.get(name).into_iter().flatten());
        }
    }

    let mut extents = Vec::new();
    let mut index = 0;
    while index < tree.tokens.len() {
        let mut is_passed_on = false;
        let extent = if let Some(open) = tree.macro_call_at(index) {
            is_passed_on = known_macros::at(tree, index, survey).is_none();
            (quoting.contains(&tree.tokens[index].name()) || quotes(index, open))
                .then(|| tree.inside(open))
        } else {
            let open = tree
                .attribute_at(index)
                .filter(|&open| attributes::is_procedural(tree, open));
            open.filter(|&open| tree.text(open + 1) != "derive")
                .map(|open| tree.inside(open))
        };
        index = extent.as_ref().map_or(index + 1, |extent| extent.end);
        extents.extend(
            extent
                .filter(|extent| !extent.is_empty())
                .map(|extent| (extent, is_passed_on)),
        );
    }
    extents
}

/// The program's tokens, marked by where its expansions really put them.
pub(crate) fn settled(program: &Program<'_>) -> Vec<Token> {
    let mut is_unseen = vec![false; program.table.source_len()];
    program
        .pins
        .mentions
        .extents
        .iter()
        .cloned()
        .flatten()
        .for_each(|id| is_unseen[program.table.source(id)] = true);
    // The renamer may write `field: value` for `field`, and a full `Vec` would be copied for that.
    let room = 2 * program.resolution.field_inits.len();
    let mut tokens = Vec::with_capacity(program.source().len() + room);
    tokens.extend_from_slice(program.source());
    tokens
        .iter_mut()
        .zip(is_unseen)
        .for_each(|(token, is_unseen)| token.space_matters &= is_unseen);
    program
        .index
        .quoted
        .iter()
        .cloned()
        .flatten()
        .for_each(|id| tokens[program.table.source(id)].space_matters = true);
    tokens
}

/// Joins `> >` and `> =`, which the parser splits again where generics end. Macros would not.
pub(crate) fn join_closing_angles(tokens: &mut [Token]) {
    let tree = Tree::new(tokens);
    let mut joins = Vec::new();
    let mut index = 0;
    while let [token, next, ..] = &tokens[index.min(tokens.len())..] {
        if let Some(open) = tree
            .macro_call_at(index)
            .or(tree.macro_definition_at(index))
            .or(tree.attribute_at(index))
        {
            index = tree.skip(open);
            continue;
        }
        let ends_arrow = index > 0 && tokens[index - 1].joined && !tokens[index - 1].is(">");
        if token.is(">")
            && next.kind == Kind::Punct
            && next.is_any(&[">", "="])
            && !next.joined
            && !ends_arrow
        {
            joins.push(index);
        }
        index += 1;
    }
    joins
        .into_iter()
        .for_each(|index| tokens[index].joined = true);
}
