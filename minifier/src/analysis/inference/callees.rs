//! Which function a call reaches.

use super::std_functions::{self, Receiver, StdFunction};
use super::{Ty, std_types, type_of, written};
use crate::analysis::context;
use crate::analysis::definitions::{self, Home};
use crate::analysis::program::Program;
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, ReceiverKind};

#[derive(Clone)]
pub(crate) enum Callee {
    /// A function or inherent method of the program's.
    Own(NodeId),
    /// A struct or variant of the program's, with the token that declares its name.
    Constructor(Ty, usize),
    /// One of std's, with the type on which it was found.
    Std(StdFunction, Ty),
    /// Not known, but no inherent method of the program's.
    Elsewhere,
    Unknown,
}

/// Methods that std's traits give to nearly every type. `a.max(b)` is `Ord::max`, even if the type
/// has a `fn max(&self)`, since a receiver is tried by value first.
#[rustfmt::skip]
const UNIVERSAL: [&str; 23] = [
    "borrow", "borrow_mut", "clamp", "clone", "clone_from", "clone_into", "cmp", "eq", "ge", "gt",
    "hash", "into", "into_iter", "le", "lt", "max", "min", "ne", "partial_cmp", "to_owned",
    "to_string", "try_into", "type_id",
];

/// The required methods of traits that provide many more, such as `Iterator::next`.
const PROVIDING: [&str; 6] = ["next", "read", "write", "write_str", "seek", "finish"];

/// The arguments of a call or method call, without its function or receiver.
pub(crate) fn arguments(program: &Program<'_>, call: NodeId) -> Vec<NodeId> {
    let count = match program.expr(call) {
        Some(Expr::Call(call)) => call.args.len(),
        Some(Expr::MethodCall(call)) => call.args.len(),
        _ => 0,
    };
    let mut operands: Vec<NodeId> = program.operands(call).collect();
    operands.split_off(operands.len().saturating_sub(count))
}

pub(crate) fn callee(program: &Program<'_>, call: NodeId) -> Callee {
    match (program.expr(call), program.operands(call).next()) {
        (Some(Expr::MethodCall(method)), Some(receiver)) => {
            let name = program.token(id(method.method.span())).name();
            of_method(
                program,
                &type_of(program, receiver),
                &name,
                method.args.len(),
            )
        }
        (Some(Expr::Call(call)), _) => match &*call.func {
            Expr::Path(path) if path.qself.is_none() => {
                of_path(program, &path.path, call.args.len())
            }
            _ => Callee::Unknown,
        },
        _ => Callee::Unknown,
    }
}

impl Callee {
    pub fn receiver(&self, program: &Program<'_>) -> Option<Receiver> {
        match self {
            Self::Own(function) => receiver_of(context::signature(program, *function)?),
            Self::Std(function, _) => function.receiver,
            _ => None,
        }
    }
}

pub(crate) fn receiver_of(signature: &syn::Signature) -> Option<Receiver> {
    match signature.receiver()?.kind {
        ReceiverKind::Value => Some(Receiver::Value),
        ReceiverKind::Reference(_, _, None) => Some(Receiver::Shared),
        ReceiverKind::Reference(..) => Some(Receiver::Mutable),
        _ => None,
    }
}

/// What a path in an expression or pattern names, if it is called with this many arguments.
pub(crate) fn of_path(program: &Program<'_>, path: &syn::Path, arguments: usize) -> Callee {
    let mut segments = path.segments.iter().rev();
    let Some(last) = segments.next() else {
        return Callee::Unknown;
    };
    let token = id(last.ident.span());
    if let Some(symbol) = program.own(token) {
        let declared = &program.resolution.symbols[symbol];
        return match declared.role {
            Role::Function => Callee::Own(declared.node),
            Role::Variant => of_variant(program, symbol),
            _ => of_struct(program, written::of_segment(program, last)),
        };
    }
    if let Some(full) = program.foreign(token) {
        return of_std_path(program, full, arguments);
    }
    let name = program.token(token).name();
    match segments
        .next()
        .map(|owner| written::of_segment(program, owner))
    {
        None if name == "Self" => of_struct(program, written::of_segment(program, last)),
        None | Some(Ty::Unknown) => Callee::Unknown,
        Some(owner @ Ty::Own(symbol, _)) => {
            let all = &program.resolution.scopes;
            let variants = all
                .entries
                .get(symbol)
                .and_then(|entry| entry.members)
                .map(|scope| &all.scopes[scope].names);
            match variants.and_then(|variants| variants.get(&name)?.first()) {
                Some(&variant) if program.role(symbol) == Role::Enum => {
                    Callee::Constructor(owner, program.resolution.symbols[variant].token)
                }
                _ => inherent(program, symbol, &name),
            }
        }
        Some(_) => Callee::Elsewhere,
    }
}

fn of_struct(program: &Program<'_>, ty: Ty) -> Callee {
    match ty {
        Ty::Own(symbol, _) => Callee::Constructor(ty, program.resolution.symbols[symbol].token),
        _ => Callee::Unknown,
    }
}

