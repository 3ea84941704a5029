//! Removes test code, and whatever else is under a `cfg` that can never hold.

use crate::analysis::program::Program;
use crate::edit::{Edit, Edits};
use crate::scan::cfg;
use crate::syntax::{NodeId, Syntax};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let keeps_tests = program.settings.options.keep_tests;
    let known = |name: &str, value: Option<&str>| {
        (name == "doctest" || (name == "test" && !keeps_tests))
            .then_some(false)
            .filter(|_| value.is_none())
    };
    let tree = &program.tree;
    for (node, open) in program.editable_attributes() {
        let extent = program.extent(node);
        let condition = || {
            tree.split_at_commas(tree.inside(open + 2))
                .into_iter()
                .next()
        };
        let holds = || cfg::evaluate(tree, condition()?, &known);
        let is_own = program
            .index
            .attributes(program.parent(node))
            .any(|own| own == open);
        let edit = match (tree.text(open + 1), tree.text(open + 2)) {
            ("test" | "bench", "]") if !keeps_tests && is_own => {
                removal(program, program.parent(node))
            }
            ("cfg", "(") if is_own && holds() == Some(false) => {
                removal(program, program.parent(node))
            }
            ("cfg", "(") if holds() == Some(true) => Some(Edit::deleting(extent)),
            ("cfg_attr", "(") if holds() == Some(false) => Some(Edit::deleting(extent)),
            _ => None,
        };
        edits.offer_all(program, edit);
    }
    // The input of a procedural macro has no nodes, but `cfg` comes before any macro runs.
    for (node, _) in program
        .editable()
        .filter(|(_, syntax)| matches!(syntax, Syntax::Opaque))
    {
        let extent = program.extent(node);
        if !keeps_tests
            && !extent.is_empty()
            && tree.reads(extent.start, &["#", "[", "cfg", "(", "test", ")"])
        {
            edits.offer(program, Edit::deleting(extent));
        }
    }
}

fn removal(program: &Program<'_>, holder: NodeId) -> Option<Edit> {
    let whole = match (
        program.syntax(holder),
        program.syntax(program.parent(holder)),
    ) {
        (Syntax::Expr(_), Syntax::Stmt(syn::Stmt::Expr(..))) => program.parent(holder),
        (
            Syntax::Item(_)
            | Syntax::ImplItem(_)
            | Syntax::TraitItem(_)
            | Syntax::ForeignItem(_)
            | Syntax::Stmt(_)
            | Syntax::Arm(_),
            _,
        ) => holder,
        (Syntax::Field(_) | Syntax::Variant(_), _) => {
            let extent = program.extent(holder);
            return Some(Edit::deleting(
                extent.start..extent.end + usize::from(program.text(extent.end) == ","),
            ));
        }
        _ => return None,
    };
    Some(Edit::deleting(program.extent(whole)))
}
