//! Puts the body of a function that is called once in the place of its call.

use crate::analysis::kinds;
use crate::analysis::precedence::Shape;
use crate::analysis::program::Program;
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::unit;
use crate::analysis::{scoping, types, values};
use crate::api::options::Edition;
use crate::edit::expression;
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use rustc_hash::FxHashSet;
use syn::{Expr, FnArg, Item, Pat, Stmt, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    // A larger frame matters only where frames are huge or many.
    for (node, syntax) in program
        .editable()
        .filter(|_| !program.survey.has_large_arrays)
    {
        if let Syntax::Item(Item::Fn(function)) = syntax {
            edits.offer_all(program, inline(program, node, function));
        }
    }
}

struct Parameter {
    variable: SymbolId,
    is_mutable: bool,
    ty: NodeId,
    argument: NodeId,
}

fn inline(program: &Program<'_>, item: NodeId, function: &syn::ItemFn) -> Option<Edit> {
    let &symbol = program.resolution.scopes.declared_by(item).first()?;
    let [only] = program.uses(symbol) else {
        return None;
    };
    let callee = program.node_at(only.token);
    let (call, body) = (program.parent(callee), program.index.last_child(item)?);
    let is_called = matches!(program.expr(call), Some(Expr::Call(_)))
        && callee == call + 1
        && program.extent(callee).len() == 1;
    (is_called
        && program.is_editable(call)
        && program.is_alone(symbol)
        && !program.index.subtree(item).contains(&call))
    .then_some(())?;
    (is_plain(program, item, function, body)
        && is_outside_recursion(program, call, 4)
        && !has_bounds_around(program, call)
        && scoping::can_move(program, item, call))
    .then_some(())?;

    let parameters = parameters(program, function, call)?;
    (!could_trip_lint(program, symbol, call, body, &parameters)).then_some(())?;
    let mut substitution = Substitution::new(program);
    let mut code = Code::new("{");
    let mut annotations = 0;
    for parameter in &parameters {
        if let Some(replacement) =
            replacement(program, parameter, &parameters, body).filter(|replacement| {
                Substitution::new(program)
                    .replace_uses(parameter.variable, replacement)
                    .is_some()
            })
        {
            substitution.replace_uses(parameter.variable, &replacement)?;
            continue;
        }
        let name = program.fresh_name(parameter.variable)?;
        substitution.replace_uses(parameter.variable, &Replacement::Name(name.clone()))?;
        let declaration = Code::new(if parameter.is_mutable {
            "let mut"
        } else {
            "let"
        })
        .name(&name)
        .named_after(program.token(program.resolution.symbols[parameter.variable].token))
        .text(":")
        .copy(program, program.extent(parameter.ty));
        code = code
            .then(declaration)
            .text("=")
            .copy(program, program.extent(parameter.argument))
            .text(";");
        annotations += 1 + Code::copy_of(program, program.extent(parameter.ty)).size();
    }
    // With names of their own, the body's variables cannot capture the arguments.
    let is_declared_in_body = |variable: &SymbolId| {
        program
            .extent(body)
            .contains(&program.resolution.symbols[*variable].token)
    };
    let mut seen: FxHashSet<SymbolId> = FxHashSet::default();
    for variable in scoping::variables_in(program, body)
        .filter(is_declared_in_body)
        .filter(|&variable| seen.insert(variable))
    {
        // A capitalised name that may be a foreign variant stays; no argument is called that.
        if !program.is_maybe_variant(variable) {
            substitution.make_unique(variable)?;
        }
    }

    let mut inside = substitution.finish();
    let mut replaced = None;
    match types::return_type(program, symbol) {
        Some(ty) if matches!(program.syntax(ty), Syntax::Type(Type::Never(_))) => return None,
        Some(ty) => {
            let tail = kinds::tail(program, body)?;
            if !has_type_anyway(program, tail, call, ty) {
                (inside, annotations) = (
                    typed_tail(program, inside, tail, ty)?,
                    annotations + 9 + Code::copy_of(program, program.extent(ty)).size(),
                );
            }
        }
        None => replaced = Some(unit_call_extent(program, call, body)?),
    }
    let (rendered, bonus) =
        inside.rendered(program, program.tree.inside(program.extent(body).start));
    let code = code.then(rendered).text("}");
    let edit = match replaced.filter(|extent| *extent != program.extent(call)) {
        Some(statement) => Edit::replacing(statement.clone(), code).guard_around(&statement),
        None => expression::replace(program, call, code, Shape::BLOCK),
    };
    // Most braces go when the block is flattened.
    let expected = 2 + if program.expects_typed_pass() {
        annotations as isize
    } else {
        0
    };
    Some(
        edit.delete(program.extent(item))
            .bonus(bonus + expected - 1),
    )
}

