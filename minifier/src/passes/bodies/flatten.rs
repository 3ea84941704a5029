//! Merges a block into the block around it, where its variables can live longer unnoticed.

use crate::analysis::effects::Effects;
use crate::analysis::frames::Growth;
use crate::analysis::precedence::{self, Shape};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{
    call_graph, context, inference, kinds, order, qualities, types, unit, values,
};
use crate::edit::substitution::Substitution;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut growth = Growth::default();
    for (node, _) in program.editable() {
        if program.plain_block(node).is_some() {
            edits.offer_all(program, flatten(program, node, &mut growth));
        }
    }
}

fn flatten(program: &Program<'_>, expr: NodeId, growth: &mut Growth) -> Verdict<Edit> {
    let (holder, extent) = (program.parent(expr), program.extent(expr));
    // An item or a macro's `let` would come into scope for the rest of the outer block.
    let is_movable = |statement: NodeId| {
        matches!(program.syntax(statement), Syntax::Stmt(Stmt::Local(_)))
            || !kinds::may_declare(program, statement)
    };
    require(
        program.index.children(expr + 1).all(is_movable),
        Refusal::NameChanges,
    )?;
    match program.syntax(holder) {
        // Nothing follows a tail, so nothing changes for its variables.
        Syntax::Stmt(Stmt::Expr(_, None)) if statements::following(program, holder).is_none() => {
            Ok(Edit::deleting(extent.start..extent.start + 1)
                .delete_token(extent.end - 1)
                .guard_around(&extent))
        }
        Syntax::Stmt(Stmt::Expr(_, semicolon)) => {
            as_statements(program, expr, semicolon.is_some(), growth)
        }
        _ => hoisted(program, expr, growth),
    }
}

/// `{ a; b } c` becomes `a; b; c`.
fn as_statements(
    program: &Program<'_>,
    expr: NodeId,
    has_semicolon: bool,
    growth: &mut Growth,
) -> Verdict<Edit> {
    let (block, statement, extent) = (expr + 1, program.parent(expr), program.extent(expr));
    let tail = kinds::tail(program, block);
    let ends_itself = tail
        .and_then(|tail| program.expr(tail))
        .is_some_and(precedence::is_block_like);
    // With no `;` the block must be `()`, which may be what gives `{ Default::default() }` its type.
    let keeps_type =
        has_semicolon || ends_itself || tail.is_none_or(|tail| unit::is_unit(program, tail));
    require(keeps_type, Refusal::TypeChanges)?;
    // Since edition 2024, `{ a; next(&guard()) };` drops the guard before the value, and not after.
    let drops_two = |tail: NodeId| {
        !unit::is_unit(program, tail)
            && !qualities::of_node(program, tail).drops_quietly
            && temporaries::leaves_temporaries(program, tail, Temporaries::Noisy)
    };
    refuse_if(
        has_semicolon && tail.is_some_and(drops_two),
        Refusal::DropMoves,
    )?;
    let last = program.index.last_child(block);
    let is_terminated = last.is_none_or(|last| program.text(program.extent(last).end - 1) == ";");
    let needs_semicolon = !is_terminated && (has_semicolon || !ends_itself);
    let end = Code::new(if needs_semicolon { ";" } else { "" });
    Ok(outliving(program, block, statement, growth)?
        .replace(extent.end - 1..program.extent(statement).end, end)
        .delete_token(extent.start)
        .guard_around(&program.extent(statement)))
}

/// `f({ a; b });` becomes `a; f(b);`.
fn hoisted(program: &Program<'_>, expr: NodeId, growth: &mut Growth) -> Verdict<Edit> {
    let (block, extent) = (expr + 1, program.extent(expr));
    let tail = kinds::tail(program, block)
        .filter(|&tail| program.parent(tail) != block + 1 && !program.has_attributes(tail))
        .ok_or(Refusal::OtherForm)?;
    let is_statement = |&outer: &NodeId| matches!(program.syntax(outer), Syntax::Stmt(_));
    let statement = program
        .index
        .ancestors(expr)
        .find(is_statement)
        .ok_or(Refusal::OtherForm)?;
    refuse_if(
        precedence::is_restricted(program, expr) || program.is_format_string_position(expr),
        Refusal::OtherForm,
    )?;
    for earlier in order::operands_before(program, expr, statement)? {
        let before = Effects::of(program, earlier);
        let mut moved = program
            .index
            .children(block)
            .filter(|&inner| inner < program.parent(tail));
        moved.try_for_each(|inner| before.may_pass(program, &Effects::of(program, inner)))?;
    }
    may_lose_braces(program, tail, expr, statement)?;

    let (head, value) = (
        program.extent(statement).start..extent.start,
        program.extent(tail),
    );
    let (in_tail, before) = outliving(program, block, statement, growth)?.split_at(value.start);
    let (mut code, bonus) = in_tail.rendered(program, value.clone());
    if precedence::needs_parentheses(program, expr, Shape::of(program, tail)) {
        code = code.parenthesized();
    }
    Ok(before
        .delete(head.start..extent.start + 1)
        .replace(
            value.start..extent.end,
            Code::copy_of(program, head).then(code),
        )
        .bonus(bonus)
        .guard(extent.end..extent.end + 1)
        .guard_around(&program.extent(statement)))
}

