//! Removes trailing commas, and those after match arms that end in a block.

use crate::analysis::precedence;
use crate::analysis::program::Program;
use crate::edit::{Edit, Edits};
use crate::syntax::Syntax;
use syn::{Expr, Item, Pat, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let source = program.source();
    for comma in (1..source.len()).filter(|&at| source[at].is(",")) {
        let is_trailing = matches!(
            program.text(comma + 1),
            ")" | "]" | "}" | ">" | "|" | "{" | ";"
        );
        if (is_trailing || source[comma - 1].is("}")) && is_needless(program, comma) {
            edits.offer(
                program,
                Edit::deleting(comma..comma + 1)
                    .guard(comma - 1..comma)
                    .guard(comma + 1..comma + 2),
            );
        }
    }
}

fn is_needless(program: &Program<'_>, comma: usize) -> bool {
    let (node, next) = (program.node_at(comma), program.text(comma + 1));
    let is_last = matches!(next, ")" | "]" | "}" | ">");
    let is_needless = match program.syntax(node) {
        // An arm that starts with an operator would continue a block before it.
        Syntax::Arm(arm) => next == "}" || (precedence::is_block_like(&arm.body) && next != "."),
        Syntax::Expr(Expr::Tuple(tuple)) => is_last && tuple.elems.len() > 1,
        Syntax::Type(Type::Tuple(tuple)) => is_last && tuple.elems.len() > 1,
        Syntax::Pat(Pat::Tuple(tuple)) => is_last && tuple.elems.len() > 1,
        Syntax::Expr(Expr::Closure(closure)) => {
            crate::syntax::stream::id(closure.inputs_end.span) == comma + 1
        }
        Syntax::Call(_) => {
            is_last
                && comma + 2 == program.extent(node).end
                && program
                    .call(node)
                    .is_some_and(|call| call.standard().is_some())
                && program.operands(node).count()
                    > 1 + usize::from(program.text(program.extent(node).start) == "assert")
                || is_last
                    && program
                        .call(node)
                        .and_then(|call| call.standard())
                        .is_some_and(|(name, ..)| name == "vec")
        }
        Syntax::Item(Item::Macro(_)) | Syntax::Opaque | Syntax::File => false,
        Syntax::Item(Item::Use(_)) => next == "}",
        Syntax::Attribute(_) => {
            next == ")" && program.text(program.extent(node).start + 2) == "derive"
        }
        // A `where` clause ends before the item's body, and is the only list that does.
        Syntax::Item(_) | Syntax::ImplItem(_) | Syntax::TraitItem(_) | Syntax::Generics(_)
            if matches!(next, "{" | ";") =>
        {
            next == ";" || !matches!(program.text(program.tree.skip(comma + 1)), ">" | ",")
        }
        _ => is_last,
    };
    is_needless && program.is_editable(node) && !program.pins.is_spelled_out[comma]
}
