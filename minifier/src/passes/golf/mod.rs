//! What a code golfer would write.
//!
//! Each rule asks a [`Golfer`] and makes [`Proposal`]s. At -O1 there are no types, and a rule
//! proposes only what syntax proves. At -O2 it also has rustc's types, and rustc judges the result.

mod branches;
mod choices;
mod constants;
mod displays;
mod exits;
mod expressions;
mod golfer;
pub(crate) mod idioms;
mod labels;
mod lets;
mod macros;
mod prints;
mod sharing;
mod tuples;

pub(crate) use golfer::{Effect, Golfer};

use super::{Rewrite, early, late};
use crate::analysis::program::Program;
use crate::edit::{Edit, Edits};
use crate::syntax::settings::Settings;
use crate::text::token::Extent;

pub(super) const EARLY: &[Rewrite] = &[
    early("prints", |program, edits| {
        offer(program, edits, prints::merged)
    }),
    early("branches", |program, edits| {
        offer(program, edits, control_flow)
    }),
];
pub(super) const LATE: &[Rewrite] = &[late("idioms", idioms::run)];

/// The passes that only -O2 has.
pub(crate) const TYPED_PASSES: [&str; 11] = [
    "macros",
    "tables",
    "expressions",
    "displays",
    "tuples",
    "typed-idioms",
    "unused-lets",
    "choices",
    "suffixes",
    "sharing",
    "line-ends",
];

type Rule = fn(&Golfer<'_>) -> Vec<Proposal>;

/// Where two proposals clash, the earlier rule wins.
const TYPED_RULES: [(&str, Rule); 13] = [
    ("macros", macros::expanded),
    ("tables", constants::moved),
    ("typed-idioms", idioms::typed),
    ("expressions", expressions::inlined),
    ("displays", displays::inlined),
    ("unused-lets", lets::unused),
    ("prints", prints::merged),
    ("branches", control_flow),
    ("choices", choices::hoisted),
    ("suffixes", lets::suffixed),
    ("tuples", tuples::unnamed),
    ("sharing", sharing::shared),
    ("line-ends", prints::line_ends),
];

pub(crate) struct Proposal {
    pub pass: &'static str,
    /// Which of the pass's rules made it. One that fails is not tried again in the same place.
    pub rule: usize,
    /// The code that it is about.
    pub extent: Extent,
    pub edit: Edit,
    /// `extent` is an expression whose replacement must have the same type.
    pub keeps_type: bool,
    /// Code that stays, but may get another type.
    pub retyped: Vec<Extent>,
    /// Its gain depends on later passes, so all of its rule are applied and the final size decides.
    pub is_measured: bool,
}

impl Proposal {
    /// The driver of the rules fills in the pass.
    pub fn new(rule: usize, extent: Extent, edit: Edit) -> Self {
        Self {
            pass: "",
            rule,
            extent,
            edit,
            keeps_type: false,
            retyped: Vec::new(),
            is_measured: false,
        }
    }

    pub fn measured(self) -> Self {
        Self {
            is_measured: true,
            ..self
        }
    }
}

fn control_flow(golfer: &Golfer<'_>) -> Vec<Proposal> {
    let rules: [Rule; 3] = [branches::simplified, exits::removed, labels::removed];
    let numbered = rules
        .into_iter()
        .zip((0..).step_by(10))
        .flat_map(|(rule, first)| {
            rule(golfer).into_iter().map(move |proposal| Proposal {
                rule: first + proposal.rule,
                ..proposal
            })
        });
    numbered.collect()
}

fn offer(program: &Program<'_>, edits: &mut Edits, rule: Rule) {
    let proposals = rule(&Golfer::new(program, None));
    edits.offer_all(program, proposals.into_iter().map(|proposal| proposal.edit));
}

pub(crate) fn has_typed_work(settings: &Settings<'_>) -> bool {
    TYPED_RULES.iter().any(|(pass, _)| settings.runs(pass))
}

pub(crate) fn typed_proposals(golfer: &Golfer<'_>) -> Vec<Proposal> {
    let program = golfer.program;
    // An allocator sees every `String` that is made, and `mod std` would pass for the real one.
    if program.survey.has_allocator || program.items_named("std") > 0 {
        return Vec::new();
    }
    let rules = TYPED_RULES
        .into_iter()
        .filter(|(pass, _)| program.settings.runs(pass));
    let proposals = rules.flat_map(|(pass, rule)| {
        // Under `#[fastout]` the macros must keep their names, and nothing may move in or out.
        let is_allowed = move |proposal: &Proposal| {
            !matches!(
                pass,
                "macros" | "tables" | "expressions" | "choices" | "line-ends"
            ) || !program.is_wrapped(program.node_at(proposal.extent.start))
        };
        rule(golfer)
            .into_iter()
            .filter(is_allowed)
            .map(move |proposal| Proposal { pass, ..proposal })
    });
    proposals.collect()
}
