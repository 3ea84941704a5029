//! Removes parentheses that precedence makes needless.

use crate::analysis::precedence::{self, Shape};
use crate::analysis::program::Program;
use crate::edit::{Edit, Edits};
use crate::syntax::Syntax;
use syn::{Expr, Pat, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let is_needless = match syntax {
            Syntax::Expr(Expr::Paren(paren)) => {
                // `(..)` is a value where `..` would be the rest of an assigned tuple, and a lone
                // string in parentheses is no format string.
                let is_special = matches!(
                    &*paren.expr,
                    Expr::Range(syn::ExprRange {
                        start: None,
                        end: None,
                        ..
                    })
                ) || program.is_format_string_position(node);
                let is_macro_statement = matches!(*paren.expr, Expr::Macro(_))
                    && matches!(
                        program.syntax(program.parent(node)),
                        Syntax::Stmt(syn::Stmt::Expr(..))
                    );
                let has_attributes =
                    !paren.attrs.is_empty() || program.text(program.extent(node).start + 1) == "#";
                // Of several pairs around one expression, all but the innermost go at once.
                let is_doubled = matches!(*paren.expr, Expr::Paren(_));
                if is_doubled && !has_attributes {
                    let extent = program.extent(node);
                    edits.offer(
                        program,
                        Edit::deleting(extent.start..extent.start + 1).delete_token(extent.end - 1),
                    );
                    continue;
                }
                !is_special
                    && !is_macro_statement
                    && !has_attributes
                    && !precedence::needs_parentheses(program, node, Shape::of(program, node + 1))
            }
            Syntax::Pat(Pat::Paren(paren)) => matches!(
                *paren.pat,
                Pat::Lit(_) | Pat::Wild(_) | Pat::Tuple(_) | Pat::TupleStruct(_) | Pat::Struct(_)
            ),
            Syntax::Type(Type::Paren(paren)) => {
                matches!(*paren.elem, Type::Path(_) | Type::Tuple(_))
                    && program.expr(program.parent(node)).is_none()
                    && program.text(program.extent(node).end) != "<"
            }
            _ => false,
        };
        if is_needless {
            let extent = program.extent(node);
            let edit = Edit::deleting(extent.start..extent.start + 1).delete_token(extent.end - 1);
            edits.offer(
                program,
                edit.guard_around(&extent)
                    .guard(extent.start + 1..extent.start + 2)
                    .guard(extent.end - 2..extent.end - 1),
            );
        }
    }
}
