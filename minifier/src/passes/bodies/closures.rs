//! Turns a function that only `main` calls into a closure there, which needs no result type and
//! no braces.

use crate::analysis::frames::Gauge;
use crate::analysis::inference::{self, Ty};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::Let;
use crate::analysis::usage::{self, Usage, is_callee};
use crate::analysis::{context, expected, jumps, kinds, qualities, scoping, types, unit};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{Occurrence, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use rustc_hash::FxHashMap;
use syn::{Expr, FnArg, Item, ItemFn, Type};

/// Whether each `main` can take a closure. Finding out walks all of it.
type Homes = FxHashMap<NodeId, Verdict>;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut homes = Homes::default();
    for (item, syntax) in program.editable() {
        if let Syntax::Item(Item::Fn(function)) = syntax {
            edits.offer_all(program, as_closure(program, item, function, &mut homes));
        }
    }
}

/// One function as a closure, if that pays once rustc has shown its annotations to be needless.
pub(crate) fn hopeful(program: &Program<'_>) -> Option<Edit> {
    let functions = program
        .editable()
        .filter_map(|(item, syntax)| match syntax {
            Syntax::Item(Item::Fn(function)) => Some((item, function)),
            _ => None,
        });
    let mut homes = Homes::default();
    let mut edits = functions.filter_map(|(item, function)| {
        let edit = as_closure(program, item, function, &mut homes).ok()?;
        Some(edit.bonus(needless_annotations(program, item)))
    });
    edits.find(|edit| edit.saving(program) > 0)
}

fn as_closure(
    program: &Program<'_>,
    item: NodeId,
    function: &ItemFn,
    homes: &mut Homes,
) -> Verdict<Edit> {
    let declared = program.resolution.scopes.declared_by(item).first();
    let &symbol = declared
        .filter(|&&symbol| program.is_alone(symbol))
        .ok_or(Refusal::OtherForm)?;
    let main = only_caller(program, symbol)?;
    let (body, home) = (
        program.index.last_child(item),
        program.index.last_child(main),
    );
    let (body, home) = body.zip(home).ok_or(Refusal::OtherForm)?;
    is_plain(program, item, function)?;
    refuse_if(
        program.is_wrapped(item) || program.is_wrapped(main),
        Refusal::Wrapped,
    )?;
    require(
        program.parent(item) == program.parent(main) && program.is_editable(home),
        Refusal::OtherForm,
    )?;
    (*homes
        .entry(main)
        .or_insert_with(|| takes_closure(program, main, home)))?;
    // A closure's arguments are passed as a tuple, which a debug build copies.
    require(
        Gauge::new(program, item).excess_within(program, item) == 0,
        Refusal::FrameGrows,
    )?;

    let name = program
        .placeholder('c', id(function.sig.ident.span()))
        .ok_or(Refusal::NameChanges)?;
    let named = || {
        Code::default()
            .name(&name)
            .named_after(program.token(id(function.sig.ident.span())))
    };
    let inputs = program
        .tree
        .inside(id(function.sig.paren_token.span.join()));
    let closure = Code::copy_of(program, inputs)
        .barred()
        .then(result(program, item, body)?);
    let start = program.extent(home).start;
    let declaration = Code::new("{let")
        .then(named())
        .text("=")
        .then(closure)
        .text(";");
    let edit = Edit::replacing(start..start + 1, declaration).delete(program.extent(item));
    let renamed = program.uses(symbol).iter().fold(edit, |edit, used| {
        edit.replace(used.token..used.token + 1, named())
    });
    Ok(renamed)
}

fn takes_closure(program: &Program<'_>, main: NodeId, home: NodeId) -> Verdict {
    // The closure stands first in `main`, where only the items and imports of `main` can hide a name.
    let declares_items = |statement: NodeId| {
        !matches!(program.syntax(statement), Syntax::Stmt(syn::Stmt::Local(_)))
            && kinds::may_declare(program, statement)
    };
    refuse_if(
        program.index.children(home).any(declares_items) || program.has_attributes(main),
        Refusal::NameChanges,
    )?;
    refuse_if(scoping::holds_opaque(program, main), Refusal::Opaque)
}

/// `main`, if every use of the function is a call in it. Its frame is on the stack only once.
fn only_caller(program: &Program<'_>, function: SymbolId) -> Verdict<NodeId> {
    let uses = program.uses(function);
    let first = uses.first().ok_or(Refusal::OtherForm)?;
    let main = context::item(program, program.node_at(first.token));
    let is_entry = |&symbol: &SymbolId| {
        program.resolution.symbols[symbol].name == "main" && program.uses(symbol).is_empty()
    };
    let has_inputs = program
        .signature(main)
        .is_none_or(|signature| !signature.inputs.is_empty() || signature.constness.is_some());
    require(
        program
            .resolution
            .scopes
            .declared_by(main)
            .iter()
            .any(is_entry)
            && !has_inputs,
        Refusal::OtherForm,
    )?;
    for used in uses {
        let path = program.node_at(used.token);
        let is_call = is_callee(program, path);
        require(
            is_call && program.extent(path).len() == 1 && program.is_editable(path),
            Refusal::OtherForm,
        )?;
        refuse_if(program.pins.is_spelled_out[used.token], Refusal::Opaque)?;
        refuse_if(
            kinds::is_const_context(program, path),
            Refusal::ConstContext,
        )?;
        require(runs_within(program, path, main, 3), Refusal::BorrowChanges)?;
    }
    Ok(main)
}

