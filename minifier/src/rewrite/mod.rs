//! The rewrites, one a file. Each looks at the program and offers edits; none calls another.

mod aliases;
mod attributes;
mod braces;
mod commas;
mod conditions;
mod constants;
mod dead_code;
mod flatten;
mod fold;
mod formats;
mod functions;
mod globs;
mod idioms;
mod imports;
mod inline_lets;
mod literals;
mod macro_rules;
mod merge_lets;
mod merge_uses;
mod parentheses;
mod returns;
mod self_type;
mod semicolons;
mod signatures;
mod tails;
mod tests;
mod type_aliases;
mod visibility;

pub(crate) use globs::candidates as glob_candidates;
pub(crate) use tails::keep_statements;

use crate::edit::Edits;
use crate::program::Program;

pub(crate) struct Rewrite {
    /// The name for `--skip` and `--stats`.
    pub name: &'static str,
    /// It hides chances from the others, so it waits until they are done.
    pub is_late: bool,
    pub run: fn(&Program<'_>, &mut Edits),
}

const fn early(name: &'static str, run: fn(&Program<'_>, &mut Edits)) -> Rewrite {
    Rewrite {
        name,
        is_late: false,
        run,
    }
}

const fn late(name: &'static str, run: fn(&Program<'_>, &mut Edits)) -> Rewrite {
    Rewrite {
        name,
        is_late: true,
        run,
    }
}

/// Where two edits clash the earlier rewrite wins, so those that save most come first.
pub(crate) const REWRITES: [Rewrite; 27] = [
    early("tests", tests::run),
    early("dead-code", dead_code::run),
    early("attributes", attributes::run),
    early("macro-rules", macro_rules::run),
    early("constants", constants::run),
    early("fold", fold::run),
    early("functions", functions::run),
    early("flatten", flatten::run),
    early("inline-lets", inline_lets::run),
    early("returns", returns::run),
    early("visibility", visibility::run),
    early("signatures", signatures::run),
    early("self-type", self_type::run),
    early("braces", braces::run),
    early("parentheses", parentheses::run),
    early("semicolons", semicolons::run),
    early("formats", formats::run),
    early("literals", literals::run),
    late("type-aliases", type_aliases::run),
    late("conditions", conditions::run),
    late("idioms", idioms::run),
    late("merge-lets", merge_lets::run),
    late("globs", globs::run),
    late("imports", imports::run),
    late("aliases", aliases::run),
    late("merge-uses", merge_uses::run),
    early("commas", commas::run),
];
