//! What evaluating a piece of code may do, and whether two pieces may change places.

use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if};
use crate::analysis::scoping::{self, Mention};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{borrows, definitions, jumps, kinds, qualities, types, values};
use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{Meaning, NodeId, Syntax};
use syn::{BinOp, Expr, Item, Pat, Stmt, UnOp};

/// Larger code is not looked into, which keeps the time linear.
const LARGEST: usize = 2_000;

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub mention: Mention,
    /// It is assigned to or borrowed mutably.
    pub writes: bool,
    pub moves: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Effects {
    /// Of the variables that are declared outside the code.
    pub accesses: Vec<Access>,
    /// It runs code that is not known, which may print, read input, change a cell or never return.
    pub is_open: bool,
    pub may_panic: bool,
    /// It has a `break`, `continue`, `return`, `?` or `await` that leaves it.
    pub may_jump: bool,
    /// It reads what open code can change: a static, a cell, or what a raw pointer points to.
    pub observes: bool,
    /// It makes or moves a value whose drop may show, which a panic would then drop.
    pub holds_noisy: bool,
    /// It needs a type to be known already that only inference gives, as `a.pow(2)` does of `a`.
    pub needs_inference: bool,
    /// Its variables are not all known.
    is_unseen: bool,
}

impl Effects {
    pub fn of(program: &Program<'_>, node: NodeId) -> Self {
        let mut effects = Self::default();
        effects.add(program, node);
        effects
    }

    /// Whether it only reads variables, so that it may run any number of times.
    pub fn is_pure(&self) -> bool {
        !self.may_stop() && !self.observes && !self.changes_variables()
    }

    pub fn changes_variables(&self) -> bool {
        self.is_unseen || self.accesses.iter().any(Access::changes)
    }

    pub fn sees_all_variables(&self) -> bool {
        !self.is_unseen
    }

    pub fn count_writes_as_reads(&mut self) {
        for access in &mut self.accesses {
            access.writes = false;
        }
    }

    /// Whether the code after it may never run.
    pub fn may_stop(&self) -> bool {
        self.is_open || self.may_panic || self.may_jump
    }

    /// Adds the effects of an expression or statement, taken as the code around it takes it.
    pub fn add(&mut self, program: &Program<'_>, node: NodeId) {
        let inside = program.index.subtree(node);
        if inside.len() > LARGEST
            || scoping::holds_opaque(program, node)
            || scoping::holds_uncertain_name(program, node)
        {
            (self.is_unseen, self.is_open, self.may_jump) = (true, true, true);
            return;
        }
        self.may_jump |= jumps::leaving(program, node).next().is_some();
        for mention in scoping::outer_mentions(program, node) {
            let access = Access::new(program, mention, node);
            self.holds_noisy |= access.moves && is_noisy(program, &mention.ty(program));
            self.observes |= borrows::may_change_unseen(program, mention);
            self.accesses.push(access);
        }
        let mut next = inside.start;
        while next < inside.end {
            self.add_step(program, next);
            // Making a closure or declaring an item runs none of its code.
            next = match program.syntax(next) {
                Syntax::Expr(Expr::Closure(_) | Expr::Async(_) | Expr::Const(_))
                | Syntax::Stmt(Stmt::Item(_))
                | Syntax::Type(_) => program.index.subtree(next).end,
                _ => next + 1,
            };
        }
    }

