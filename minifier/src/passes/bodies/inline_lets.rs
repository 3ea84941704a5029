//! Removes a `let` by putting its value where the variable is used.

mod first_use;

use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::{scoping, types, values};
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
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
                    .or_else(|| {
                        scalar_copy(program, &declaration, variable).filter(|_| !is_mutable)
                    })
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
        edits.offer_all(
            program,
            uses.map(|edit| edit.delete(whole.clone()).guard_around(&whole)),
        );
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
            && values::could_trip_lint(program, node, &[]);
        // Each borrow of a literal may have an address of its own, and a closure has a size.
        let shows_identity = (uses.len() > 1
            && matches!(program.expr(program.parent(node)), Some(Expr::Reference(_))))
            || (is_captured && program.is_spelled("size_of_val"));
        let is_retyped = !constant.has_type() && values::is_cast(program, node);
        (!becomes_known && !shows_identity && !is_retyped).then_some(())?;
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
        &program.resolution.symbols[original].name,
        first.variable(program)?,
    );
    let uses = program.uses(original);
    let is_last_use = uses.last()?.token == program.extent(declaration.value).start;
    let is_same_type = declaration.ty.is_none_or(|ty| {
        first
            .ty
            .is_some_and(|first| types::are_same(program, ty, first))
    });
    // What is assigned later need not fit the first annotation's lifetimes.
    let is_narrowed = is_mutable
        && declaration.ty.is_none()
        && first.ty.is_some_and(|ty| {
            program.extent(types::unaliased(program, ty)).any(|at| {
                program.text(at).starts_with('\'')
                    || program.text(at) == "fn"
                    || program.own(at).is_some()
            })
        });
    let is_adjacent = program.index.subtree(first.statement).end == declaration.statement;
    // A copy could be changed while the original is still borrowed.
    let is_moved = first.ty.is_some_and(|ty| {
        matches!(
            program.text(program.extent(types::unaliased(program, ty)).start),
            "Vec" | "String"
        )
    });
    let is_scalar = first.ty.is_some_and(|ty| types::is_scalar(program, ty));
    let earlier = &uses[..uses.len() - 1];
    let is_borrowed = || {
        earlier
            .iter()
            .any(|occurrence| may_leave_borrow(program, occurrence.token, is_scalar))
    };
    let is_visible = *name == program.resolution.symbols[variable].name
        || (program.locals_named(first.statement, name) == 1 && program.items_named(name) == 0);
    let can_merge = program.parent(first.statement) == program.parent(declaration.statement)
        && is_last_use
        && is_same_type
        && !is_narrowed
        && is_visible
        && (is_adjacent || types::variable_drops_quietly(program, original))
        && (!(is_mutable || program.is_spelled("unsafe"))
            || is_moved
            || uses.len() == 1
            || !is_borrowed());
    can_merge.then_some(())?;
    let mut substitution = Substitution::new(program);
    substitution.replace_uses(variable, &Replacement::Name(name.clone()))?;
    let token = program.resolution.symbols[original].token;
    let declared = Code::new(if is_mutable && !was_mutable {
        "mut"
    } else {
        ""
    })
    .copy(program, token..token + 1);
    Some(substitution.finish().replace(token..token + 1, declared))
}

/// `let b = a;` for a scalar that cannot change while `b` is in scope.
fn scalar_copy(program: &Program<'_>, declaration: &Let, variable: SymbolId) -> Option<Edit> {
    let original = types::variable(program, declaration.value)
        .filter(|&original| program.is_alone(original))?;
    let (name, ty) = (
        &program.resolution.symbols[original].name,
        types::annotation(program, original)?,
    );
    let scope = program.extent(declaration.statement).end
        ..program.extent(program.parent(declaration.statement)).end;
    let is_steady = || {
        types::is_immutable(program, original)
            || program
                .uses(original)
                .iter()
                .all(|occurrence| !scope.contains(&program.site(occurrence.token)))
    };
    // In a closure, the copy may be all that keeps the original from being borrowed.
    let is_captured = |token: usize| scoping::is_captured(program, program.node_at(token), ty);
    let can_merge = types::is_scalar(program, ty)
        && declaration
            .ty
            .is_none_or(|declared| types::are_same(program, declared, ty))
        && program.locals_named(declaration.statement, name) == 1
        && program.items_named(name) == 0
        && is_steady()
        && (types::is_immutable(program, original) || !program.is_spelled("unsafe"))
        && !program.uses(variable).iter().any(|occurrence| {
            is_captured(occurrence.token) || program.tree.text_before(occurrence.token) == "&"
        })
        && !(values::may_be_known(program, declaration.value, &[])
            && program.uses(variable).len() > 1);
    can_merge.then_some(())?;
    let mut substitution = Substitution::new(program);
    substitution.replace_uses(variable, &Replacement::Name(name.clone()))?;
    Some(substitution.finish())
}

/// Whether a borrow of the variable may outlast this use of it.
fn may_leave_borrow(program: &Program<'_>, token: usize, is_scalar: bool) -> bool {
    let node = program.node_at(token);
    let is_in_closure = program
        .index
        .ancestors(node)
        .any(|outer| matches!(program.expr(outer), Some(Expr::Closure(_) | Expr::Async(_))));
    let is_base = |inner: NodeId| inner == program.parent(inner) + 1;
    let place = program
        .index
        .ancestors(node)
        .find(|&inner| {
            !(is_base(inner)
                && matches!(
                    program.expr(program.parent(inner)),
                    Some(Expr::Index(_) | Expr::Field(_))
                ))
        })
        .unwrap_or(node);
    let is_assigned =
        is_base(place) && matches!(program.expr(program.parent(place)), Some(Expr::Assign(_)));
    let is_read = matches!(
        program.syntax(program.parent(node)),
        Syntax::Arm(_)
            | Syntax::Stmt(syn::Stmt::Expr(..))
            | Syntax::Expr(Expr::Binary(_) | Expr::Assign(_) | Expr::Cast(_) | Expr::Call(_))
    );
    is_in_closure || !(is_assigned || (is_scalar && is_read))
}
