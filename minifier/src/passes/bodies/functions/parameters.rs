//! Binds each parameter to its argument: with a `let`, or by writing the argument in its place.

use super::Inlining;
use super::result::Form;
use crate::analysis::inference::{self, Receiver, Ty};
use crate::analysis::precedence::{Precedence, Shape};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::scoping::{self, Mention};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{borrows, expected, kinds, lints, qualities, types, values};
use crate::edit::Code;
use crate::edit::substitution::{Replacement, Substitution};
use crate::resolve::{Role, SymbolId};
use crate::syntax::NodeId;
use crate::syntax::stream::id;
use crate::text::token::{Name, is_keyword};
use syn::{Expr, FnArg, Pat};

pub(super) struct Parameter {
    /// `None` for `self`.
    pub variable: Option<SymbolId>,
    is_mutable: bool,
    pub ty: Ty,
    annotation: Option<NodeId>,
    pub argument: NodeId,
    /// What a method call does to its receiver, such as `&` or `&mut *`.
    adjustment: String,
    /// The tokens that use it.
    uses: Vec<usize>,
}

/// A parameter that needs a variable.
pub(super) struct Bound {
    pub pattern: Code,
    /// The type, and whether the value has it without that annotation.
    pub ty: Code,
    pub has_type_anyway: bool,
    pub value: Code,
}

pub(super) fn all(program: &Program<'_>, inlining: &Inlining<'_>) -> Verdict<Vec<Parameter>> {
    let is_method_call = matches!(program.expr(inlining.call), Some(Expr::MethodCall(_)));
    let mut arguments = inference::arguments(program, inlining.call);
    arguments.splice(..0, is_method_call.then_some(inlining.call + 1));
    require(
        arguments.len() == inlining.signature.inputs.len(),
        Refusal::OtherForm,
    )?;
    let parameter = |(input, &argument): (&FnArg, &NodeId)| match input {
        FnArg::Receiver(receiver) if is_method_call => {
            of_receiver(program, inlining, receiver, argument)
        }
        FnArg::Receiver(_) => Err(Refusal::OtherForm),
        FnArg::Typed(typed) => of_variable(program, &typed.pat, argument),
    };
    inlining
        .signature
        .inputs
        .iter()
        .zip(&arguments)
        .map(parameter)
        .collect()
}

fn of_variable(program: &Program<'_>, pattern: &Pat, argument: NodeId) -> Verdict<Parameter> {
    let Pat::Ident(binding) = pattern else {
        return Err(Refusal::OtherForm);
    };
    let variable = program
        .own(id(binding.ident.span()))
        .filter(|&symbol| program.role(symbol) == Role::Variable)
        .ok_or(Refusal::Opaque)?;
    let annotation = types::annotation(program, variable).ok_or(Refusal::OtherForm)?;
    Ok(Parameter {
        variable: Some(variable),
        is_mutable: binding.mutability.is_some(),
        ty: types::of_annotation(program, annotation),
        annotation: Some(annotation),
        argument,
        adjustment: String::new(),
        uses: program
            .uses(variable)
            .iter()
            .map(|used| used.token)
            .collect(),
    })
}

fn of_receiver(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    receiver: &syn::Receiver,
    argument: NodeId,
) -> Verdict<Parameter> {
    let steps: Vec<Ty> = inference::type_of(program, argument).autoderef().collect();
    let (owner, pointers) = steps.split_last().ok_or(Refusal::OtherForm)?;
    let taken = inference::receiver_of(inlining.signature).ok_or(Refusal::OtherForm)?;
    let (ty, borrow) = match taken {
        Receiver::Value => (owner.clone(), ""),
        Receiver::Shared => (owner.clone().borrowed(false), "&"),
        Receiver::Mutable => (owner.clone().borrowed(true), "&mut "),
    };
    let is_as_given = taken == Receiver::Shared && steps[0] == ty;
    let uses =
        scoping::outer_mentions(program, inlining.body).filter(|used| used.variable.is_none());
    Ok(Parameter {
        variable: None,
        is_mutable: receiver.mutability.is_some(),
        ty,
        annotation: None,
        argument,
        adjustment: match is_as_given {
            true => String::new(),
            false => borrow.to_owned() + &"*".repeat(pointers.len()),
        },
        uses: uses.map(|used| program.extent(used.node).start).collect(),
    })
}