fn of_variant(program: &Program<'_>, variant: SymbolId) -> Callee {
    let declared = &program.resolution.symbols[variant];
    let owner = match program.syntax(context::item(program, declared.node)) {
        Syntax::Item(syn::Item::Enum(item)) => program.own(id(item.ident.span())),
        _ => None,
    };
    owner.map_or(Callee::Unknown, |owner| {
        Callee::Constructor(written::own(program, owner, Vec::new()), declared.token)
    })
}

fn of_std_path(program: &Program<'_>, path: &[crate::text::token::Name], count: usize) -> Callee {
    let found = std_types::ending(path).and_then(|(owner, name)| match owner {
        "" => std_functions::find("fn", name, count),
        // The program's own trait may have a `from` or a `from_iter` too.
        _ if name.starts_with("from") && has_trait_method(program, name) => None,
        _ => std_functions::find("fn", &format!("{owner}::{name}"), count),
    });
    found.map_or(Callee::Elsewhere, |found| Callee::Std(found, Ty::Unknown))
}

fn has_trait_method(program: &Program<'_>, name: &str) -> bool {
    let mut methods = program.definitions().methods_named(name).iter();
    methods.any(|method| method.home == Home::OwnTrait) || program.may_hide_method(name)
}

/// The one inherent function of this name that `owner` has.
fn inherent(program: &Program<'_>, owner: SymbolId, name: &str) -> Callee {
    let mut candidates = program
        .definitions()
        .inherent_candidates(program, owner, name)
        .into_iter();
    let is_conditional = |node: NodeId| {
        let mut around = program.index.ancestors(node);
        around.any(|outer| program.index.nodes[outer].is_conditional)
    };
    match (candidates.next(), candidates.next()) {
        _ if program.may_hide_method(name) => Callee::Unknown,
        (None, _) => Callee::Elsewhere,
        // A private method gives way to a trait's wherever it cannot be seen.
        (Some((node, Some(true))), None)
            if !is_conditional(node) && !has_trait_method(program, name) =>
        {
            Callee::Own(node)
        }
        _ => Callee::Unknown,
    }
}

/// What `receiver.name(…)` reaches.
pub(crate) fn of_method(
    program: &Program<'_>,
    receiver: &Ty,
    name: &str,
    arguments: usize,
) -> Callee {
    for (step, ty) in receiver.autoderef().enumerate() {
        let owner = match &ty {
            Ty::Own(symbol, _) => return of_own_method(program, receiver, *symbol, name),
            Ty::Unknown | Ty::Inert => {
                let found = std_functions::find("*", name, arguments);
                return match found.filter(|_| program.is_std_method(name)) {
                    Some(found) => Callee::Std(found, Ty::Unknown),
                    None => Callee::Unknown,
                };
            }
            Ty::Std("Range" | "RangeInclusive" | "RangeFrom", _) => {
                Ty::std("Iter", [ty.part(0), ty.clone()])
            }
            _ => ty.clone(),
        };
        let found = std_functions::owner_name(&owner)
            .and_then(|owner| std_functions::find(owner, name, arguments));
        if let Some(found) = found {
            // On a `&Vec`, `into_iter` is the reference's own, and on a `&&str` so is `to_owned`.
            let is_sure = match found.receiver {
                _ if step == 0 || name == "to_string" => true,
                Some(Receiver::Value) => {
                    !UNIVERSAL.contains(&name) && !matches!(owner, Ty::Std("Iter", _))
                }
                _ => !UNIVERSAL.contains(&name) || *receiver == ty.clone().borrowed(false),
            };
            return match is_sure && !has_trait_method(program, name) {
                true => Callee::Std(found, owner),
                false => Callee::Elsewhere,
            };
        }
    }
    match std_functions::find("*", name, arguments) {
        Some(found) if program.is_std_method(name) => Callee::Std(found, Ty::Unknown),
        _ => Callee::Elsewhere,
    }
}

fn of_own_method(program: &Program<'_>, receiver: &Ty, owner: SymbolId, name: &str) -> Callee {
    let found = inherent(program, owner, name);
    let is_first_choice = match (receiver, found.receiver(program)) {
        (_, None) => {
            let may_deref = definitions::may_implement(program, owner, "deref");
            return match found {
                Callee::Elsewhere if !may_deref => found,
                _ => Callee::Unknown,
            };
        }
        (Ty::Own(..), Some(taken)) => taken == Receiver::Value,
        (Ty::Reference { target, is_mutable }, Some(taken)) if matches!(**target, Ty::Own(..)) => {
            taken == [Receiver::Shared, Receiver::Mutable][usize::from(*is_mutable)]
        }
        _ => false,
    };
    let may_be_traits = || {
        UNIVERSAL.contains(&name)
            || program.uses_other_crates()
            || receiver.autoderef().any(|ty| matches!(ty, Ty::Std(..)))
                && matches!(name, "as_ref" | "as_mut" | "deref" | "deref_mut")
            || (PROVIDING.iter().chain([&name]))
                .any(|method| definitions::may_implement(program, owner, method))
    };
    if is_first_choice || !may_be_traits() {
        found
    } else {
        Callee::Unknown
    }
}
