//! Suffixes, annotations, cast targets and turbofish that inference may give anyway.

use super::{Candidate, in_body, judged_nodes};
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::values;
use crate::edit::{Code, Edit};
use crate::resolve::Role;
use crate::scan::versions;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::number::Number;
use syn::{Expr, Pat, Type};

/// Calls whose result has the type that is asked of it.
const INFERRED_CALLS: [&str; 9] = [
    "collect",
    "default",
    "into",
    "parse",
    "product",
    "sum",
    "try_into",
    "unzip",
    "transmute",
];

pub(in crate::judge) fn annotations(program: &Program<'_>) -> Vec<Candidate> {
    let candidate = |(node, syntax): (NodeId, Syntax<'_>)| {
        let extent = program.extent(node);
        let (edits, is_doubtful) = match syntax {
            Syntax::Expr(Expr::Lit(_)) | Syntax::Pat(Pat::Lit(_)) => {
                let number = Number::parse(program.text(extent.end - 1))
                    .filter(|number| !number.suffix.is_empty())?;
                let is_receiver =
                    program.text(extent.end) == "." && !program.token(extent.end).joined;
                (
                    vec![Edit::replacing(
                        extent.end - 1..extent.end,
                        Code::new(&number.without_suffix().shortest()),
                    )],
                    is_receiver,
                )
            }
            Syntax::Pat(Pat::Type(_)) => annotation(program, node)?,
            Syntax::Expr(Expr::Cast(_)) => {
                let target = program.extent(program.index.last_child(node)?);
                let is_operand =
                    matches!(
                        program.expr(values::context(program, node).0),
                        Some(Expr::Binary(_) | Expr::Cast(_) | Expr::Index(_) | Expr::Range(_))
                    ) || matches!(program.syntax(program.parent(node)), Syntax::Call(_))
                        || program.text(extent.end + 1) == ".";
                (!is_operand).then(|| {
                    (
                        vec![Edit::replacing(target, Code::new("_"))],
                        !matches!(program.tree.text_before(extent.start), "(" | "," | ":"),
                    )
                })?
            }
            Syntax::Expr(Expr::Closure(syn::ExprClosure {
                output: syn::ReturnType::Type(arrow, _),
                ..
            })) => (
                vec![Edit::deleting(
                    id(arrow.spans[0])..program.extent(program.operands(node).last()?).start,
                )],
                false,
            ),
            Syntax::Expr(Expr::MethodCall(syn::ExprMethodCall {
                turbofish: Some(arguments),
                ..
            })) => turbofish(program, node, arguments)?,
            Syntax::Expr(Expr::Path(path)) if path.qself.is_none() => {
                let arguments =
                    path.path
                        .segments
                        .iter()
                        .find_map(|segment| match &segment.arguments {
                            syn::PathArguments::AngleBracketed(arguments) => Some(arguments),
                            _ => None,
                        });
                turbofish(program, node, arguments?)?
            }
            _ => return None,
        };
        in_body(program, "annotations", node, edits, is_doubtful)
    };
    judged_nodes(program).filter_map(candidate).collect()
}

fn annotation(program: &Program<'_>, typed: NodeId) -> Option<(Vec<Edit>, bool)> {
    let ty = program.index.last_child(typed)?;
    let removal = Edit::deleting(program.extent(ty).start - 1..program.extent(ty).end);
    let Some(declaration) = Let::at(program, program.parent(typed)) else {
        return Some((vec![removal], true));
    };
    let calls = |names: &[&str]| {
        program
            .extent(declaration.value)
            .any(|at| names.contains(&program.text(at)) && program.text(at + 1) == "(")
    };
    Some(match with_holes(program, ty) {
        Some(holes) if calls(&["collect"]) => (vec![holes], calls(&["parse", "into"])),
        holes => (
            std::iter::once(removal).chain(holes).collect(),
            calls(&INFERRED_CALLS)
                || matches!(program.syntax(ty), Syntax::Type(Type::Reference(_)))
                    && program.text(program.extent(declaration.value).start) == "&",
        ),
    })
}

/// A generic type with `_` for each of its arguments.
fn with_holes(program: &Program<'_>, ty: NodeId) -> Option<Edit> {
    // The `N` of `Buffer<N>` is parsed as a type.
    let can_be_inferred = |argument: NodeId| {
        let symbol = program.own(program.extent(argument).end - 1);
        program.settings.has_rust(versions::INFERRED_CONSTANTS)
            || !symbol
                .is_some_and(|it| matches!(program.role(it), Role::Const | Role::ConstParameter))
    };
    let arguments = program.index.children(ty).filter(|&argument| {
        matches!(program.syntax(argument), Syntax::Type(_))
            && can_be_inferred(argument)
            && program.text(program.extent(argument).start) != "_"
    });
    let holes = arguments.map(|argument| Edit::replacing(program.extent(argument), Code::new("_")));
    holes.reduce(Edit::and).filter(|_| {
        matches!(
            program.syntax(ty),
            Syntax::Type(Type::Path(syn::TypePath { qself: None, .. }))
        )
    })
}

fn turbofish(
    program: &Program<'_>,
    node: NodeId,
    arguments: &syn::AngleBracketedGenericArguments,
) -> Option<(Vec<Edit>, bool)> {
    let extent = id(arguments.colon2_token?.spans[0])..id(arguments.gt_token.span) + 1;
    let types = program
        .index
        .children(node)
        .filter(|&child| extent.contains(&program.extent(child).start));
    let holes = types
        .filter_map(|ty| with_holes(program, ty))
        .reduce(Edit::and);
    Some((
        std::iter::once(Edit::deleting(extent))
            .chain(holes)
            .collect(),
        true,
    ))
}