/// Replaces the uses of every parameter in `substitution`, and gives those that need a variable.
pub(super) fn bind(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    parameters: &[Parameter],
    form: &Form,
    substitution: &mut Substitution<'_, '_>,
) -> Verdict<Vec<Bound>> {
    let mut bound = Vec::new();
    for (position, parameter) in parameters.iter().enumerate() {
        refuse_if(
            scoping::holds_opaque(program, parameter.argument),
            Refusal::Opaque,
        )?;
        let works = |replacement: &Replacement| {
            parameter
                .replace(&mut Substitution::new(program), replacement)
                .is_ok()
        };
        if let Some(replacement) = parameter
            .stand_in(program, inlining, parameters)
            .filter(works)
        {
            parameter.replace(substitution, &replacement)?;
            continue;
        }
        parameter.may_lend_early(program, &parameters[position + 1..])?;
        // A closure is called with its arguments as the function was.
        if !matches!(form, Form::Closure) {
            parameter.may_end_temporaries(program, inlining)?;
        }
        let declared = parameter
            .variable
            .map_or(id(inlining.signature.ident.span()), |variable| {
                program.resolution.symbols[variable].token
            });
        let name = program
            .placeholder('v', declared)
            .ok_or(Refusal::NameChanges)?;
        parameter.replace(substitution, &Replacement::Name(name.clone()))?;
        bound.push(parameter.bound(program, inlining, &name, declared));
    }
    Ok(bound)
}

impl Parameter {
    fn replace(
        &self,
        substitution: &mut Substitution<'_, '_>,
        replacement: &Replacement,
    ) -> Verdict {
        let replaced = match self.variable {
            Some(variable) => substitution.replace_uses(variable, replacement),
            None => substitution.replace_self(&self.uses, replacement),
        };
        replaced.ok_or(Refusal::Opaque)
    }

    fn bound(
        &self,
        program: &Program<'_>,
        inlining: &Inlining<'_>,
        name: &Name,
        declared: usize,
    ) -> Bound {
        let mut value = Code::copy_of(program, program.extent(self.argument));
        if !self.adjustment.is_empty()
            && Shape::of(program, self.argument).precedence() < Precedence::Prefix
        {
            value = value.parenthesized();
        }
        let of_self = || {
            let name = inlining.self_type.unwrap_or(declared);
            let borrow = self.adjustment.trim_end_matches('*');
            let is_shared = matches!(
                self.ty,
                Ty::Reference {
                    is_mutable: false,
                    ..
                }
            );
            Code::new(if is_shared { "&" } else { borrow }).copy(program, name..name + 1)
        };
        Bound {
            pattern: Code::new(if self.is_mutable { "mut" } else { "" })
                .name(name)
                .named_after(program.token(declared)),
            ty: self
                .annotation
                .map_or_else(of_self, |ty| inlining.type_code(program, ty)),
            has_type_anyway: self
                .annotation
                .is_none_or(|ty| expected::has_type_anyway(program, self.argument, ty)),
            value: Code::new(&self.adjustment).then(value),
        }
    }

    /// The variable that the argument is or borrows, with whether the borrow is mutable.
    fn given(&self, program: &Program<'_>) -> Option<(Mention, Option<bool>)> {
        let (place, borrow) = match (program.expr(self.argument)?, self.adjustment.trim_end()) {
            (Expr::Reference(reference), "") => {
                (self.argument + 1, Some(reference.mutability.is_some()))
            }
            (_, "&") => (self.argument, Some(false)),
            (_, "&mut") => (self.argument, Some(true)),
            (_, "" | "&*" | "&mut *") => (self.argument, None),
            _ => return None,
        };
        let mention = scoping::outer_mentions(program, place).next()?;
        (mention.node == place && !mention.is_capture).then_some((mention, borrow))
    }

