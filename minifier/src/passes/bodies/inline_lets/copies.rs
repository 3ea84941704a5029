//! `let b = a;`, where one variable will do.

use super::Binding;
use crate::analysis::effects::Access;
use crate::analysis::inference::{Callee, Ty};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::scoping::{self, Mention};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{borrows, context, expected, inference, kinds, lints, qualities, types};
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Code, Edit};
use crate::resolve::{Occurrence, SymbolId};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat, Stmt};

/// The `a` of `let b = a;`, if `b` has its type and its name means it wherever `b` is used.
fn original(program: &Program<'_>, binding: &Binding) -> Verdict<SymbolId> {
    let declaration = &binding.declaration;
    let original = types::variable(program, declaration.value)
        .filter(|&original| program.is_alone(original))
        .ok_or(Refusal::OtherForm)?;
    let is_same_type = |ty: NodeId| expected::has_type_anyway(program, declaration.value, ty);
    require(
        declaration.ty.is_none_or(is_same_type),
        Refusal::TypeChanges,
    )?;
    let is_visible = scoping::stays_visible(program, original, binding.variable);
    require(is_visible, Refusal::NameChanges)?;
    Ok(original)
}

fn renamed(program: &Program<'_>, copy: SymbolId, original: SymbolId) -> Verdict<Edit> {
    let declared = &program.resolution.symbols[original];
    let mut substitution = Substitution::new(program);
    substitution
        .replace_uses(copy, &Replacement::Name(declared.name.clone()))
        .ok_or(Refusal::Opaque)?;
    Ok(substitution.finish())
}

/// The `let` is the last use of `a`, which lives in the same block.
pub(super) fn alias(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    let (original, statement) = (original(program, binding)?, binding.declaration.statement);
    let (last, earlier) = program
        .uses(original)
        .split_last()
        .ok_or(Refusal::OtherForm)?;
    let (holder, was_mutable) = declared_for(program, original, program.parent(statement))?;
    require(
        last.token == program.extent(binding.declaration.value).start,
        Refusal::OtherForm,
    )?;

    let held = qualities::of_variable(program, original);
    // `a` is dropped after whatever is declared between the two, and `b` before it.
    let is_adjacent = program.index.subtree(holder).end == statement;
    require(is_adjacent || held.drops_quietly, Refusal::DropMoves)?;
    // `let mut b = a; b.push(&short)` compiles though `a` is a `Vec<&'static str>`.
    let may_shorten =
        (held.may_borrow || !held.is_plain) && !has_open_lifetimes(program, original, earlier);
    refuse_if(binding.is_mutable && may_shorten, Refusal::TypeChanges)?;
    // `let r = &a; let mut b = a; b += 1; print!("{r}")` changes only the copy.
    let may_change = binding.is_mutable || program.definitions().has_unsafe();
    let is_moved = matches!(
        inference::variable_type(program, original),
        Ty::Std("Vec" | "String", _)
    );
    let is_lent = |used: &Occurrence| borrows::may_leave_borrow(program, original, used.token);
    refuse_if(
        may_change && !is_moved && earlier.iter().any(is_lent),
        Refusal::BorrowChanges,
    )?;

    let token = program.resolution.symbols[original].token;
    let keyword = if binding.is_mutable && !was_mutable {
        "mut"
    } else {
        ""
    };
    let declared = Code::new(keyword).copy(program, token..token + 1);
    Ok(renamed(program, binding.variable, original)?.replace(token..token + 1, declared))
}

/// Whether nothing asks that the borrows in a variable be long: it has no annotation, and its
/// `earlier` uses only store into it.
fn has_open_lifetimes(program: &Program<'_>, variable: SymbolId, earlier: &[Occurrence]) -> bool {
    let only_stores = |used: &Occurrence| {
        let place = usage::whole_place(program, program.node_at(used.token));
        usage::of(program, place) == Usage::Assigned
            || matches!(
                program.method_name(program.parent(place)),
                Some("push" | "push_back")
            ) && usage::of(program, place) == Usage::Mutated
                && matches!(
                    inference::callee(program, program.parent(place)),
                    Callee::Std(..)
                )
    };
    types::initializer(program, variable).is_some()
        && types::annotation(program, variable).is_none()
        && matches!(
            inference::variable_type(program, variable),
            Ty::Std(..) | Ty::Array(..)
        )
        && earlier.iter().all(only_stores)
}