/// Whether `node` is in `main` itself, or in a closure that is only ever called from there.
/// `spawn(|| f(1))` must not come to borrow `f` from `main`.
fn runs_within(program: &Program<'_>, node: NodeId, main: NodeId, reach: usize) -> bool {
    let owner = context::body_owner(program, node);
    let is_called_there = |used: &Occurrence| {
        let path = program.node_at(used.token);
        is_callee(program, path) && runs_within(program, path, main, reach - 1)
    };
    let variable =
        Let::at(program, program.parent(owner)).and_then(|declared| declared.variable(program));
    owner == main
        || (reach > 0
            && matches!(program.expr(owner), Some(Expr::Closure(closure)) if closure.asyncness.is_none())
            && variable
                .is_some_and(|(variable, _)| program.uses(variable).iter().all(is_called_there)))
}

/// Whether a closure can have the function's signature.
fn is_plain(program: &Program<'_>, item: NodeId, function: &ItemFn) -> Verdict {
    let signature = &function.sig;
    let is_bare = signature.generics.params.is_empty()
        && signature.generics.where_clause.is_none()
        && signature.asyncness.is_none()
        && signature.abi.is_none()
        && !matches!(signature.safety, syn::Safety::Unsafe(_));
    require(is_bare, Refusal::OtherForm)?;
    let is_special = |node: NodeId| {
        matches!(
            program.syntax(node),
            Syntax::Attribute(_) | Syntax::Type(Type::ImplTrait(_) | Type::Never(_))
        )
    };
    refuse_if(
        program.index.subtree(item).any(is_special),
        Refusal::OtherForm,
    )?;
    // A macro that is defined between the two may not be the one that the body meant.
    let is_own_macro = |node: NodeId| {
        program.call(node).is_some_and(|call| {
            call.standard_name()
                .is_none_or(|name| program.defines_macro(name))
        })
    };
    refuse_if(
        program.index.subtree(item).any(is_own_macro),
        Refusal::NameChanges,
    )?;
    // In `|text: &str| -> &str`, nothing says that the result borrows from `text`.
    let may_borrow = |ty: &Ty| qualities::of(program, ty).may_borrow;
    let borrows = |input: &FnArg| matches!(input, FnArg::Typed(typed) if may_borrow(&inference::written(program, &typed.ty)));
    refuse_if(
        may_borrow(&inference::returned(program, signature))
            && signature.inputs.iter().any(borrows),
        Refusal::BorrowChanges,
    )
}

/// The closure's result type where it needs one, and its body.
fn result(program: &Program<'_>, item: NodeId, body: NodeId) -> Verdict<Code> {
    let (block, tail) = (
        Code::copy_of(program, program.extent(body)),
        kinds::tail(program, body),
    );
    let is_bare =
        |tail: &NodeId| program.parent(*tail) == body + 1 && !kinds::may_declare(program, body + 1);
    let shortest = || {
        tail.filter(is_bare).map_or(block.clone(), |tail| {
            Code::copy_of(program, program.extent(tail))
        })
    };
    let Some(ty) = expected::result_of(program, item) else {
        require(unit::is_unit(program, body), Refusal::TypeChanges)?;
        return Ok(shortest());
    };
    let has_type = tail.is_some_and(|tail| expected::has_type_anyway(program, tail, ty));
    Ok(
        match has_type && jumps::leaving(program, body).next().is_none() {
            true => shortest(),
            false => Code::new("->")
                .copy(program, program.extent(ty))
                .then(block),
        },
    )
}

/// The bytes that -O2 is likely to take off: the result type, and the types of parameters that
/// the body does not need at once, as `text.len()` would.
fn needless_annotations(program: &Program<'_>, item: NodeId) -> isize {
    let is_passed_on = |used: &Occurrence| {
        let node = program.node_at(used.token);
        let is_base = program.method_name(program.parent(node)).is_some()
            && usage::is_first_operand(program, node);
        let is_converted = matches!(
            program.expr(program.parent(node)),
            Some(Expr::Cast(_) | Expr::Unary(_))
        );
        used.is_capture
            || !(is_base || is_converted || usage::of(program, node) == Usage::Projected)
    };
    let annotation = |pattern: NodeId| {
        let variable = program.own(program.extent(pattern).end - 1)?;
        let ty = types::annotation(program, variable)?;
        // A reference with no annotation is no longer borrowed anew for each call.
        let is_lent = matches!(types::of_annotation(program, ty), Ty::Reference { target, .. } if *target != Ty::Primitive("str"));
        let is_needless = !is_lent && program.uses(variable).iter().all(is_passed_on);
        is_needless.then(|| 1 + Code::copy_of(program, program.extent(ty)).size() as isize)
    };
    let patterns = program
        .index
        .children(item)
        .filter(|&child| matches!(program.syntax(child), Syntax::Pat(_)));
    let result = expected::result_of(program, item)
        .map(|ty| Code::copy_of(program, program.extent(ty)).size() as isize + 2);
    patterns.filter_map(annotation).chain(result).sum()
}