    /// Whether the argument borrows a variable whose value rustc could work out.
    pub fn lends_known_variable(&self, program: &Program<'_>) -> bool {
        self.given(program).is_some_and(|(given, borrow)| {
            borrow.is_some() && lints::may_be_known(program, given.node, &[])
        })
    }

    /// What can stand for the parameter in the body, so that it needs no variable.
    fn stand_in(
        &self,
        program: &Program<'_>,
        inlining: &Inlining<'_>,
        all: &[Self],
    ) -> Option<Replacement> {
        // `move || p` takes the parameter, where `move || a` would take the caller's variable.
        let moves = |at: usize| matches!(program.text(at), "move" | "async");
        (!self.is_mutable && !program.extent(inlining.body).any(moves)).then_some(())?;
        if let Some(constant) = values::constant(program, self.argument) {
            let (constant, uses) = (
                constant.with_type(program, self.annotation?)?,
                self.uses.len(),
            );
            let is_shorter = uses * constant.code(program, true).size() < uses + 8 || uses == 1;
            return is_shorter.then_some(Replacement::Constant(constant));
        }
        let (given, borrow) = self.given(program)?;
        let name = program.token(program.extent(given.node).start).name();
        let is_usable =
            name == "self" || !(is_keyword(&name) || name.starts_with(char::is_uppercase));
        (is_usable && self.is_steady(program, given, all)).then_some(())?;
        let has_type =
            |ty: &Ty| ty.is_exact() && *ty == inference::settled_type(program, given.node);
        let is_declared_alike = || {
            let declared = given
                .variable
                .and_then(|variable| types::annotation(program, variable));
            let own = self
                .annotation
                .map(|ty| types::unaliased(program, ty) + usize::from(borrow.is_some()));
            declared
                .zip(own)
                .is_some_and(|(declared, own)| types::are_same(program, declared, own))
        };
        match (borrow, &self.ty) {
            (Some(given), Ty::Reference { target, is_mutable }) if given || !is_mutable => {
                (has_type(target) || is_declared_alike()).then_some(Replacement::Borrow {
                    place: name,
                    is_mutable: *is_mutable,
                })
            }
            (None, _) if self.only_follows_reference(program, given) => {
                Some(Replacement::Name(name))
            }
            (None, ty) => {
                let is_copy =
                    qualities::of(program, ty).is_copy && (has_type(ty) || is_declared_alike());
                (is_copy && !self.shows_address(program)).then_some(Replacement::Name(name))
            }
            _ => None,
        }
    }

    /// Whether the variable holds the same all through the body. In `f(a, &mut a)` it may not.
    fn is_steady(&self, program: &Program<'_>, given: Mention, all: &[Self]) -> bool {
        let is_fixed = given.variable.is_some_and(|variable| {
            types::is_immutable(program, variable)
                && qualities::of_variable(program, variable).is_copy
        });
        let is_shared_with = |other: &Self| {
            other.argument != self.argument
                && scoping::outer_mentions(program, other.argument)
                    .any(|used| used.variable == given.variable)
        };
        // A closure that captured all of `a` might now capture only `a.x`, and drop the rest sooner.
        let declared = given.variable.map_or(
            crate::analysis::context::item(program, given.node),
            |variable| program.node_at(program.resolution.symbols[variable].token),
        );
        !scoping::is_captured(program, given.node, declared)
            && (is_fixed
                || !(all.iter().any(is_shared_with) || borrows::may_change_unseen(program, given)))
    }