/// The `let`, loop or function that declares `variable` as a whole pattern for the time of `block`,
/// and whether it is `mut`.
fn declared_for(
    program: &Program<'_>,
    variable: SymbolId,
    block: NodeId,
) -> Verdict<(NodeId, bool)> {
    let (pattern, binding) = types::binding(program, variable).ok_or(Refusal::OtherForm)?;
    let mut holder = program.parent(pattern);
    if matches!(program.syntax(holder), Syntax::Pat(Pat::Type(_))) {
        holder = program.parent(holder);
    }
    let is_for_block = match program.syntax(holder) {
        Syntax::Stmt(Stmt::Local(local)) => local.init.is_some() && program.parent(holder) == block,
        Syntax::Expr(Expr::ForLoop(_)) | Syntax::Item(_) | Syntax::ImplItem(_) => {
            program.parent(block) == holder
        }
        _ => false,
    };
    require(
        is_for_block && program.is_editable(pattern),
        Refusal::OtherForm,
    )?;
    Ok((holder, binding.mutability.is_some()))
}

/// The `let` is the last use of `a`, in an inner block, and nothing shows that `a` then lives longer.
pub(super) fn inner_alias(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    refuse_if(binding.is_mutable, Refusal::OtherForm)?;
    let (original, value) = (original(program, binding)?, binding.declaration.value);
    let is_last = program
        .uses(original)
        .last()
        .is_some_and(|last| last.token == program.extent(value).start);
    let held = qualities::of_variable(program, original);
    // Only what has been moved is sure not to change later, as in the next turn of a loop.
    require(
        is_last && !held.is_copy && !held.may_borrow_mutably,
        Refusal::OtherForm,
    )?;
    require(held.drops_quietly, Refusal::DropMoves)?;
    refuse_if(held.may_own_collection, Refusal::MemoryHeldLonger)?;
    refuse_if(context::is_async(program, value), Refusal::AsyncContext)?;
    // `|| { let b = a; b.len() }` owns `a`, where `|| a.len()` only borrows it.
    let declared = program.node_at(program.resolution.symbols[original].token);
    refuse_if(
        scoping::is_captured(program, value, declared),
        Refusal::BorrowChanges,
    )?;
    renamed(program, binding.variable, original)
}

/// `a` is `Copy`, and does not change while `b` is in use.
pub(super) fn copy(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    refuse_if(binding.is_mutable, Refusal::OtherForm)?;
    let original = original(program, binding)?;
    require(
        qualities::of_variable(program, original).is_copy,
        Refusal::OtherForm,
    )?;
    let uses = program.uses(binding.variable);
    let declared = program.node_at(program.resolution.symbols[original].token);
    for &Occurrence { token, .. } in uses {
        // `|| { let b = a; move || b }` copies `a` where `|| move || a` might have to borrow it.
        refuse_if(
            scoping::is_captured(program, program.node_at(token), declared),
            Refusal::BorrowChanges,
        )?;
        refuse_if(
            program.tree.text_before(token) == "&",
            Refusal::AddressChanges,
        )?;
    }
    let mut edit = renamed(program, binding.variable, original)?;
    if !types::is_immutable(program, original) {
        edit = edit.and(while_unchanged(program, binding, original)?);
    }
    let is_known = lints::may_be_known(program, binding.declaration.value, &[]);
    let could_trip = |used: &Occurrence| {
        !used.is_capture && lints::could_trip_lint(program, program.node_at(used.token), &[])
    };
    refuse_if(
        is_known && uses.len() > 1 && uses.iter().any(could_trip),
        Refusal::TripsLint,
    )?;
    Ok(edit)
}

/// An edit that holds while nothing changes `original` up to the last statement that uses the copy.
fn while_unchanged(program: &Program<'_>, binding: &Binding, original: SymbolId) -> Verdict<Edit> {
    let statement = binding.declaration.statement;
    let last_use = program
        .uses(binding.variable)
        .iter()
        .map(|used| program.site(used.token))
        .max();
    let last = kinds::statements_from(program, statement)
        .take(64)
        .find(|&next| last_use.is_some_and(|token| token < program.extent(next).end))
        .ok_or(Refusal::OtherForm)?;
    let span = program.extent(statement).end..program.extent(last).end;
    let mention = |token: usize| Mention {
        variable: Some(original),
        node: program.node_at(token),
        is_capture: program.token(token).is_string(),
    };
    let changes = |used: &Occurrence| {
        span.contains(&program.site(used.token))
            && Access::new(program, mention(used.token), statement).changes()
    };
    let uses = program.uses(original);
    refuse_if(
        uses.len() > 64 || uses.iter().any(changes),
        Refusal::VariableConflict,
    )?;
    // A borrow of the copy would now keep `a` from changing later.
    refuse_if(
        borrows::is_ever_borrowed(program, binding.variable),
        Refusal::BorrowChanges,
    )?;
    let may_change = borrows::may_change_unseen(
        program,
        mention(program.extent(binding.declaration.value).start),
    );
    refuse_if(may_change, Refusal::VariableConflict)?;
    // Another `let c = a;` in between may turn into uses of `a` that change it.
    let between = uses.iter().filter(|used| span.contains(&used.token));
    Ok(between.fold(Edit::default(), |edit, used| {
        edit.guard(used.token..used.token + 1)
    }))
}
