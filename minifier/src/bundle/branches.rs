//! The branches of `cfg_if!`, so that those that are off bring in no files.

use super::edits::Edits;
use super::layout::{Layout, Zone};
use crate::scan::cfg::{Known, evaluate};
use crate::text::token::Extent;

struct Branch {
    holds: Option<bool>,
    body: Extent,
}

/// Puts the chosen branch in the place of the call at `name`, and then says so. If the choice is
/// not known, it empties the branches that are off.
pub(super) fn settle(layout: &Layout, name: usize, known: Known<'_>, edits: &mut Edits) -> bool {
    let call = (layout.macro_call_at(name)).filter(|_| layout.zone(name) == Zone::Code);
    let Some((open, branches)) = call.and_then(|it| Some((it, branches(layout, it, known)?)))
    else {
        return false;
    };
    let start = layout.path_start(name);
    let end = layout.skip(open) + usize::from(layout.text(layout.skip(open)) == ";");
    let chosen = branches.iter().find(|it| it.holds != Some(false));
    // Among statements, a branch's last expression would need the call's `;`.
    let is_item = layout.parent(name) == layout.modules(name).next()
        && layout.can_start_item(start)
        && layout.attributes(start).next().is_none();
    if is_item && chosen.is_none_or(|it| it.holds == Some(true)) {
        let body = chosen.map_or(0..0, |it| it.body.clone());
        edits.splice(layout.item_start(start)..end, layout.tokens[body].to_vec());
        return true;
    }
    let mut is_decided = false;
    for Branch { holds, body } in branches {
        if (is_decided || holds == Some(false)) && !body.is_empty() {
            edits.remove(body);
        }
        is_decided |= holds == Some(true);
    }
    false
}

/// Reads `if #[cfg(…)] {…} else if #[cfg(…)] {…} else {…}`.
fn branches(layout: &Layout, open: usize, known: Known<'_>) -> Option<Vec<Branch>> {
    let mut branches: Vec<Branch> = Vec::new();
    let mut at = open + 1;
    loop {
        let mut holds = Some(true);
        if layout.reads(at, &["if", "#", "[", "cfg", "("]) {
            holds = evaluate(layout, layout.inside(at + 4), known);
            at = layout.skip(at + 2);
        } else if branches.is_empty() {
            return None;
        }
        let body = (layout.text(at) == "{").then(|| layout.inside(at))?;
        branches.push(Branch { holds, body });
        at = layout.skip(at);
        if layout.text(at) != "else" {
            return (at == layout.partner(open)).then_some(branches);
        }
        at += 1;
    }
}