    /// Whether a `&mut T` can stand for a parameter that only reaches through its reference.
    fn only_follows_reference(&self, program: &Program<'_>, given: Mention) -> bool {
        let held = inference::settled_type(program, given.node);
        let follows = |&token: &usize| {
            let node = program.node_at(token);
            let is_receiver = program.method_name(program.parent(node)).is_some()
                && usage::is_first_operand(program, node);
            usage::of(program, node) == Usage::Projected
                || (is_receiver && held == self.ty && usage::of(program, node) != Usage::Unknown)
        };
        matches!(
            (&held, &self.ty),
            (
                Ty::Reference {
                    is_mutable: true,
                    ..
                },
                Ty::Reference { .. }
            )
        ) && held.is_exact()
            && held.part(0) == self.ty.part(0)
            && (held == self.ty
                || self
                    .uses
                    .iter()
                    .all(|&token| !self.is_method_base(program, token)))
            && self.uses.iter().all(follows)
    }

    /// `p.0.clone()` is the same through `&T` and `&mut T`, but `(*p).next()` on a `Copy` may not be.
    fn is_method_base(&self, program: &Program<'_>, token: usize) -> bool {
        let place = usage::whole_place(program, program.node_at(token));
        usage::of(program, place) == Usage::Unknown && !qualities::of_node(program, place).is_plain
    }

    /// A copy has an address of its own, which `ptr::eq(&p, &a)` would show.
    fn shows_address(&self, program: &Program<'_>) -> bool {
        let is_borrowed = |&token: &usize| matches!(program.tree.text_before(token), "&" | "const");
        let is_pointer = |node: NodeId| inference::type_of(program, node) == Ty::RawPointer;
        let in_function = || {
            program.index.subtree(crate::analysis::context::item(
                program,
                program.node_at(self.uses[0]),
            ))
        };
        self.uses.iter().any(is_borrowed)
            && (program.definitions().uses_foreign("ptr") || in_function().any(is_pointer))
    }

    /// A call lends `&mut a` only once the later arguments are there, but a `let` does so at once.
    fn may_lend_early(&self, program: &Program<'_>, later: &[Self]) -> Verdict {
        let is_lent = matches!(
            self.ty,
            Ty::Reference {
                is_mutable: true,
                ..
            }
        ) && kinds::is_place(program, self.argument);
        let reads_it = |other: &Self| {
            scoping::outer_mentions(program, other.argument).any(|read| {
                qualities::of(program, &read.ty(program)).may_borrow
                    || scoping::outer_mentions(program, self.argument)
                        .any(|lent| lent.variable == read.variable)
            })
        };
        refuse_if(
            is_lent && later.iter().any(reads_it),
            Refusal::BorrowChanges,
        )
    }

    /// The temporaries of an argument lived to the end of the caller's statement. In a `let` they
    /// end before the body, or with it if the value is a plain borrow of one.
    fn may_end_temporaries(&self, program: &Program<'_>, inlining: &Inlining<'_>) -> Verdict {
        let leaves =
            |node: NodeId, kind: Temporaries| temporaries::leaves_temporaries(program, node, kind);
        let lent = match program.expr(self.argument) {
            Some(Expr::Reference(_)) if self.adjustment.is_empty() => Some(self.argument + 1),
            _ => (!self.adjustment.is_empty()).then_some(self.argument),
        };
        let Some(temporary) = lent.filter(|&lent| !kinds::is_place(program, lent)) else {
            refuse_if(
                leaves(self.argument, Temporaries::Noisy),
                Refusal::DropMoves,
            )?;
            let may_borrow = qualities::of(program, &self.ty).may_borrow;
            return refuse_if(
                may_borrow && leaves(self.argument, Temporaries::Borrowed),
                Refusal::BorrowChanges,
            );
        };
        let held = qualities::of_node(program, temporary);
        require(
            held.drops_quietly && !leaves(temporary, Temporaries::Noisy),
            Refusal::DropMoves,
        )?;
        let result = inference::returned(program, inlining.signature);
        let may_escape = qualities::of(program, &result).may_borrow
            || inlining.signature.generics.lifetimes().next().is_some();
        refuse_if(
            may_escape || (held.may_borrow && leaves(temporary, Temporaries::Borrowed)),
            Refusal::BorrowChanges,
        )
    }
}
