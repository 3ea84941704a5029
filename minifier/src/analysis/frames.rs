//! How much stack a piece of code takes. A debug build gives every variable and temporary its own
//! room for the whole call, so a rewrite that adds one can make a deep recursion overflow.

use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, require};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{context, kinds, qualities, types};
use crate::resolve::Role;
use crate::syntax::{NodeId, Syntax};
use rustc_hash::FxHashMap;
use syn::Expr;

/// Values up to this size are what every frame is full of, and are not counted.
const SMALL: u64 = 128;

/// How many bytes of larger values a frame may come to hold, out of a thread's usual 2 MiB.
const ALLOWANCE: u64 = 64 << 10;

/// Measures the values of one function.
pub(crate) struct Gauge {
    /// What a value of an unknown type may take there.
    unknown: u64,
}

impl Gauge {
    pub fn new(program: &Program<'_>, function: NodeId) -> Self {
        let largest = program.largest_value();
        let mut inside = program.index.subtree(function);
        let has_large = largest > SMALL && inside.any(|node| may_bring_large(program, node));
        Self {
            unknown: if has_large { largest } else { 0 },
        }
    }

    /// The bytes that one more value of this type adds to a frame, if it is not small.
    pub fn excess(&self, program: &Program<'_>, ty: &Ty) -> u64 {
        let size = qualities::of(program, ty).size;
        Some(size.unwrap_or(self.unknown))
            .filter(|&size| size > SMALL)
            .unwrap_or(0)
    }

    /// The same for all the values that the code of `node` makes or copies.
    pub fn excess_within(&self, program: &Program<'_>, node: NodeId) -> u64 {
        let takes_room = |&inner: &NodeId| match program.expr(inner) {
            None | Some(Expr::Paren(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_)) => false,
            Some(Expr::Path(_)) if usage::of(program, inner) == Usage::Unknown => false,
            _ => !kinds::is_place(program, inner) || usage::of(program, inner) == Usage::Value,
        };
        let values = program
            .index
            .subtree(node)
            .filter(|_| self.unknown > 0)
            .filter(takes_room);
        values.fold(0, |total, value| {
            total.saturating_add(self.excess(program, &inference::type_of(program, value)))
        })
    }
}

/// Whether a large value can come into a function at `node`.
fn may_bring_large(program: &Program<'_>, node: NodeId) -> bool {
    let ty = match program.syntax(node) {
        Syntax::Type(ty) => inference::written(program, ty),
        Syntax::Expr(_) => inference::type_of(program, node),
        Syntax::Generics(generics) => return generics.type_params().next().is_some(),
        syntax => return matches!(syntax, Syntax::Opaque),
    };
    let comes_from_program = || match (program.syntax(node), inference::callee(program, node)) {
        (Syntax::Type(syn::Type::Infer(_)), _) | (_, Callee::Std(..)) => false,
        (Syntax::Type(_), _) => program
            .extent(node)
            .any(|at| program.foreign(at).is_none() && program.token(at).is_name()),
        (Syntax::Expr(Expr::MethodCall(_)), _) => program
            .method_name(node)
            .is_some_and(|name| program.defines_method(name)),
        (Syntax::Expr(Expr::Path(_)), _) => {
            let last = program.extent(node).end - 1;
            program.foreign(last).is_none() && types::variable(program, node).is_none()
        }
        (_, callee) => matches!(callee, Callee::Own(_)),
    };
    reaches_large(program, &ty, 4) || (ty == Ty::Unknown && comes_from_program())
}

fn reaches_large(program: &Program<'_>, ty: &Ty, reach: usize) -> bool {
    let is_large = qualities::of(program, ty)
        .size
        .is_some_and(|size| size > SMALL);
    let holds_large = || match ty {
        Ty::Array(..) => qualities::of(program, ty).size.is_none(),
        Ty::Own(..) if reach == 0 => true,
        Ty::Own(symbol, _) => {
            let layouts = inference::layouts(program, *symbol).into_iter();
            let mut fields = layouts.flat_map(|(_, fields)| fields);
            fields.any(|field| {
                reaches_large(program, &inference::of_field(program, ty, field), reach / 2)
            })
        }
        _ => false,
    };
    is_large
        || holds_large()
        || ty
            .parts()
            .iter()
            .any(|part| reaches_large(program, part, reach))
}

