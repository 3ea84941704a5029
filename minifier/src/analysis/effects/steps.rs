//! What each form of expression does by itself.

use super::Effects;
use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::usage::{self, Usage};
use crate::analysis::{definitions, kinds, qualities, scoping, values};
use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{Meaning, NodeId, Syntax};
use syn::{BinOp, Expr, Item, Pat, Stmt, UnOp};

impl Effects {
    /// What `node` does itself, once its operands are there.
    pub(super) fn add_step(&mut self, program: &Program<'_>, node: NodeId) {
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
        if !usage::is_callee(program, node) {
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
pub(super) fn is_noisy(program: &Program<'_>, ty: &Ty) -> bool {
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