/// Whether the function is no more than a block with typed inputs.
fn is_plain(program: &Program<'_>, item: NodeId, function: &syn::ItemFn, body: NodeId) -> bool {
    let start = id(function.sig.fn_token.span);
    let has_bare_signature = matches!(
        program.tree.text_before(start),
        "" | "pub" | ")" | ";" | "{" | "}" | "]"
    ) && program.text(start + 2) == "("
        && function.sig.generics.where_clause.is_none()
        && !(start..program.extent(body).start).any(|at| program.text(at) == "impl");
    let leaves = |node: NodeId| match program.syntax(node) {
        Syntax::Expr(Expr::Return(_) | Expr::Try(_)) => !scoping::is_captured(program, node, body),
        Syntax::Call(_) => program
            .call(node)
            .and_then(|call| call.standard())
            .is_some_and(|(name, ..)| name == "try"),
        Syntax::Attribute(_) => true,
        _ => {
            !program.is_editable(node)
                && !matches!(program.syntax(node), Syntax::Expr(Expr::Lit(_)))
        }
    };
    let tail_is_quiet = || {
        kinds::tail(program, body)
            .is_none_or(|tail| !temporaries::leaves_temporaries(program, tail, Temporaries::Noisy))
    };
    has_bare_signature
        && !program.index.subtree(item).any(leaves)
        && (program.settings.is_at_least(Edition::E2024) || tail_is_quiet())
}

/// A bound such as `f64: From<T>` wins over the impls, also in code that never asked for it.
fn has_bounds_around(program: &Program<'_>, node: NodeId) -> bool {
    let has_bounds = |outer: NodeId| {
        program
            .signature(outer)
            .is_some_and(|signature| signature.generics.where_clause.is_some())
    };
    program.index.ancestors(node).any(has_bounds)
}

/// Whether `node` is in a function that no chain of calls leads back to.
fn is_outside_recursion(program: &Program<'_>, node: NodeId, reach: usize) -> bool {
    let item = program
        .index
        .ancestors(node)
        .find(|&outer| program.index.nodes[outer].is_item())
        .unwrap_or(0);
    let is_plain_function = program
        .signature(item)
        .is_some_and(|signature| signature.constness.is_none() && signature.asyncness.is_none());
    let is_call_outside = |token: usize| {
        program.text(token + 1) == "("
            && is_outside_recursion(program, program.node_at(token), reach - 1)
    };
    let is_entry = |&function: &SymbolId| {
        let uses = program.uses(function);
        uses.is_empty()
            || (reach > 0
                && uses.len() <= 4
                && uses
                    .iter()
                    .all(|occurrence| is_call_outside(occurrence.token)))
    };
    is_plain_function
        && program
            .resolution
            .scopes
            .declared_by(item)
            .iter()
            .all(is_entry)
}

fn parameters(
    program: &Program<'_>,
    function: &syn::ItemFn,
    call: NodeId,
) -> Option<Vec<Parameter>> {
    let arguments: Vec<NodeId> = program.operands(call).skip(1).collect();
    (arguments.len() == function.sig.inputs.len() && !program.has_attributes(call)).then_some(())?;
    let parameter = |(position, input): (usize, &FnArg)| {
        let FnArg::Typed(syn::PatType { pat, .. }) = input else {
            return None;
        };
        let Pat::Ident(pat) = &**pat else { return None };
        let variable = program
            .own(id(pat.ident.span()))
            .filter(|&symbol| program.role(symbol) == Role::Variable)?;
        let (ty, argument) = (types::annotation(program, variable)?, arguments[position]);
        // A call can lend `&mut` while later arguments still read; a `let` cannot.
        let may_lend = kinds::is_place(program, argument)
            && program
                .extent(types::unaliased(program, ty))
                .any(|at| program.text(at) == "mut");
        let is_read_later = may_lend
            && position + 1 < arguments.len()
            && arguments[position + 1..]
                .iter()
                .any(|&later| values::constant(program, later).is_none());
        let is_safe = !is_read_later
            && ![Temporaries::Borrowed, Temporaries::Noisy]
                .into_iter()
                .any(|kind| temporaries::leaves_temporaries(program, argument, kind))
            && !scoping::holds_opaque(program, argument);
        is_safe.then_some(Parameter {
            variable,
            is_mutable: pat.mutability.is_some(),
            ty,
            argument,
        })
    };
    function
        .sig
        .inputs
        .iter()
        .enumerate()
        .map(parameter)
        .collect()
}

/// Whether rustc could newly work out a number that goes in or comes out, and refuse the program
/// for an overflow in code that never runs.
fn could_trip_lint(
    program: &Program<'_>,
    function: SymbolId,
    call: NodeId,
    body: NodeId,
    parameters: &[Parameter],
) -> bool {
    let may_hold_integer = |ty: NodeId| {
        !types::is_str_reference(program, ty)
            && !matches!(types::primitive(program, ty), Some("bool" | "f32" | "f64"))
    };
    let is_known = |parameter: &&Parameter| {
        may_hold_integer(parameter.ty) && values::may_be_known(program, parameter.argument, &[])
    };
    let known: Vec<SymbolId> = parameters
        .iter()
        .filter(is_known)
        .map(|parameter| parameter.variable)
        .collect();
    // A borrow may be all that hides a variable's value at its other uses.
    let borrows = parameters
        .iter()
        .filter(is_known)
        .filter(|parameter| matches!(program.expr(parameter.argument), Some(Expr::Reference(_))));
    let lent: Vec<SymbolId> = borrows
        .filter_map(|parameter| types::variable(program, parameter.argument + 1))
        .collect();
    let mut uses = known
        .iter()
        .chain(&lent)
        .flat_map(|&variable| program.uses(variable))
        .filter(|occurrence| !occurrence.is_capture);
    let result = kinds::tail(program, body)
        .filter(|_| types::return_type(program, function).is_some_and(may_hold_integer));
    uses.any(|occurrence| {
        values::could_trip_lint(program, program.node_at(occurrence.token), &known)
    }) || result.is_some_and(|tail| {
        values::may_be_known(program, tail, &known) && values::could_trip_lint(program, call, &[])
    })
}

