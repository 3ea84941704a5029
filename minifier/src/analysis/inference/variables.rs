//! The type of a variable: from its annotation, or from the value that its pattern takes apart.

use super::callees::{self, Callee};
use super::expressions::field_named;
use super::{Ty, late, type_of, written};
use crate::analysis::program::Program;
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat, Stmt};

/// How many uses of an empty collection are searched for what goes into it.
const USES_SEARCHED: usize = 6;

/// The patterns from the one that declares `variable` out to the whole.
fn patterns(program: &Program<'_>, variable: SymbolId) -> Vec<NodeId> {
    let binding = program.node_at(program.resolution.symbols[variable].token);
    let around = program.index.ancestors(binding);
    around
        .take_while(|&outer| matches!(program.syntax(outer), Syntax::Pat(_)))
        .collect()
}

/// The expression that a variable's pattern is matched against, or that its loop runs over.
pub(crate) fn source_of(program: &Program<'_>, variable: SymbolId) -> Option<NodeId> {
    let holder = program.parent(*patterns(program, variable).last()?);
    match program.syntax(holder) {
        Syntax::Stmt(Stmt::Local(_)) | Syntax::Expr(Expr::Let(_) | Expr::ForLoop(_)) => {
            program.operands(holder).next()
        }
        Syntax::Arm(_) => program.operands(program.parent(holder)).next(),
        _ => None,
    }
}

pub(super) fn work_out(program: &Program<'_>, variable: SymbolId) -> Ty {
    let patterns = patterns(program, variable);
    let Some(&whole) = patterns
        .last()
        .filter(|_| program.role(variable) == Role::Variable)
    else {
        return Ty::Unknown;
    };
    let mut matched = Matched {
        ty: of_whole(program, variable, whole),
        borrow: None,
    };
    for pair in patterns.windows(2).rev() {
        matched = matched.enter(program, pair[1], pair[0]);
    }
    let Syntax::Pat(Pat::Ident(binding)) = program.syntax(patterns[0]) else {
        return Ty::Unknown;
    };
    match (binding.by_ref, matched.borrow) {
        _ if matched.ty == Ty::Never => Ty::Unknown,
        (Some(_), _) => matched.ty.borrowed(binding.mutability.is_some()),
        (None, None) => with_contents(program, variable, matched.ty),
        // Before edition 2024, `mut` makes it a copy again.
        (None, Some(_)) if binding.mutability.is_some() => Ty::Unknown,
        (None, Some(is_mutable)) => matched.ty.borrowed(is_mutable),
    }
}

/// The type that the outermost pattern is matched against.
fn of_whole(program: &Program<'_>, variable: SymbolId, whole: NodeId) -> Ty {
    let holder = program.parent(whole);
    let next = program.index.nodes.get(program.index.subtree(whole).end);
    let annotation = match (program.syntax(whole), next.map(|next| next.syntax)) {
        (Syntax::Pat(Pat::Type(typed)), _) => Some(&*typed.ty),
        (_, Some(Syntax::Type(ty))) if program.index.nodes[holder].is_item() => Some(ty),
        _ => None,
    };
    match (
        annotation,
        source_of(program, variable),
        program.expr(holder),
    ) {
        (Some(ty), ..) => written(program, ty),
        (_, Some(source), Some(Expr::ForLoop(_))) => type_of(program, source).item(),
        (_, Some(source), _) => type_of(program, source),
        (_, _, Some(Expr::Closure(closure))) if closure.inputs.len() == 1 => {
            of_closure_parameter(program, holder)
        }
        _ => Ty::Unknown,
    }
}

/// What std's iterator methods pass to the closure that they are given.
fn of_closure_parameter(program: &Program<'_>, closure: NodeId) -> Ty {
    let call = program.parent(closure);
    let Some(Expr::MethodCall(method)) = program.expr(call) else {
        return Ty::Unknown;
    };
    let Callee::Std(_, owner @ Ty::Std("Iter" | "Option", _)) = callees::callee(program, call)
    else {
        return Ty::Unknown;
    };
    match program.text(id(method.method.span())) {
        "map" | "and_then" | "for_each" | "any" | "all" | "position" => owner.part(0),
        "filter" | "find" | "take_while" | "skip_while" => owner.part(0).borrowed(false),
        _ => Ty::Unknown,
    }
}