    /// What `node` does itself, once its operands are there.
    fn add_step(&mut self, program: &Program<'_>, node: NodeId) {
        let expr = match program.syntax(node) {
            Syntax::Expr(expr) => expr,
            Syntax::Call(_) => return self.add_macro(program, node),
            Syntax::Attribute(_) => return self.is_open = true,
            // What is bound inside the code may also be dropped there.
            Syntax::Pat(Pat::Ident(binding)) => {
                let variable = program.own(id(binding.ident.span()));
                let ty = variable.map_or(Ty::Unknown, |bound| {
                    inference::variable_type(program, bound)
                });
                return self.is_open |= is_noisy(program, &ty);
            }
            _ => return,
        };
        let (ty, usage) = (inference::type_of(program, node), usage::of(program, node));
        let is_callee = usage == Usage::Unknown
            && matches!(program.expr(program.parent(node)), Some(Expr::Call(_)));
        if !is_callee {
            // `table.get(i)` runs `deref` before it evaluates `i`, and so does `f(&table, i)`.
            self.is_open |= !qualities::derefs_quietly(program, &ty);
            self.needs_inference |= needs_inference(program, node, usage);
            self.add_value(program, node, &ty, usage);
        }
        match expr {
            Expr::Call(_) | Expr::MethodCall(_) => self.add_call(program, node, &ty),
            Expr::Binary(binary) => self.add_operator(program, node, &binary.op),
            Expr::Unary(syn::ExprUnary {
                op: UnOp::Deref(_), ..
            }) => {
                let pointer = program.operands(node).next();
                self.observes |=
                    pointer.is_none_or(|pointer| !qualities::of_node(program, pointer).is_plain);
            }
            Expr::Unary(unary) => {
                self.add_overload(program, node, &["neg", "not"]);
                self.may_panic |=
                    matches!(unary.op, UnOp::Neg(_)) && values::constant(program, node).is_none();
            }
            Expr::Index(_) => {
                self.add_overload(program, node, &["index", "hash", "cmp", "eq", "borrow"]);
                self.may_panic = true;
            }
            Expr::Path(_) => self.add_path(program, node),
            // These may run for ever, or call `next`, `from` or `poll`.
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Try(_) | Expr::Await(_) => {
                self.is_open = true
            }
            _ => {}
        }
    }

    fn add_value(&mut self, program: &Program<'_>, node: NodeId, ty: &Ty, usage: Usage) {
        // An assignment drops the old value, and a `;` the new one.
        let is_dropped = usage == Usage::Assigned
            || matches!(
                program.syntax(program.parent(node)),
                Syntax::Stmt(Stmt::Expr(_, Some(_)))
            );
        if (is_dropped || !kinds::is_place(program, node)) && is_noisy(program, ty) {
            self.holds_noisy = true;
            self.is_open |= is_dropped || usage != Usage::Value;
        }
    }

    fn add_path(&mut self, program: &Program<'_>, node: NodeId) {
        let last = program.extent(node).end - 1;
        let may_change = match program.own(last) {
            // In `STYLE(level)`, a `static mut STYLE` is read before the arguments.
            Some(symbol) => {
                let item = program.syntax(program.resolution.symbols[symbol].node);
                program.role(symbol) == Role::Static
                    && !matches!(item, Syntax::Item(Item::Static(item))
                        if matches!(item.mutability, syn::StaticMutability::None)
                            && qualities::of_node(program, node).is_plain)
            }
            // Another crate's `static mut` can be read only in unsafe code.
            None => program.text(last) != "self" && program.definitions().has_unsafe(),
        };
        self.observes |= may_change;
        // Writing to a static is as good as a call that does.
        let usage = usage::of(program, usage::whole_place(program, node));
        self.is_open |=
            may_change && matches!(usage, Usage::Assigned | Usage::Mutated | Usage::Matched);
    }

    fn add_call(&mut self, program: &Program<'_>, call: NodeId, result: &Ty) {
        match inference::callee(program, call) {
            Callee::Constructor(..) => {}
            Callee::Std(function, owner) => {
                let is_data = |ty: &Ty| qualities::of(program, ty).is_std_data();
                let arguments = inference::arguments(program, call).into_iter();
                let mut types = arguments
                    .map(|argument| inference::type_of(program, argument))
                    .chain([result.clone()])
                    .chain(Some(owner).filter(|owner| *owner != Ty::Unknown));
                self.may_panic |= function.may_panic;
                self.is_open |= function.does_anything
                    || program.survey.has_allocator
                    || (function.runs_traits && !types.all(|ty| is_data(&ty)));
            }
            _ => self.is_open = true,
        }
    }

