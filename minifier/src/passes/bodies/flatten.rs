//! Merges a block into the block around it, where its variables can live longer unnoticed.

use crate::analysis::kinds;
use crate::analysis::program::Program;
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries;
use crate::analysis::unit;
use crate::analysis::{precedence, types};
use crate::edit::substitution::Substitution;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::Role;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable() {
        if program.plain_block(node).is_some() {
            edits.offer_all(program, flatten(program, node));
        }
    }
}

fn flatten(program: &Program<'_>, expr: NodeId) -> Option<Edit> {
    let (block, holder, extent) = (expr + 1, program.parent(expr), program.extent(expr));
    let is_movable = |statement: NodeId| {
        matches!(program.syntax(statement), Syntax::Stmt(Stmt::Local(_)))
            || !kinds::may_declare(program, statement)
    };
    program
        .index
        .children(block)
        .all(is_movable)
        .then_some(())?;
    let tail = kinds::tail(program, block);
    let without_braces = || {
        Edit::deleting(extent.start..extent.start + 1)
            .delete_token(extent.end - 1)
            .guard_around(&extent)
    };
    match program.syntax(holder) {
        // Nothing follows a tail, so nothing changes for its variables.
        Syntax::Stmt(Stmt::Expr(_, None)) if statements::following(program, holder).is_none() => {
            Some(without_braces())
        }
        Syntax::Stmt(Stmt::Expr(_, semicolon)) => {
            let last = program.index.last_child(block);
            let is_terminated =
                last.is_none_or(|last| program.text(program.extent(last).end - 1) == ";");
            let is_unit = tail.is_none_or(|tail| {
                unit::is_unit(program, tail)
                    || semicolon.is_some()
                    || program.expr(tail).is_some_and(precedence::is_block_like)
            });
            is_unit.then_some(())?;
            let needs_semicolon = !is_terminated
                && (semicolon.is_some()
                    || !tail
                        .and_then(|tail| program.expr(tail))
                        .is_some_and(precedence::is_block_like));
            let end = Edit::replacing(
                extent.end - 1..program.extent(holder).end,
                Code::new(if needs_semicolon { ";" } else { "" }),
            );
            Some(
                outliving(program, block)?
                    .and(end)
                    .delete_token(extent.start)
                    .guard_around(&program.extent(holder)),
            )
        }
        // `let x = { a; b };` and `x = { a; b };` become `a; let x = b;` and `a; x = b;`.
        _ => {
            let is_assignment = matches!(program.expr(holder), Some(Expr::Assign(_)))
                && expr != holder + 1
                && types::variable(program, holder + 1).is_some();
            let statement = match Let::at(program, holder) {
                Some(declaration) if declaration.value == expr => holder,
                _ => Some(program.parent(holder)).filter(|&outer| {
                    is_assignment && matches!(program.syntax(outer), Syntax::Stmt(Stmt::Expr(..)))
                })?,
            };
            let (head, value) = (
                program.extent(statement).start..extent.start,
                program.extent(tail?),
            );
            // A block moves or copies its tail; a pattern would borrow from it or leave it alone.
            let binds_value = is_assignment
                || Let::at(program, holder)?.variable(program).is_some()
                || !kinds::is_place(program, tail?);
            let prolongs_borrow = is_assignment
                && temporaries::leaves_temporaries(program, tail?, temporaries::Temporaries::Noisy);
            (binds_value
                && !prolongs_borrow
                && !program.has_attributes(tail?)
                && !program.has_attributes(holder + 1)
                && value.start > extent.start + 1)
                .then_some(())?;
            let inside = outliving(program, block)?;
            let (in_tail, before) = inside.split_at(value.start);
            let (code, bonus) = in_tail.rendered(program, value.clone());
            Some(
                before
                    .delete(head.start..extent.start + 1)
                    .replace(
                        value.start..extent.end,
                        Code::copy_of(program, head).then(code),
                    )
                    .bonus(bonus)
                    .guard_around(&program.extent(statement)),
            )
        }
    }
}

/// Renames the block's variables so that they hide nothing, if nothing else shows their longer life.
fn outliving(program: &Program<'_>, block: NodeId) -> Option<Edit> {
    let mut substitution = Substitution::new(program);
    for statement in program
        .index
        .children(block)
        .filter(|&statement| kinds::may_declare(program, statement))
    {
        let declaration = Let::at(program, statement)?;
        let (variable, _) = declaration.variable(program)?;
        let is_quiet = types::variable_drops_quietly(program, variable)
            && !temporaries::extends_temporary(program, declaration.value);
        // Memory that is freed later can be what breaks a judge's limit.
        let is_result = kinds::tail(program, block).and_then(|tail| types::variable(program, tail))
            == Some(variable);
        (is_quiet
            && (is_result || !may_own_collection(program, &declaration))
            && !program.is_spelled("await")
            && !program.survey.has_large_arrays)
            .then_some(())?;
        let name = &program.resolution.symbols[variable].name;
        if program.locals_named(statement, name) > 1
            || program.items_named(name) > 0
            || program.resolution.foreign_names.contains(name)
            || !program.is_alone(variable)
        {
            substitution.make_unique(variable)?;
        }
    }
    Some(substitution.finish())
}

/// For a variable that drops quietly: whether it may hold more than scalars, borrows and text.
fn may_own_collection(program: &Program<'_>, declaration: &Let) -> bool {
    let evidence = program.extent(
        declaration
            .ty
            .map_or(declaration.value, |ty| types::unaliased(program, ty)),
    );
    let is_collection = |at: usize| {
        let is_own = program.own(at).is_some_and(|symbol| {
            program.role(symbol) != Role::Variable
                || !types::holds_scalar(program, symbol) && at + 1 == evidence.end
        });
        is_own
            || matches!(program.text(at), "vec" | "Box")
            || ["Vec", "Hash", "BTree"]
                .iter()
                .any(|start| program.text(at).starts_with(start))
    };
    program.text(evidence.start) != "&" && evidence.clone().any(is_collection)
}