/// What the edits of one pass add to each frame.
#[derive(Default)]
pub(crate) struct Growth {
    /// By item: its gauge, and the bytes of larger values that it holds so far.
    frames: FxHashMap<NodeId, (Gauge, u64)>,
}

impl Growth {
    fn frame(&mut self, program: &Program<'_>, node: NodeId) -> &mut (Gauge, u64) {
        let item = context::item(program, node);
        self.frames.entry(item).or_insert_with(|| {
            let gauge = Gauge::new(program, item);
            let held = gauge.excess_within(program, item);
            (gauge, held)
        })
    }

    /// Counts `bytes` more in the frame that `node` runs in, if there is room.
    pub fn add(&mut self, program: &Program<'_>, node: NodeId, bytes: u64) -> Verdict {
        if bytes > 0 {
            let held = &mut self.frame(program, node).1;
            require(held.saturating_add(bytes) <= ALLOWANCE, Refusal::FrameGrows)?;
            *held += bytes;
        }
        Ok(())
    }

    /// The same for one more value of the type `ty`.
    pub fn add_value(&mut self, program: &Program<'_>, node: NodeId, ty: &Ty) -> Verdict {
        if qualities::of(program, ty)
            .size
            .unwrap_or(program.largest_value())
            <= SMALL
        {
            return Ok(());
        }
        let bytes = self.frame(program, node).0.excess(program, ty);
        self.add(program, node, bytes)
    }
}

/// A bound on the size of any value whose type is not known: the largest array or struct that the
/// program writes. `Grid([Row; 500])` with `Row([u64; 500])` makes it 2 MB.
pub(crate) fn largest_value(program: &Program<'_>) -> u64 {
    let array = |node: NodeId| match program.syntax(node) {
        Syntax::Type(ty @ syn::Type::Array(_)) => Some(inference::written(program, ty)),
        Syntax::Expr(Expr::Repeat(_) | Expr::Array(_)) => Some(inference::type_of(program, node)),
        _ => None,
    };
    let symbols = program.resolution.symbols.iter().enumerate();
    let own = symbols
        .filter(|(_, symbol)| matches!(symbol.role, Role::Struct | Role::Constructor | Role::Enum))
        .map(|(symbol, _)| inference::own(program, symbol, Vec::new()));
    let types: Vec<Ty> = (0..program.index.nodes.len())
        .filter_map(array)
        .chain(own)
        .collect();
    let sizes = |unknown: u64| {
        types
            .iter()
            .map(move |ty| estimate(program, ty, unknown, 4))
    };
    // An element of an unknown type may be as large as the largest of the others.
    let largest_known = sizes(0).max().unwrap_or(0);
    sizes(largest_known.max(16)).max().unwrap_or(0)
}

fn estimate(program: &Program<'_>, ty: &Ty, unknown: u64, reach: usize) -> u64 {
    let of = |part: &Ty| estimate(program, part, unknown, reach.saturating_sub(1));
    match (qualities::of(program, ty).size, ty) {
        (Some(size), _) => size,
        (_, Ty::Array(element, length)) => of(element).saturating_mul(length.unwrap_or(1 << 20)),
        (_, Ty::Own(symbol, _)) if reach > 0 => {
            let layouts = inference::layouts(program, *symbol).into_iter();
            let fields = layouts.flat_map(|(_, fields)| fields);
            // A field of an unknown type is counted where that type is made.
            let types = fields.map(|field| inference::of_field(program, ty, field));
            let known = types.filter(|ty| *ty != Ty::Unknown);
            known.fold(0, |total, field| total.saturating_add(of(&field)))
        }
        (_, Ty::Tuple(parts) | Ty::Std(_, parts)) => parts
            .iter()
            .fold(0, |total, part| total.saturating_add(of(part))),
        _ => unknown,
    }
}
