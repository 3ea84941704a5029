//! Removes a `let` by putting its value where the variable is used.

mod capture;
mod copies;
mod single_use;

use crate::analysis::effects::Effects;
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::Let;
use crate::analysis::{inference, lints, qualities, scoping, values};
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Edit, Edits};
use crate::resolve::{Occurrence, SymbolId};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat};

/// A `let` whose whole pattern is one variable.
#[derive(Clone, Copy)]
struct Binding {
    declaration: Let,
    variable: SymbolId,
    is_mutable: bool,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let statements = program.editable().map(|(node, _)| node);
    for declaration in statements.filter_map(|node| Let::at(program, node)) {
        let whole = program.extent(declaration.statement);
        let without_let = |edit: Edit| edit.delete(whole.clone()).guard_around(&whole);
        let Some((variable, is_mutable)) = declaration.variable(program) else {
            if matches!(
                program.syntax(declaration.pattern),
                Syntax::Pat(Pat::Wild(_))
            ) {
                edits.offer_all(
                    program,
                    needless_value(program, &declaration).map(without_let),
                );
            }
            continue;
        };
        let binding = Binding {
            declaration,
            variable,
            is_mutable,
        };
        let ways = [
            unused,
            constant,
            copies::alias,
            copies::inner_alias,
            copies::copy,
            single_use::inline,
        ];
        let mut possible = ways
            .iter()
            .filter(|_| program.is_alone(variable))
            .filter_map(|way| way(program, &binding).ok());
        possible.any(|edit| edits.offer(program, without_let(edit)));
    }
}

fn unused(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    require(
        program.uses(binding.variable).is_empty(),
        Refusal::OtherForm,
    )?;
    needless_value(program, &binding.declaration)
}

/// A value that nothing uses can go, unless it does something or steers inference, as `a` in
/// `let a = 1; let _b: u8 = a;` does.
fn needless_value(program: &Program<'_>, declaration: &Let) -> Verdict<Edit> {
    let is_data = |node: NodeId| match program.expr(node) {
        Some(Expr::Unary(_)) => values::constant(program, node).is_some(),
        // A borrow hides a variable's value from the lints.
        Some(Expr::Reference(_)) => scoping::outer_mentions(program, node).next().is_none(),
        Some(Expr::Path(_)) => {
            let holder = program.parent(node);
            (node == holder + 1 && matches!(program.expr(holder), Some(Expr::Call(_))))
                || inference::settled_type(program, node).is_exact()
        }
        expr => matches!(
            expr,
            Some(
                Expr::Lit(_)
                    | Expr::Tuple(_)
                    | Expr::Array(_)
                    | Expr::Paren(_)
                    | Expr::Struct(_)
                    | Expr::Call(_)
                    | Expr::Field(_)
            )
        ),
    };
    require(
        program.index.subtree(declaration.value).all(is_data),
        Refusal::TypeChanges,
    )?;
    require(
        qualities::of_node(program, declaration.value).drops_quietly,
        Refusal::DropMoves,
    )?;
    require(
        Effects::of(program, declaration.value).is_pure(),
        Refusal::EffectsReordered,
    )?;
    Ok(Edit::default())
}

fn constant(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    let Let {
        value,
        ty,
        statement,
        ..
    } = binding.declaration;
    let mut constant = values::constant(program, value)
        .filter(|_| !binding.is_mutable)
        .ok_or(Refusal::OtherForm)?;
    if let Some(ty) = ty {
        constant = constant
            .with_type(program, ty)
            .ok_or(Refusal::TypeChanges)?;
    }
    let uses = program.uses(binding.variable);
    let in_code = || uses.iter().filter(|used| !used.is_capture);
    // The uses of an untyped number share one type: `f(a)` may decide how `g(a)` overflows.
    let shares_type = !constant.has_type() && uses.len() > 1 && in_code().next().is_some();
    refuse_if(shares_type, Refusal::TypeChanges)?;
    for &Occurrence { token, .. } in in_code() {
        let node = program.node_at(token);
        let is_captured = scoping::is_captured(program, node, statement);
        let becomes_known = constant.number.is_some() && (uses.len() > 1 || is_captured);
        refuse_if(
            becomes_known && lints::could_trip_lint(program, node, &[]),
            Refusal::TripsLint,
        )?;
        // `ptr::eq(&a, &a)` holds, but `ptr::eq(&1, &1)` need not.
        let is_borrowed = matches!(program.expr(program.parent(node)), Some(Expr::Reference(_)));
        let is_measured = is_captured && program.definitions().uses_foreign("size_of_val");
        refuse_if(
            (is_borrowed && uses.len() > 1) || is_measured,
            Refusal::AddressChanges,
        )?;
        refuse_if(
            !constant.has_type() && values::is_cast(program, node),
            Refusal::TypeChanges,
        )?;
    }
    let mut substitution = Substitution::new(program);
    substitution
        .replace_uses(binding.variable, &Replacement::Constant(constant))
        .ok_or(Refusal::Opaque)?;
    Ok(substitution.finish())
}