    fn add_operator(&mut self, program: &Program<'_>, node: NodeId, operator: &BinOp) {
        let mut operands = program.operands(node);
        match of_operator(operator) {
            Precedence::And | Precedence::Or => {}
            Precedence::Compare => {
                self.add_overload(program, node, &["eq", "partial_cmp"]);
                self.observes |= operands.any(|part| !qualities::of_node(program, part).is_plain);
            }
            precedence => {
                self.add_overload(program, node, &inference::ARITHMETIC);
                let is_float = |part: NodeId| {
                    matches!(
                        inference::type_of(program, part),
                        Ty::Primitive("f32" | "f64")
                    )
                };
                let is_bitwise = matches!(
                    precedence,
                    Precedence::BitAnd | Precedence::BitOr | Precedence::BitXor
                );
                self.may_panic |= !is_bitwise && !operands.all(is_float);
                // The program may have `impl AddAssign` and its kin too.
                self.is_open |= precedence == Precedence::Assign
                    && program
                        .operands(node)
                        .any(|part| qualities::of_node(program, part).may_be_own);
            }
        }
    }

    /// An operator is a call of one of `methods` if an operand's type is not std's.
    fn add_overload(&mut self, program: &Program<'_>, node: NodeId, methods: &[&str]) {
        let mut operands = program.operands(node);
        self.is_open |= operands.any(|part| qualities::of_node(program, part).may_be_own)
            && definitions::any_type_may_implement(program, methods);
    }

    fn add_macro(&mut self, program: &Program<'_>, node: NodeId) {
        let Some(call) = program.call(node) else {
            return self.is_open = true;
        };
        let is_data = |part: NodeId| qualities::of_node(program, part).is_std_data();
        match call.standard_name() {
            _ if matches!(call.meaning, Meaning::Expanded { .. }) => {}
            Some("matches" | "cfg" | "concat" | "stringify" | "line" | "column" | "file") => {}
            Some("vec") if !program.survey.has_allocator => {
                let is_repeat = |first: NodeId| program.text(program.extent(first).end) == ";";
                if program.operands(node).next().is_some_and(is_repeat) {
                    self.may_panic = true;
                    self.is_open |= !program.operands(node).all(is_data);
                }
            }
            Some("format") if !program.survey.has_allocator => {
                let mut printed = scoping::outer_mentions(program, node);
                self.is_open |= !program.operands(node).all(is_data)
                    || !printed.all(|used| qualities::of(program, &used.ty(program)).is_std_data());
            }
            _ => self.is_open = true,
        }
    }

    /// Whether this code, which runs just before `later`, may run just after it instead.
    pub fn may_pass(&self, program: &Program<'_>, later: &Self) -> Verdict {
        refuse_if(
            self.is_seen_by(later) || later.is_seen_by(self),
            Refusal::EffectsReordered,
        )?;
        let is_unseen = |one: &Self, other: &Self| {
            one.is_unseen && (other.is_unseen || !other.accesses.is_empty())
        };
        refuse_if(
            is_unseen(self, later) || is_unseen(later, self),
            Refusal::Opaque,
        )?;
        for first in &self.accesses {
            // `let n = f(&v); v[0].pow(2)`: the call may be what tells rustc the type in `v`.
            let may_settle = later.needs_inference && !first.mention.ty(program).is_exact();
            refuse_if(may_settle, Refusal::TypeChanges)?;
            let conflicts = |second: &Access| first.conflicts_with(program, second);
            refuse_if(
                later.accesses.iter().any(conflicts),
                Refusal::VariableConflict,
            )?;
        }
        Ok(())
    }

    /// Whether it shows in `other` if this code has run, or has stopped the program first.
    fn is_seen_by(&self, other: &Self) -> bool {
        // `finish(guard, parse(text))`: a panic in `parse` now drops the guard first.
        let leaves_trace = other.may_stop() || other.holds_noisy;
        // After a `continue`, or in a destructor during a panic, a variable can still be read.
        let changes = |access: &Access| access.writes || (access.moves && self.may_jump);
        (self.may_stop() && (leaves_trace || other.accesses.iter().any(changes)))
            || (self.is_open && other.observes)
            || (self.observes && other.changes_variables())
    }
}