/// Whether the `tail` of the block `expr` means the same without the block around it.
fn may_lose_braces(
    program: &Program<'_>,
    tail: NodeId,
    expr: NodeId,
    statement: NodeId,
) -> Verdict {
    refuse_if(
        values::shows_if_literal(program, expr),
        Refusal::EffectsReordered,
    )?;
    let is_whole_value = Let::at(program, statement).is_some_and(|declaration| {
        declaration.value == expr && declaration.variable(program).is_some()
    });
    // Since edition 2024 a block drops the temporaries of its tail: `f({ a; cell.borrow().len() })`.
    let leaves_noisy =
        !is_whole_value && temporaries::leaves_temporaries(program, tail, Temporaries::Noisy);
    refuse_if(leaves_noisy, Refusal::DropMoves)?;
    if !kinds::is_place(program, tail) || usage::of(program, expr) == Usage::Value {
        return Ok(());
    }
    // Braces move or copy a place, which `&{ a }` would otherwise borrow. That makes no difference
    // to a variable of the block's own, unless the statement changes it or is a tail that outlives it.
    let is_own = types::variable(program, tail).is_some_and(|variable| {
        program
            .extent(expr)
            .contains(&program.resolution.symbols[variable].token)
    });
    let is_read = matches!(
        usage::of(program, usage::whole_place(program, expr)),
        Usage::Borrowed | Usage::Value
    );
    let outlives = kinds::tail(program, program.parent(statement)).is_some_and(|outer| {
        program.parent(outer) == statement
            && temporaries::leaves_temporaries(program, outer, Temporaries::Noisy)
    });
    require(is_own && is_read && !outlives, Refusal::BorrowChanges)
}

/// Renames the block's variables so that they hide nothing, if nothing else shows their longer life.
fn outliving(
    program: &Program<'_>,
    block: NodeId,
    statement: NodeId,
    growth: &mut Growth,
) -> Verdict<Edit> {
    let mut substitution = Substitution::new(program);
    let result = kinds::tail(program, block).and_then(|tail| types::variable(program, tail));
    let declaring = program
        .index
        .children(block)
        .filter(|&inner| kinds::may_declare(program, inner));
    for inner in declaring {
        let declaration = Let::at(program, inner).ok_or(Refusal::OtherForm)?;
        refuse_if(
            temporaries::extends_temporary(program, declaration.value),
            Refusal::DropMoves,
        )?;
        for variable in declaration.bindings(program).ok_or(Refusal::OtherForm)? {
            may_live_longer(program, variable, block, growth)?;
            let holds_memory = qualities::of_variable(program, variable).may_own_collection
                && result != Some(variable)
                && !is_short_list(program, variable);
            refuse_if(
                holds_memory && may_allocate_after(program, block, statement),
                Refusal::MemoryHeldLonger,
            )?;
            if may_hide_something(program, variable, inner) {
                substitution
                    .make_unique(variable)
                    .ok_or(Refusal::NameChanges)?;
            }
        }
    }
    Ok(substitution.finish())
}

fn may_live_longer(
    program: &Program<'_>,
    variable: SymbolId,
    block: NodeId,
    growth: &mut Growth,
) -> Verdict {
    let ty = inference::variable_type(program, variable);
    let held = qualities::of(program, &ty);
    require(held.drops_quietly, Refusal::DropMoves)?;
    refuse_if(
        !ty.is_scalar() && context::is_async(program, block),
        Refusal::AsyncContext,
    )?;
    // An optimised build lets the variables of two blocks share their room.
    let fits_registers = held.is_copy && held.size.is_some_and(|size| size <= 16);
    refuse_if(
        !fits_registers && call_graph::may_recurse(program, block),
        Refusal::FrameGrows,
    )?;
    growth.add_value(program, block, &ty)
}

/// `let list = vec![1, 2];` never grows.
fn is_short_list(program: &Program<'_>, variable: SymbolId) -> bool {
    let is_list = |value: NodeId| {
        let call = program
            .call(value)
            .filter(|call| call.standard_name() == Some("vec"));
        call.is_some_and(|call| {
            program
                .tree
                .children(call.input.clone())
                .all(|at| program.text(at) != ";")
        })
    };
    let element = inference::variable_type(program, variable).part(0);
    types::is_immutable(program, variable)
        && types::initializer(program, variable).is_some_and(is_list)
        && !qualities::of(program, &element).may_own_collection
}

/// Whether the outer block may need more memory once `block` has ended.
fn may_allocate_after(program: &Program<'_>, block: NodeId, statement: NodeId) -> bool {
    let mut rest =
        program.index.subtree(block).end..program.index.subtree(program.parent(statement)).end;
    let may_allocate = |node: NodeId| match program.syntax(node) {
        Syntax::Call(_) => !program
            .call(node)
            .and_then(|call| call.standard_name())
            .is_some_and(|name| name.contains("print")),
        syntax => matches!(
            syntax,
            Syntax::Expr(Expr::Call(_) | Expr::MethodCall(_) | Expr::Await(_))
        ),
    };
    let is_call = |outer: NodeId| {
        matches!(
            program.expr(outer),
            Some(Expr::Call(_) | Expr::MethodCall(_))
        )
    };
    let mut around = program
        .index
        .ancestors(block)
        .take_while(|&outer| outer != statement);
    rest.len() > 256 || rest.any(may_allocate) || around.any(is_call)
}

fn may_hide_something(program: &Program<'_>, variable: SymbolId, statement: NodeId) -> bool {
    let name = &program.resolution.symbols[variable].name;
    program.locals_named(statement, name) > 1
        || program.items_named(name) > 0
        || program.resolution.foreign_names.contains(name)
        || !program.is_alone(variable)
}