/// Completes `Vec<_>` from a `push`, and the like.
fn with_contents(program: &Program<'_>, variable: SymbolId, ty: Ty) -> Ty {
    let Ty::Std(name, parts) = &ty else {
        return ty;
    };
    let added = |token: usize| {
        let call = program.parent(program.node_at(token));
        let adds = match program.text(token + 2) {
            "push" | "push_back" | "push_front" => true,
            name => name == "insert",
        };
        let is_std = || !program.defines_method(program.text(token + 2));
        (program.text(token + 1) == "." && adds && is_std()).then_some(())?;
        let arguments = callees::arguments(program, call);
        let given = arguments.iter().map(|&argument| type_of(program, argument));
        // `push(&text)` also fits a `Vec<&str>`.
        let given: Vec<Ty> = given.collect();
        (given.len() == parts.len() && given.iter().all(is_rigid)).then_some(given)
    };
    let is_open = parts.contains(&Ty::Unknown) && !matches!(*name, "Box" | "Rc" | "Arc" | "Option");
    let uses = program.uses(variable).iter().take(USES_SEARCHED);
    match uses.filter(|_| is_open).find_map(|used| added(used.token)) {
        Some(given) => late(program, ty.merged(&Ty::Std(name, given.into()))),
        None => ty,
    }
}

fn is_rigid(ty: &Ty) -> bool {
    !ty.may_coerce() && ty.parts().iter().all(is_rigid)
}

/// A value that a pattern meets, and whether the references passed so far make bindings borrow.
struct Matched {
    ty: Ty,
    borrow: Option<bool>,
}

impl Matched {
    /// What `inner`, a child of the pattern `outer`, meets.
    fn enter(mut self, program: &Program<'_>, outer: NodeId, inner: NodeId) -> Self {
        let (Syntax::Pat(pattern), Syntax::Pat(part)) =
            (program.syntax(outer), program.syntax(inner))
        else {
            return self;
        };
        match pattern {
            Pat::Type(_) | Pat::Paren(_) | Pat::Or(_) | Pat::Guard(_) | Pat::Ident(_) => {
                return self;
            }
            Pat::Reference(_) => {
                let is_reference = matches!(self.ty, Ty::Reference { .. });
                return Self {
                    ty: if is_reference {
                        self.ty.part(0)
                    } else {
                        Ty::Unknown
                    },
                    borrow: None,
                };
            }
            _ => {}
        }
        while let Ty::Reference { is_mutable, .. } = self.ty {
            self.borrow = Some(is_mutable && self.borrow != Some(false));
            self.ty = self.ty.part(0);
        }
        match self.part(program, pattern, part) {
            Some(ty) => Self { ty, ..self },
            None => Self {
                ty: Ty::Unknown,
                borrow: None,
            },
        }
    }

    fn part(&self, program: &Program<'_>, pattern: &Pat, part: &Pat) -> Option<Ty> {
        let position = |parts: &syn::punctuated::Punctuated<Pat, syn::Token![,]>| {
            let mut before_rest = parts.iter().take_while(|pat| !matches!(pat, Pat::Rest(_)));
            before_rest.position(|pat| std::ptr::eq(pat, part))
        };
        let own_field = |path: &syn::Path, member: &syn::Member| {
            let Callee::Constructor(Ty::Own(owner, _), at) = callees::of_path(program, path, 0)
            else {
                return None;
            };
            let layouts = written::layouts(program, owner);
            let (_, fields) = layouts.iter().find(|layout| layout.0 == at)?;
            let field = field_named(program, fields, member)?;
            Some(written::of_field(program, &self.ty, field))
        };
        match (pattern, &self.ty) {
            (Pat::Tuple(tuple), Ty::Tuple(_)) => Some(self.ty.part(position(&tuple.elems)?)),
            (Pat::Slice(_), Ty::Slice(_) | Ty::Array(..)) => {
                let is_rest = matches!(part, Pat::Ident(binding) if binding.subpat.is_some());
                (!is_rest).then(|| self.ty.part(0))
            }
            (Pat::TupleStruct(variant), Ty::Std("Option" | "Result" | "Reverse", _)) => {
                let path = program.foreign(id(variant.path.segments.last()?.ident.span()))?;
                Some(self.ty.part(usize::from(*path.last()? == "Err")))
            }
            (Pat::TupleStruct(variant), Ty::Own(..)) => {
                own_field(&variant.path, &position(&variant.elems)?.into())
            }
            (Pat::Struct(literal), Ty::Own(..)) => {
                let mut fields = literal.fields.iter();
                let field = fields.find(|field| std::ptr::eq(&*field.pat, part))?;
                own_field(&literal.path, &field.member)
            }
            _ => None,
        }
    }
}
