//! Puts the body of a function or method that is called once in the place of its call.

mod calls;
mod parameters;
mod result;

use crate::analysis::frames::{Gauge, Growth};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::{call_graph, context, expected, inference, kinds, lints, scoping, values};
use crate::api::options::Edition;
use crate::edit::substitution::Substitution;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind};
use parameters::Parameter;
use result::Form;
use rustc_hash::FxHashSet;
use syn::{Expr, GenericParam, Signature, Type};

/// Each node of a body takes a few bytes of its frame in a debug build. These counts keep a frame
/// well within the 2 MiB of a thread, and the 8 MiB of `main`.
const MOST_NODES: usize = 25_000;
const MOST_NODES_IN_MAIN: usize = 200_000;

/// A function and its one call.
struct Inlining<'a> {
    item: NodeId,
    signature: &'a Signature,
    body: NodeId,
    call: NodeId,
    /// The token of the type that `Self` stands for.
    self_type: Option<usize>,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut growth = Growth::default();
    for (item, call) in calls::called_once(program) {
        let inlining = Inlining::new(program, item, call);
        edits.offer_all(
            program,
            inlining.and_then(|inlining| inlining.edit(program, &mut growth)),
        );
    }
}

impl<'a> Inlining<'a> {
    fn new(program: &Program<'a>, item: NodeId, call: NodeId) -> Verdict<Self> {
        let inlining = Self {
            item,
            signature: context::signature(program, item).ok_or(Refusal::OtherForm)?,
            body: program.index.last_child(item).ok_or(Refusal::OtherForm)?,
            call,
            self_type: self_type(program, item, call)?,
        };
        inlining.is_only_a_block(program)?;
        inlining.fits_caller(program)?;
        Ok(inlining)
    }

    /// Whether the function is no more than a block with typed inputs.
    fn is_only_a_block(&self, program: &Program<'_>) -> Verdict {
        let Signature {
            generics,
            asyncness,
            safety,
            abi,
            ..
        } = self.signature;
        let is_plain = generics
            .params
            .iter()
            .all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
            && generics.where_clause.is_none()
            && asyncness.is_none()
            && abi.is_none()
            && !matches!(safety, syn::Safety::Unsafe(_));
        require(is_plain, Refusal::OtherForm)?;
        for node in program.index.subtree(self.item) {
            match program.syntax(node) {
                Syntax::Attribute(_) | Syntax::Type(Type::ImplTrait(_)) => {
                    return Err(Refusal::OtherForm);
                }
                Syntax::Expr(Expr::Lit(_)) => {}
                _ => require(program.is_editable(node), Refusal::Opaque)?,
            }
        }
        let names_lifetime = |at: usize| {
            program
                .own(at)
                .is_some_and(|symbol| program.role(symbol) == Role::Lifetime)
        };
        let captures_self =
            |at: usize| program.token(at).is_string() && program.text(at).contains("{self");
        let is_bound_outside = |at: usize| names_lifetime(at) || captures_self(at);
        refuse_if(
            program.extent(self.body).any(is_bound_outside),
            Refusal::NameChanges,
        )?;
        // Before edition 2024, the temporaries of a block's tail live on until the caller's `;`.
        let leaves_noisy =
            |tail: NodeId| temporaries::leaves_temporaries(program, tail, Temporaries::Noisy);
        let drops_late = !program.settings.is_at_least(Edition::E2024)
            && kinds::tail(program, self.body).is_some_and(leaves_noisy);
        refuse_if(drops_late, Refusal::DropMoves)
    }

    fn fits_caller(&self, program: &Program<'_>) -> Verdict {
        let (item, call) = (self.item, self.call);
        require(
            program.is_editable(call) && !program.has_attributes(call),
            Refusal::Opaque,
        )?;
        refuse_if(
            program.index.subtree(item).contains(&call),
            Refusal::OtherForm,
        )?;
        refuse_if(
            program.is_wrapped(item) || program.is_wrapped(call),
            Refusal::Wrapped,
        )?;
        // A body may come down to a literal.
        refuse_if(
            values::shows_if_literal(program, call),
            Refusal::EffectsReordered,
        )?;
        refuse_if(
            kinds::is_const_context(program, call),
            Refusal::ConstContext,
        )?;
        let result = inference::returned(program, self.signature);
        refuse_if(
            expected::needs_deref_coercion(program, call, &result),
            Refusal::TypeChanges,
        )?;
        refuse_if(context::is_async(program, call), Refusal::AsyncContext)?;
        refuse_if(
            context::has_where_clause(program, call),
            Refusal::TypeChanges,
        )?;
        require(scoping::can_move(program, item, call), Refusal::NameChanges)?;
        require(
            context::fits_depth(program, self.body, call),
            Refusal::TooDeep,
        )?;
        let caller = context::body_owner(program, call);
        let is_main = context::signature(program, caller)
            .is_some_and(|caller| program.text(id(caller.ident.span())) == "main");
        let nodes = program.index.subtree(caller).len() + program.index.subtree(self.body).len();
        require(
            nodes
                <= if is_main {
                    MOST_NODES_IN_MAIN
                } else {
                    MOST_NODES
                },
            Refusal::FrameGrows,
        )
    }

