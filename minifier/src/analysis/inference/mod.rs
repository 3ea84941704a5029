//! The types that the source shows without a compiler.
//!
//! Types flow forward only, from annotations, literals, definitions and a table of std's functions.
//! In `let n = "a b".split(' ').count();` that gives `&str`, an iterator, and then `usize`. Whatever
//! else there is, is [`Ty::Unknown`].

mod callees;
mod expressions;
mod std_functions;
pub(crate) mod std_types;
mod ty;
mod variables;
mod written;

pub(crate) use callees::{Callee, arguments, callee, of_method, of_path, receiver_of};
pub(crate) use expressions::{ARITHMETIC, field_named};
pub(crate) use std_functions::Receiver;
pub(crate) use ty::Ty;
pub(crate) use variables::source_of;
pub(crate) use written::{layouts, of_field, own, returned, written};

use crate::analysis::program::Program;
use crate::resolve::SymbolId;
use crate::syntax::NodeId;
use crate::text::token::Name;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// How many questions may wait on one another, as in a long chain of `let`s.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Expression(NodeId),
    Variable(SymbolId),
}

#[derive(Clone)]
struct Answer {
    ty: Ty,
    /// It rests on later code, as the type of `Vec::new()` does on a `push`. So rustc may not know
    /// it yet, and `v[0].pow(2)` before that `push` would not compile.
    is_late: bool,
}

/// Where each field stands in its struct. `None` if several have the name, under different `cfg`s.
type FieldPositions = FxHashMap<Name, Option<usize>>;

#[derive(Default)]
pub(crate) struct Inference {
    /// By the token of the struct's brace.
    field_positions: RefCell<FxHashMap<usize, FieldPositions>>,
    answers: RefCell<FxHashMap<Subject, Answer>>,
    /// Whether the question being answered has used anything late.
    is_late: Cell<bool>,
    depth: Cell<usize>,
}

impl Inference {
    fn answer(&self, subject: Subject, work_out: impl FnOnce() -> Ty) -> Answer {
        let known = self.answers.borrow().get(&subject).cloned();
        let answer = known.unwrap_or_else(|| {
            let mut answer = Answer {
                ty: Ty::Unknown,
                is_late: false,
            };
            if self.depth.get() < DEEPEST {
                // A question that leads back to itself finds this.
                self.answers.borrow_mut().insert(subject, answer.clone());
                let was_late = self.is_late.replace(false);
                self.depth.update(|depth| depth + 1);
                answer.ty = work_out().bounded();
                self.depth.update(|depth| depth - 1);
                answer.is_late = self.is_late.replace(was_late);
                self.answers.borrow_mut().insert(subject, answer.clone());
            }
            answer
        });
        self.is_late.update(|is_late| is_late || answer.is_late);
        answer
    }
}

fn of_expression(program: &Program<'_>, node: NodeId) -> Answer {
    let subject = Subject::Expression(node);
    program
        .inference()
        .answer(subject, || expressions::work_out(program, node))
}

/// The type of an expression or block, before any coercion.
pub(crate) fn type_of(program: &Program<'_>, node: NodeId) -> Ty {
    of_expression(program, node).ty
}

/// The same, as far as rustc knows it too by the time that it has read `node`.
pub(crate) fn settled_type(program: &Program<'_>, node: NodeId) -> Ty {
    let answer = of_expression(program, node);
    if answer.is_late {
        Ty::Unknown
    } else {
        answer.ty
    }
}

pub(crate) fn variable_type(program: &Program<'_>, variable: SymbolId) -> Ty {
    let work_out = || variables::work_out(program, variable);
    let answer = program
        .inference()
        .answer(Subject::Variable(variable), work_out);
    answer.ty
}

/// Marks the answer that is being worked out as late.
fn late(program: &Program<'_>, ty: Ty) -> Ty {
    program.inference().is_late.set(true);
    ty
}
