//! The type that a place asks of its expression, and whether that can change the expression.

use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::program::Program;
use crate::analysis::usage::{self, Usage};
use crate::analysis::{context, definitions, kinds, types, values};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, FnArg, Pat, Stmt, Type};

/// The written type that `node` is coerced to: of the `let`, parameter, field or result that it is.
pub(crate) fn annotation_for(program: &Program<'_>, node: NodeId) -> Option<NodeId> {
    let holder = program.parent(node);
    let written = match program.syntax(holder) {
        Syntax::Stmt(Stmt::Local(local)) if usage::is_first_operand(program, node) => {
            match &local.pat {
                Pat::Type(typed) => (holder + 1, &*typed.ty),
                _ => return None,
            }
        }
        Syntax::Stmt(_) | Syntax::Block(_) | Syntax::Arm(_) => {
            return annotation_for(program, outcome_of(program, node)?);
        }
        Syntax::Expr(Expr::Return(_)) => {
            return result_of(program, context::body_owner(program, node));
        }
        Syntax::Item(_) | Syntax::ImplItem(_) | Syntax::TraitItem(_) => {
            return result_of(program, holder);
        }
        Syntax::Expr(Expr::Paren(_)) => return annotation_for(program, holder),
        Syntax::Expr(Expr::Assign(_)) if !usage::is_first_operand(program, node) => {
            return types::annotation(program, types::variable(program, holder + 1)?);
        }
        Syntax::Expr(Expr::Call(_) | Expr::MethodCall(_)) => parameter_for(program, holder, node)?,
        Syntax::Expr(Expr::Struct(literal)) => field_for(program, literal, node)?,
        _ => return annotation_for(program, outcome_of(program, node)?),
    };
    // In another function's signature, `T` stands for whatever is passed.
    let is_local = matches!(program.syntax(holder), Syntax::Stmt(_));
    node_of(program, written.0, written.1)
        .filter(|&ty| is_local || types::of_annotation(program, ty).is_exact())
}

/// The block, `if` or `match` whose value `node` gives.
fn outcome_of(program: &Program<'_>, node: NodeId) -> Option<NodeId> {
    let holder = program.parent(node);
    match program.syntax(holder) {
        Syntax::Stmt(_) => Some(program.parent(holder)).filter(|&block| {
            matches!(program.syntax(block), Syntax::Block(_))
                && kinds::tail(program, block) == Some(node)
        }),
        Syntax::Arm(_) => program.expr(node).map(|_| program.parent(holder)),
        _ => kinds::branches(program, holder)
            .any(|branch| branch == node)
            .then_some(holder),
    }
}

/// The node of the type `ty`, which stands in `holder`.
pub(crate) fn node_of(program: &Program<'_>, holder: NodeId, ty: &Type) -> Option<NodeId> {
    program.index.subtree(holder).find(
        |&inner| matches!(program.syntax(inner), Syntax::Type(found) if std::ptr::eq(found, ty)),
    )
}

/// The type after the `->` of a function or closure.
pub(crate) fn result_of(program: &Program<'_>, owner: NodeId) -> Option<NodeId> {
    let output = match program.expr(owner) {
        Some(Expr::Closure(closure)) => &closure.output,
        _ => &context::signature(program, owner)?.output,
    };
    match output {
        syn::ReturnType::Type(_, ty) => node_of(program, owner, ty),
        syn::ReturnType::Default => None,
    }
}

fn parameter_for<'a>(
    program: &Program<'a>,
    call: NodeId,
    argument: NodeId,
) -> Option<(NodeId, &'a Type)> {
    let arguments = inference::arguments(program, call);
    let from_end = arguments
        .iter()
        .rev()
        .position(|&given| given == argument)?;
    match inference::callee(program, call) {
        Callee::Own(function) => match context::signature(program, function)?
            .inputs
            .iter()
            .nth_back(from_end)?
        {
            FnArg::Typed(parameter) => Some((function, &parameter.ty)),
            FnArg::Receiver(_) => None,
        },
        Callee::Constructor(owner, at) => field_of(
            program,
            &owner,
            at,
            &(arguments.len() - 1 - from_end).into(),
        ),
        _ => None,
    }
}

fn field_for<'a>(
    program: &Program<'a>,
    literal: &syn::ExprStruct,
    value: NodeId,
) -> Option<(NodeId, &'a Type)> {
    let given = program.expr(value)?;
    let field = literal
        .fields
        .iter()
        .find(|field| std::ptr::eq(&field.expr, given))?;
    match inference::of_path(program, &literal.path, 0) {
        Callee::Constructor(owner, at) => field_of(program, &owner, at, &field.member),
        _ => None,
    }
}

fn field_of<'a>(
    program: &Program<'a>,
    owner: &Ty,
    at: usize,
    member: &syn::Member,
) -> Option<(NodeId, &'a Type)> {
    let &Ty::Own(symbol, _) = owner else {
        return None;
    };
    let (_, fields) = inference::layouts(program, symbol)
        .into_iter()
        .find(|layout| layout.0 == at)?;
    let field = inference::field_named(program, fields, member)?;
    Some((program.node_at(at), &field.ty))
}