    fn edit(&self, program: &Program<'_>, growth: &mut Growth) -> Verdict<Edit> {
        let parameters = parameters::all(program, self)?;
        refuse_if(
            self.could_trip_lint(program, &parameters),
            Refusal::TripsLint,
        )?;
        let form = Form::of(program, self, &parameters)?;
        let mut substitution = Substitution::new(program);
        let bound = parameters::bind(program, self, &parameters, &form, &mut substitution)?;
        self.rename_locals(program, &mut substitution)?;
        let inside = substitution
            .finish()
            .and(self.without_self_type(program, program.extent(self.body)));
        let edit = form
            .write(program, self, bound, inside)?
            .delete(program.extent(self.item));
        // The slowest question comes last.
        require(edit.saving(program) > 0, Refusal::OtherForm)?;
        refuse_if(
            call_graph::may_recurse(program, self.call),
            Refusal::FrameGrows,
        )?;
        let bytes = Gauge::new(program, self.item).excess_within(program, self.body);
        growth.add(program, self.call, bytes)?;
        Ok(edit)
    }

    /// With names of their own, the body's variables cannot capture the arguments.
    fn rename_locals(
        &self,
        program: &Program<'_>,
        substitution: &mut Substitution<'_, '_>,
    ) -> Verdict {
        let body = program.extent(self.body);
        let mut seen: FxHashSet<SymbolId> = FxHashSet::default();
        let mut locals = scoping::variables_in(program, self.body)
            .filter(|&variable| body.contains(&program.resolution.symbols[variable].token))
            // A capitalised name that may be a foreign variant stays; no argument is called that.
            .filter(|&variable| seen.insert(variable) && !program.is_maybe_variant(variable));
        locals.try_for_each(|variable| {
            substitution
                .make_unique(variable)
                .map(drop)
                .ok_or(Refusal::NameChanges)
        })
    }

    /// Writes the type's name for each `Self` in `extent`.
    fn without_self_type(&self, program: &Program<'_>, extent: Extent) -> Edit {
        let places = extent.filter(|&at| program.text(at) == "Self");
        places
            .zip(self.self_type.into_iter().cycle())
            .fold(Edit::default(), |edit, (at, name)| {
                edit.replace(at..at + 1, Code::copy_of(program, name..name + 1))
            })
    }

    /// A type of the signature, as it can be written in the caller.
    fn type_code(&self, program: &Program<'_>, ty: NodeId) -> Code {
        let extent = program.extent(ty);
        let lifetimes = extent.clone().filter(|&at| {
            program.token(at).kind == Kind::Lifetime && program.text(at) != "'static"
        });
        let edit = lifetimes.fold(
            self.without_self_type(program, extent.clone()),
            |edit, at| {
                let is_elidable = program.tree.text_before(at) == "&";
                edit.replace(at..at + 1, Code::new(if is_elidable { "" } else { "'_" }))
            },
        );
        edit.rendered(program, extent).0
    }

    /// Whether rustc could newly work out a value that goes in or comes out, and refuse the program
    /// for code that never runs.
    fn could_trip_lint(&self, program: &Program<'_>, parameters: &[Parameter]) -> bool {
        const MOST_CHECKED: usize = 4_000;
        let is_unsafe = |node: NodeId| matches!(program.expr(node), Some(Expr::Unsafe(_)));
        // The lints for unsafe code follow a pointer or a byte string back through `let`s.
        let passes_pointer = parameters.iter().any(|parameter| !parameter.ty.is_scalar());
        if (passes_pointer && program.index.subtree(self.body).any(is_unsafe))
            || inference::returned(program, self.signature) == inference::Ty::RawPointer
        {
            return true;
        }
        let bindings = lints::Bindings {
            arguments: parameters
                .iter()
                .map(|parameter| (parameter.variable, parameter.argument))
                .collect(),
            function: self.item,
            call: self.call,
            result: kinds::tail(program, self.body),
        };
        let known = bindings.known_parameters(program);
        let is_result_known = bindings
            .result
            .is_some_and(|tail| lints::may_be_known(program, tail, &known));
        // `f(&a)` may be all that hides the value of `a` at its other uses.
        let lends_known = parameters
            .iter()
            .any(|parameter| parameter.lends_known_variable(program));
        let caller = context::item(program, self.call);
        let reaches_caller =
            lends_known || (is_result_known && lints::could_trip_lint(program, self.call, &[]));
        (!known.is_empty() && bindings.may_trip(program, self.body))
            || (reaches_caller
                && (program.index.subtree(caller).len() > MOST_CHECKED
                    || bindings.may_trip(program, caller)))
    }
}

/// The name of the type whose method `item` is, if it means that type at `call` too.
fn self_type(program: &Program<'_>, item: NodeId, call: NodeId) -> Verdict<Option<usize>> {
    let Some(block) = context::implementation(program, item) else {
        return Ok(None);
    };
    let is_lifetime = |parameter: &GenericParam| matches!(parameter, GenericParam::Lifetime(_));
    let name = match &*block.self_ty {
        Type::Path(path) if path.path.segments.len() == 1 => id(path.path.segments[0].ident.span()),
        _ => return Err(Refusal::OtherForm),
    };
    let is_named = program
        .own(name)
        .is_some_and(|owner| program.role(owner) != Role::Alias);
    let has_no_arguments = matches!(inference::written(program, &block.self_ty), inference::Ty::Own(_, parts) if parts.is_empty());
    let is_plain =
        block.generics.params.iter().all(is_lifetime) && block.generics.where_clause.is_none();
    require(is_named && has_no_arguments && is_plain, Refusal::OtherForm)?;
    let scope = scoping::scope_of(program, item);
    require(
        scoping::reaches(program, call, scope, &program.token(name).name()),
        Refusal::NameChanges,
    )?;
    Ok(Some(name))
}
