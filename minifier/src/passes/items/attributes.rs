//! Removes attributes that only affect warnings, documentation or inlining, and merges `derive`s.

use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::scan::attributes;

use crate::text::token::Extent;

/// Lints that are no errors by default. Allowing any other may be what lets the program compile.
#[rustfmt::skip]
const HARMLESS_LINTS: [&str; 26] = [
    "bad_style", "bare_trait_objects", "clippy", "dead_code", "deprecated", "dropping_copy_types",
    "dropping_references", "ellipsis_inclusive_range_patterns", "improper_ctypes",
    "irrefutable_let_patterns", "nonstandard_style", "path_statements", "private_bounds",
    "private_interfaces", "redundant_semicolons", "renamed_and_removed_lints", "rust_2018_idioms",
    "rustdoc", "stable_features", "type_alias_bounds", "unconditional_recursion", "unexpected_cfgs",
    "unknown_lints", "unsafe_code", "warnings", "while_true",
];
const HARMLESS_LINT_FAMILIES: [&str; 5] =
    ["unused", "unreachable_", "non_", "missing_", "trivial_"];

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let tree = &program.tree;
    // The derive list of the item that the last attribute belonged to.
    let mut earlier_derive: Option<(usize, usize)> = None;
    for (node, open) in program.editable_attributes() {
        let extent = program.extent(node);
        if attributes::unwrapped(tree, open)
            .iter()
            .all(|meta| is_needless(program, meta))
        {
            edits.offer(program, Edit::deleting(extent));
            // In one list with `Copy`, `Clone` copies, and skips a field's own `clone`.
        } else if tree.reads(open + 1, &["derive", "("]) && !program.defines_method("clone") {
            let close = tree.partner(open + 2);
            match earlier_derive.replace((program.parent(node), close)) {
                Some((item, earlier))
                    if item == program.parent(node)
                        && earlier + 2 == extent.start
                        && tree.text_before(earlier) != "," =>
                {
                    edits.offer(program, Edit::replacing(earlier..open + 3, Code::new(",")));
                }
                _ => {}
            }
        }
    }
}

fn is_needless(program: &Program<'_>, meta: &Extent) -> bool {
    let arguments = attributes::arguments(&program.tree, meta);
    let is_harmless = |lint: &Extent| {
        let name = program.text(lint.start);
        name == "reason"
            || HARMLESS_LINTS.contains(&name)
            || HARMLESS_LINT_FAMILIES
                .iter()
                .any(|family| name.starts_with(family))
    };
    match program.text(meta.start) {
        "allow" | "warn" | "expect" => arguments.iter().all(is_harmless),
        "doc"
        | "cold"
        | "must_use"
        | "deprecated"
        | "rustfmt"
        | "clippy"
        | "diagnostic"
        | "automatically_derived"
        | "debugger_visualizer" => true,
        // `always` and `never` are orders rather than hints, and someone has measured them.
        "inline" | "derive" => arguments.is_empty(),
        "non_exhaustive" => !program.pins.has_outside_users,
        _ => false,
    }
}
