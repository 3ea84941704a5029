//! Keeps the grouping of a macro's fragments when its expansion is written out.

use crate::analysis::program::Program;
use crate::syntax::stream::{self, Grouping};
use crate::syntax::table::is_invisible;
use crate::text::token::{Kind, Token};

/// What must be written for the invisible delimiter at `at`: `$e * 2` with `1 + 1` is `(1 + 1) * 2`.
pub(crate) fn visible_delimiter(program: &Program<'_>, at: usize) -> &'static str {
    let tree = &program.tree;
    let (open, close) = (at.min(tree.partner(at)), at.max(tree.partner(at)));
    let (before, after) = (tree.text_before(open), tree.text(close + 1));
    let is_path = || {
        tree.inside(open).all(|inner| {
            let token: &Token = program.token(inner);
            token.kind == Kind::Ident && !token.is_any(&["as", "break", "dyn", "return"])
                || token.is(":")
                || is_invisible(token)
        })
    };
    let is_one_tree = tree.skip(open + 1) == close && !is_invisible(program.token(open + 1));
    let is_set_apart =
        matches!(before, "(" | "[" | "," | "$expr") && matches!(after, ")" | "]" | "," | ";" | "$");
    let pair: [&str; 2] = match tree.text(open) {
        "$expr" if !is_one_tree && !is_set_apart && !is_path() => ["(", ")"],
        "$pat" if is_set_apart => ["", ""],
        _ if matches!(stream::grouping(tree, open), Grouping::Parentheses) => ["(", ")"],
        "$ty" if before == "&" && tree.inside(open).any(|at| tree.text(at) == "+") => ["(", ")"],
        "$ty" if tree.reads(close + 1, &[":", ":"]) && !is_path() => ["<", ">"],
        _ => ["", ""],
    };
    pair[usize::from(at == close)]
}
