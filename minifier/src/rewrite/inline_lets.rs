//! Removes a `let` by putting its value where the variable is used.

mod first_use;

use crate::edit::{Code, Edit, Edits};
use crate::facts::statements::Let;
use crate::facts::substitution::{Replacement, Substitution};
use crate::facts::{scoping, types, values};
use crate::program::Program;
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat};

pub(super) fn run(program: &Program<'_>, edits: &mut Edits) {
    for declaration in program
        .editable()
        .filter_map(|(node, _)| Let::at(program, node))
    {
        let whole = program.extent(declaration.statement);
        let uses = match declaration.variable(program) {
            Some((variable, is_mutable)) if program.is_alone(variable) => {
                unused(program, &declaration, variable)
                    .or_else(|| constant(program, &declaration, variable).filter(|_| !is_mutable))
                    .or_else(|| alias(program, &declaration, variable, is_mutable))
                    .or_else(|| first_use::inline(program, &declaration, variable, is_mutable))
            }
            None if matches!(
                program.syntax(declaration.pattern),
                Syntax::Pat(Pat::Wild(_))
            ) =>
            {
                unused_value(program, &declaration)
            }
            _ => None,
        };
        uses.into_iter().for_each(|edit| {
            drop(edits.offer(program, edit.delete(whole.clone()).guard_around(&whole)))
        });
    }
}

fn unused(program: &Program<'_>, declaration: &Let, variable: SymbolId) -> Option<Edit> {
    program
        .uses(variable)
        .is_empty()
        .then(|| unused_value(program, declaration))?
}

/// Plain data that nothing uses can go. Anything with a name in it may steer type inference.
fn unused_value(program: &Program<'_>, declaration: &Let) -> Option<Edit> {
    let is_data = |node: NodeId| match program.expr(node) {
        Some(Expr::Unary(_)) => values::constant(program, node).is_some(),
        expr => matches!(
            expr,
            Some(
                Expr::Lit(_)
                    | Expr::Tuple(_)
                    | Expr::Array(_)
                    | Expr::Reference(_)
                    | Expr::Paren(_)
            )
        ),
    };
    program
        .index
        .subtree(declaration.value)
        .all(is_data)
        .then(Edit::default)
}

fn constant(program: &Program<'_>, declaration: &Let, variable: SymbolId) -> Option<Edit> {
    let mut constant = values::constant(program, declaration.value)?;
    if let Some(ty) = declaration.ty {
        constant = constant.with_type(program, ty)?;
    }
    let uses = program.uses(variable);
    // The uses of one untyped number share a type, unless all of them only print it.
    (constant.has_type()
        || uses
            .iter()
            .filter(|occurrence| !occurrence.is_capture)
            .count()
            == usize::from(uses.len() == 1 && !uses[0].is_capture))
    .then_some(())?;
    for occurrence in uses.iter().filter(|occurrence| !occurrence.is_capture) {
        let node = program.node_at(occurrence.token);
        let is_captured = scoping::is_captured(program, node, declaration.statement);
        let becomes_known = constant.number.is_some()
            && (uses.len() > 1 || is_captured)
            && values::could_trip_lint(program, node);
        // Each borrow of a literal may have an address of its own, and a closure has a size.
        let shows_identity = (uses.len() > 1
            && matches!(program.expr(program.parent(node)), Some(Expr::Reference(_))))
            || (is_captured && program.is_spelled("size_of_val"));
        let needs_place = matches!(program.expr(program.parent(node)), Some(Expr::RawAddr(_)))
            || program.call(program.parent(node)).is_some_and(|call| {
                call.standard()
                    .is_some_and(|(name, ..)| name.starts_with("addr_of"))
            });
        let is_retyped = !constant.has_type() && values::is_cast(program, node);
        (!becomes_known && !shows_identity && !needs_place && !is_retyped).then_some(())?;
    }
    let mut substitution = Substitution::new(program);
    substitution.replace_uses(variable, &Replacement::Constant(constant))?;
    Some(substitution.finish())
}

/// `let b = a;` as the last use of `a`, which the same block declared: one variable will do.
fn alias(
    program: &Program<'_>,
    declaration: &Let,
    variable: SymbolId,
    is_mutable: bool,
) -> Option<Edit> {
    let original = types::variable(program, declaration.value)
        .filter(|&original| program.is_alone(original))?;
    let first = Let::at(
        program,
        program.parent(types::initializer(program, original)?),
    )?;
    let (name, (_, was_mutable)) = (
        &program.names.symbols[original].name,
        first.variable(program)?,
    );
    let uses = program.uses(original);
    let is_last_use = uses.last()?.token == program.extent(declaration.value).start;
    let is_same_type = declaration.ty.is_none_or(|ty| {
        first
            .ty
            .is_some_and(|first| types::are_same(program, ty, first))
    });
    let is_adjacent = program.index.subtree(first.statement).end == declaration.statement;
    // A copy could be changed while the original is still borrowed.
    let is_moved = first.ty.is_some_and(|ty| {
        matches!(
            program.text(program.extent(types::unaliased(program, ty)).start),
            "Vec" | "String"
        )
    });
    let is_borrowed = || {
        !first.ty.is_some_and(|ty| types::is_scalar(program, ty))
            || uses
                .iter()
                .any(|occurrence| !is_read_or_written(program, occurrence.token))
    };
    let is_visible = *name == program.names.symbols[variable].name
        || (program.locals_named(first.statement, name) == 1 && program.items_named(name) == 0);
    let can_merge = program.parent(first.statement) == program.parent(declaration.statement)
        && is_last_use
        && is_same_type
        && is_visible
        && (is_adjacent || types::variable_drops_quietly(program, original))
        && (!is_mutable || is_moved || uses.len() == 1 || !is_borrowed());
    can_merge.then_some(())?;
    let mut substitution = Substitution::new(program);
    substitution.replace_uses(variable, &Replacement::Name(name.clone()))?;
    let token = program.names.symbols[original].token;
    let declared = Code::new(if is_mutable && !was_mutable {
        "mut"
    } else {
        ""
    })
    .copy(program, token..token + 1);
    Some(substitution.finish().replace(token..token + 1, declared))
}

/// Whether a use of a scalar is sure to leave no borrow of it behind.
fn is_read_or_written(program: &Program<'_>, token: usize) -> bool {
    let node = program.node_at(token);
    let is_in_closure = program
        .index
        .ancestors(node)
        .any(|outer| matches!(program.expr(outer), Some(Expr::Closure(_) | Expr::Async(_))));
    let is_arm_value = matches!(
        program.syntax(program.parent(node)),
        Syntax::Arm(_) | Syntax::Stmt(syn::Stmt::Expr(..))
    );
    !is_in_closure
        && (is_arm_value
            || matches!(
                program.expr(program.parent(node)),
                Some(Expr::Binary(_) | Expr::Assign(_) | Expr::Cast(_) | Expr::Call(_))
            ))
}