/// What can stand for a parameter in the body, so that it needs no `let`.
fn replacement(
    program: &Program<'_>,
    parameter: &Parameter,
    all: &[Parameter],
    body: NodeId,
) -> Option<Replacement> {
    let &Parameter { ty, argument, .. } = parameter;
    (!parameter.is_mutable && !program.extent(body).any(|at| program.text(at) == "move"))
        .then_some(())?;
    if let Some(constant) =
        values::constant(program, argument).and_then(|constant| constant.with_type(program, ty))
    {
        let uses = program.uses(parameter.variable).len();
        return (uses * constant.code(program, true).size() < uses + 8 || uses == 1)
            .then_some(Replacement::Constant(constant));
    }
    let (place, borrow) = match program.expr(argument)? {
        Expr::Reference(reference) => (argument + 1, Some(reference.mutability.is_some())),
        _ => (argument, None),
    };
    let variable = types::variable(program, place)?;
    let (name, declared) = (
        program.resolution.symbols[variable].name.clone(),
        types::annotation(program, variable)?,
    );
    let is_shared_with = |other: &Parameter| {
        other.argument != argument
            && scoping::variables_in(program, other.argument).any(|used| used == variable)
    };
    let is_steady = (types::is_immutable(program, variable) && types::is_scalar(program, declared))
        || !(all.iter().any(is_shared_with) || program.is_spelled("unsafe"));
    (is_steady
        && !scoping::is_captured(program, argument, declared)
        && !crate::text::token::is_keyword(&name)
        && !name.starts_with(char::is_uppercase))
    .then_some(())?;
    let ty = types::unaliased(program, ty);
    match (borrow, program.syntax(ty)) {
        (None, _) => {
            let is_copy = types::is_scalar(program, ty) || types::is_shared_reference(program, ty);
            // A copy has an address of its own.
            let is_borrowed = program.uses(parameter.variable).iter().any(|occurrence| {
                matches!(program.tree.text_before(occurrence.token), "&" | "const")
            }) && (program.is_spelled("ptr") || program.is_spelled("const"));
            (is_copy && !is_borrowed && types::are_same(program, ty, declared))
                .then_some(Replacement::Name(name))
        }
        (Some(is_mutable), Syntax::Type(Type::Reference(reference)))
            if reference.mutability.is_some() == is_mutable =>
        {
            types::are_same(program, ty + 1, declared).then_some(Replacement::Borrow {
                place: name,
                is_mutable,
            })
        }
        _ => None,
    }
}

/// Whether the tail gets the return type with no help from the signature.
fn has_type_anyway(program: &Program<'_>, tail: NodeId, call: NodeId, ty: NodeId) -> bool {
    let of_variable =
        types::variable(program, tail).and_then(|variable| types::annotation(program, variable));
    let of_let = Let::at(program, program.parent(call)).and_then(|statement| statement.ty);
    of_variable
        .into_iter()
        .chain(of_let)
        .any(|known| types::are_same(program, known, ty))
}

/// Makes the tail `let result: Type = tail; result`.
fn typed_tail(program: &Program<'_>, inside: Edit, tail: NodeId, ty: NodeId) -> Option<Edit> {
    let extent = program.extent(tail);
    let name = program.placeholder('r', extent.start)?;
    let (in_tail, before) = inside.split_at(extent.start);
    let (value, bonus) = in_tail.rendered(program, extent.clone());
    let code = Code::new("let")
        .name(&name)
        .text(":")
        .copy(program, program.extent(ty))
        .text("=")
        .then(value)
        .text(";")
        .name(&name);
    Some(before.replace(extent, code).bonus(bonus))
}

/// What the block replaces for a function that returns nothing, such that its type stays `()`.
fn unit_call_extent(
    program: &Program<'_>,
    call: NodeId,
    body: NodeId,
) -> Option<crate::text::token::Extent> {
    let statement = program.parent(call);
    let has_semicolon = matches!(
        program.syntax(statement),
        Syntax::Stmt(Stmt::Expr(_, Some(_)))
    );
    if has_semicolon
        && (statements::following(program, statement).is_some()
            || unit::must_be_unit(program, program.parent(statement)))
    {
        return Some(program.extent(statement));
    }
    (unit::is_unit(program, body) || unit::must_be_unit(program, call))
        .then(|| program.extent(call))
}