/// Whether `value` has the type that the node `ty` spells, with no help from that annotation.
pub(crate) fn has_type_anyway(program: &Program<'_>, value: NodeId, ty: NodeId) -> bool {
    let written = types::of_annotation(program, ty);
    let declared = match program.expr(value) {
        Some(Expr::Cast(_)) => program.index.last_child(value),
        _ => types::variable(program, value)
            .and_then(|variable| types::annotation(program, variable)),
    };
    // With the annotation a `&mut` is borrowed again, and without it moved.
    let is_reborrowed = matches!(
        written,
        Ty::Reference {
            is_mutable: true,
            ..
        }
    ) && !matches!(program.expr(value), Some(Expr::Reference(_)));
    let is_same = declared.is_some_and(|declared| types::are_same(program, declared, ty))
        || (written.is_exact() && inference::settled_type(program, value) == written);
    is_same && !is_reborrowed && !lets_annotation_decide(program, value)
}

/// `if c { 1 } else { a }` has the type of `a`, but `if c { x.into() } else { a }` and
/// `if c { 1 as _ } else { a }` may have needed to know it earlier.
fn lets_annotation_decide(program: &Program<'_>, value: NodeId) -> bool {
    let mut parts: Vec<NodeId> = match program.syntax(value) {
        Syntax::Block(_) => kinds::tail(program, value).into_iter().collect(),
        Syntax::Expr(Expr::Array(_) | Expr::Paren(_)) => program.operands(value).collect(),
        _ => kinds::branches(program, value).collect(),
    };
    parts.retain(|&part| {
        inference::settled_type(program, part) == Ty::Unknown
            || lets_annotation_decide(program, part)
    });
    !parts.is_empty()
}

/// Whether the place of `node` hands no type down to it, as a receiver's or a format argument's.
pub(crate) fn expects_nothing(program: &Program<'_>, node: NodeId) -> bool {
    let holder = program.parent(node);
    match (program.syntax(holder), usage::of(program, node)) {
        (Syntax::Call(_), usage) => usage == Usage::Borrowed,
        (Syntax::Expr(Expr::MethodCall(_) | Expr::Binary(_)), _) => {
            usage::is_first_operand(program, node)
        }
        (Syntax::Expr(Expr::ForLoop(_) | Expr::Match(_) | Expr::Let(_) | Expr::Try(_)), _) => true,
        (Syntax::Stmt(Stmt::Local(local)), _) => !matches!(local.pat, Pat::Type(_)),
        (_, Usage::Projected) => true,
        _ => outcome_of(program, node).is_some_and(|outer| expects_nothing(program, outer)),
    }
}

/// Whether a block of type `ty` would fail where `node` stands. `f(&boxed)` can pass a `&u8`, but in
/// `f(&{ boxed })` the block itself is asked to be a `u8`.
pub(crate) fn needs_deref_coercion(program: &Program<'_>, node: NodeId, ty: &Ty) -> bool {
    let holder = program.parent(node);
    let may_deref = || match ty {
        Ty::Own(symbol, _) => definitions::may_implement(program, *symbol, "deref"),
        ty => ty.may_coerce(),
    };
    match program.expr(holder) {
        Some(Expr::Reference(_)) => may_deref() && !expects_nothing(program, holder),
        Some(Expr::Paren(_)) => needs_deref_coercion(program, holder, ty),
        _ => {
            outcome_of(program, node).is_some_and(|outer| needs_deref_coercion(program, outer, ty))
        }
    }
}

/// Whether an expected type can change what `node` means. A generic function hands it on to its
/// arguments, which may not fit: `Rc::clone(&concrete)` fails where an `Rc<dyn Trait>` is wanted.
pub(crate) fn bends_to_expectation(program: &Program<'_>, node: NodeId) -> bool {
    let is_flexible = |&argument: &NodeId| {
        values::constant(program, argument).is_none()
            && !matches!(program.expr(argument), Some(Expr::Closure(_)))
    };
    let ty = inference::type_of(program, node);
    if program.expr(node).is_some() && !ty.may_coerce() && ty.parts().is_empty() {
        return false;
    }
    match program.expr(node) {
        Some(Expr::Call(_) | Expr::MethodCall(_)) => {
            let arguments = inference::arguments(program, node);
            let is_inner_bent = |&argument: &NodeId| bends_to_expectation(program, argument);
            (may_return_argument(program, node) && arguments.iter().any(is_flexible))
                || arguments.iter().any(is_inner_bent)
        }
        Some(Expr::Binary(_) | Expr::Cast(_) | Expr::Field(_) | Expr::Index(_)) => false,
        _ => program
            .index
            .children(node)
            .any(|part| bends_to_expectation(program, part)),
    }
}

/// Whether the type of a call's result may depend on an argument's.
fn may_return_argument(program: &Program<'_>, call: NodeId) -> bool {
    let name = match program.expr(call) {
        Some(Expr::MethodCall(method)) => program.text(id(method.method.span())),
        _ => "",
    };
    match inference::callee(program, call) {
        Callee::Own(_) => !inference::type_of(program, call).is_exact(),
        Callee::Constructor(..) => false,
        _ if name.is_empty() => !matches!(
            program.text(program.extent(call + 1).end - 1),
            "Some" | "Ok" | "Err"
        ),
        _ if matches!(name, "and_then" | "map" | "filter" | "unwrap_or") => {
            program.defines_method(name)
        }
        _ => {
            name.contains("fold")
                || matches!(name, "map_or" | "then_some" | "ok_or" | "and" | "or")
                || !program.is_std_method(name)
        }
    }
}