/// Whether the code around `node` needs its type at once, and only inference has it.
fn needs_inference(program: &Program<'_>, node: NodeId, usage: Usage) -> bool {
    let holder = program.parent(node);
    let is_receiver =
        program.method_name(holder).is_some() && usage::is_first_operand(program, node);
    match inference::settled_type(program, node) {
        Ty::Number => is_receiver,
        Ty::Unknown | Ty::Inert => {
            is_receiver
                || !matches!(usage, Usage::Value | Usage::Borrowed | Usage::Assigned)
                || matches!(program.expr(holder), Some(Expr::Cast(_) | Expr::Unary(_)))
        }
        _ => false,
    }
}

/// Whether dropping a value of this type may show during a panic. std's own destructors do not,
/// but for those that flush.
fn is_noisy(program: &Program<'_>, ty: &Ty) -> bool {
    let uses = |name: &str| program.definitions().uses_foreign(name);
    !qualities::of(program, ty).drops_quietly
        && (definitions::any_type_may_implement(program, &["drop"])
            || [
                "BufWriter",
                "LineWriter",
                "Mutex",
                "RwLock",
                "channel",
                "sync_channel",
            ]
            .into_iter()
            .any(uses))
}

impl Access {
    /// How the code of `whole` takes the variable at `mention`.
    pub fn new(program: &Program<'_>, mention: Mention, whole: NodeId) -> Self {
        let held = qualities::of(program, &mention.ty(program));
        let may_write = held.may_borrow_mutably
            || mention
                .variable
                .is_none_or(|variable| !types::is_immutable(program, variable));
        let place = usage::whole_place(program, mention.node);
        let (writes, moves) = match usage::of(program, place) {
            _ if mention.is_capture => (false, false),
            Usage::Borrowed => (false, false),
            Usage::Mutated | Usage::Assigned => (true, false),
            Usage::Value if qualities::of_node(program, place).is_copy => (false, false),
            // Passing a `&mut` on borrows from it.
            Usage::Value => (held.may_borrow_mutably, true),
            Usage::Matched if !has_ref_mut(program, place) => (held.may_borrow_mutably, true),
            _ => (may_write, true),
        };
        let is_moved_in = |outer: NodeId| match program.expr(outer) {
            Some(Expr::Closure(closure)) => closure.capture.is_some(),
            expr => matches!(expr, Some(Expr::Async(_))),
        };
        let around = program.index.ancestors(mention.node);
        let is_captured = around.take_while(|&outer| outer >= whole).any(is_moved_in);
        Self {
            mention,
            writes,
            moves: (moves || is_captured) && !held.is_copy,
        }
    }

    pub fn changes(&self) -> bool {
        self.writes || self.moves
    }

    fn conflicts_with(&self, program: &Program<'_>, later: &Self) -> bool {
        if self.mention.variable == later.mention.variable {
            return self.changes() || later.changes();
        }
        // `let n = view.len(); text.clear();` would keep the borrow in `view` alive too long.
        let is_exclusive = qualities::of(program, &self.mention.ty(program)).may_borrow_mutably;
        (later.changes() || is_exclusive)
            && borrows::may_borrow_from(program, self.mention, later.mention)
    }
}

/// Whether the patterns that `place` is matched against may borrow it mutably.
fn has_ref_mut(program: &Program<'_>, place: NodeId) -> bool {
    let mut inside = program
        .index
        .subtree(program.parent(place))
        .take(LARGEST + 1);
    inside.len() > LARGEST
        || inside.any(|node| {
            matches!(program.syntax(node), Syntax::Pat(Pat::Ident(binding))
                if binding.by_ref.is_some() && binding.mutability.is_some())
        })
}
