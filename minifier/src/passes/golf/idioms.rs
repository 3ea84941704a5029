//! Swaps expressions for shorter ones that std makes the same.

use crate::analysis::kinds;
use crate::analysis::precedence::{self, Precedence, Shape};
use crate::analysis::program::Program;
use crate::edit::expression;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::{NodeId, Syntax};
use crate::text::literal;
use syn::{Expr, Lit};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let edit = match syntax {
            Syntax::Expr(Expr::Lit(syn::ExprLit {
                lit: Lit::Bool(value),
                attrs,
            })) if attrs.is_empty() => boolean(program, node, value.value),
            Syntax::Expr(Expr::Call(_) | Expr::MethodCall(_))
                if program.extent(node).len() <= 7 =>
            {
                constructor(program, node)
            }
            _ => continue,
        };
        edits.offer_all(program, edit);
    }
}

fn boolean(program: &Program<'_>, node: NodeId, value: bool) -> Option<Edit> {
    let shape = Shape::simple(Precedence::Compare);
    // A bound such as `where i32: PartialOrd<T>` would take the comparison for its own.
    let may_be_captured = program.is_spelled("where") && program.is_spelled("PartialOrd");
    let fits = !may_be_captured
        && !precedence::is_restricted(program, node)
        && !precedence::needs_parentheses(program, node, shape)
        && !program.is_format_string_position(node);
    fits.then(|| {
        expression::replace(
            program,
            node,
            Code::new(if value { "1>0" } else { "1<0" }),
            shape,
        )
    })
}

fn constructor(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let extent = program.extent(node);
    let start = extent.start;
    let is_prelude = |name: &str| {
        program
            .foreign(start)
            .is_some_and(|path| path.len() == 1 && path[0] == name)
    };
    let reads = |offset: usize, texts: &[&str]| {
        program.tree.reads(start + offset, texts) && offset + texts.len() == extent.len()
    };
    // `format!` gives back a lone piece of text as `to_owned` does, capacity and all.
    let owned = |string: usize| {
        let value = literal::string_value(program.token(string))
            .filter(|value| !value.contains(['{', '}']))?;
        let is_allowed = program.has_std_macro("format")
            && !kinds::is_const_context(program, node)
            && !value.is_empty();
        is_allowed.then(|| {
            Code::new("format!(")
                .copy(program, string..string + 1)
                .text(")")
        })
    };
    let is_conversion =
        |name: &str| reads(1, &[".", name, "(", ")"]) && !program.defines_method(name);
    let code = if is_prelude("Vec") && reads(1, &[":", ":", "new", "(", ")"]) {
        program.has_std_macro("vec").then(|| Code::new("vec![]"))
    } else if is_prelude("String")
        && program.tree.reads(start + 1, &[":", ":", "from", "("])
        && extent.len() == 7
    {
        owned(start + 5)
    } else if is_conversion("to_string") || is_conversion("to_owned") {
        owned(start)
    } else {
        None
    };
    Some(expression::replace(program, node, code?, Shape::ATOM))
}
