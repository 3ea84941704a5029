//! The questions that the rules share. Types sharpen the answers where rustc has reported them.

use crate::analysis::effects::Effects;
use crate::analysis::precedence::{self, Precedence};
use crate::analysis::program::Program;
use crate::analysis::reported::{Reported, Step, Ty};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::{definitions, jumps, kinds, qualities, scoping, types, values};
use crate::edit::Code;
use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Extent;
use std::cell::OnceCell;
use syn::{BinOp, Expr, UnOp};

/// The most that evaluating an expression may do, besides giving its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    None,
    Panic,
    Any,
}

/// Functions of std that only read their arguments and never panic, if those are plain data.
#[rustfmt::skip]
const READING: [&str; 42] = [
    "as_bytes", "as_slice", "as_str", "ceil", "clone", "cmp", "contains", "contains_key", "ends_with",
    "first", "floor", "from", "get", "is_empty", "is_err", "is_none", "is_ok", "is_some", "last",
    "len", "max", "min", "new", "ok", "or", "partial_cmp", "replace", "reverse", "round",
    "saturating_add", "saturating_sub", "signum", "sqrt", "starts_with", "then", "to_lowercase",
    "to_owned", "to_string", "to_uppercase", "trim", "unwrap_or", "wrapping_add",
];

/// Larger expressions are not looked into, which keeps the passes linear.
const LARGEST: usize = 400;

pub(crate) struct Golfer<'g> {
    pub program: &'g Program<'g>,
    reported: Option<&'g Reported>,
    own_types_are_quiet: OnceCell<bool>,
}

impl<'g> Golfer<'g> {
    pub fn new(program: &'g Program<'g>, reported: Option<&'g Reported>) -> Self {
        Self {
            program,
            reported,
            own_types_are_quiet: OnceCell::new(),
        }
    }

    /// Whether rustc will check that a proposal compiles and keeps all types.
    pub fn is_judged(&self) -> bool {
        self.reported.is_some()
    }

    pub fn type_of(&self, node: NodeId) -> Ty<'g> {
        self.reported
            .map_or(Ty(""), |reported| reported.type_of(self.program, node))
    }

    pub fn adjusted_type_of(&self, node: NodeId) -> Ty<'g> {
        self.reported.map_or(Ty(""), |reported| {
            reported.adjusted_type_of(self.program, node)
        })
    }

    /// Whether `node` has the program's type called `name`, perhaps behind references.
    pub fn has_own_type(&self, node: NodeId, name: &str) -> bool {
        let ty = self.type_of(node).peeled();
        let path = ty.0.split('<').next().unwrap_or_default();
        !path.starts_with("std::") && path.rsplit("::").next() == Some(name)
    }

    /// Whether rustc would notice a missed use of an item. It sees none under `#[cfg(windows)]`.
    pub fn sees_every_use(&self) -> bool {
        let program = self.program;
        !program.pins.has_outside_users
            && program.index.opaque.is_empty()
            && !program.index.nodes.iter().any(|node| node.is_conditional)
    }

    pub fn callee(&self, extent: Extent) -> Option<&'g Step> {
        self.reported?.callee(self.program, extent)
    }

    /// Whether the method named at `token` runs std's code, and no override of the program's.
    pub fn is_std_method(&self, token: usize) -> bool {
        let is_overridden = self.program.defines_method(self.program.text(token));
        let Some(step) = self.callee(token..token + 1) else {
            return !self.is_judged() && !is_overridden;
        };
        let is_inherent = step
            .function
            .as_deref()
            .is_some_and(|path| path.contains("{impl#"));
        step.is_standard() && (is_inherent || !is_overridden || Ty(&step.ty).is_data())
    }

    /// Whether a condition declares variables: `let Some(x) = y`, perhaps in a chain of `&&`.
    pub fn binds(&self, condition: NodeId) -> bool {
        match self.program.expr(condition) {
            Some(Expr::Binary(binary)) if matches!(binary.op, BinOp::And(_)) => {
                self.program.index.subtree(condition).len() > LARGEST
                    || self
                        .program
                        .operands(condition)
                        .any(|part| self.binds(part))
            }
            expr => matches!(expr, Some(Expr::Let(_))),
        }
    }

    /// Whether `node` holds what a closure around it would catch, such as `return` or `?`.
    pub fn may_jump_out(&self, node: NodeId) -> bool {
        scoping::holds_opaque(self.program, node)
            || jumps::leaving(self.program, node).next().is_some()
    }

    /// Whether two nodes are the same code, with the same variables from outside.
    pub fn are_same(&self, first: NodeId, second: NodeId) -> bool {
        let program = self.program;
        let (left, right) = (program.extent(first), program.extent(second));
        let outer = |at: usize, within: &Extent| {
            let symbols = program.own(at).into_iter().chain(program.captured_by(at));
            let symbols =
                symbols.filter(|&it| !within.contains(&program.resolution.symbols[it].token));
            symbols.collect::<Vec<usize>>()
        };
        let pairs = || left.clone().zip(right.clone());
        // Each copy of a `static` would be a variable of its own.
        let is_plain = |inner: NodeId| match program.syntax(inner) {
            Syntax::Call(_) => program
                .call(inner)
                .is_some_and(|call| call.standard().is_some()),
            syntax => !matches!(syntax, Syntax::Item(_) | Syntax::Opaque),
        };
        left.len() == right.len()
            && pairs().all(|(one, other)| program.text(one) == program.text(other))
            && pairs().all(|(one, other)| outer(one, &left) == outer(other, &right))
            && program.index.subtree(first).all(is_plain)
    }

    /// The opposite of a condition.
    pub fn negated(&self, node: NodeId) -> (Code, Precedence) {
        let program = self.program;
        let copy = |node: NodeId| Code::copy_of(program, program.extent(node));
        let precedence = |node: NodeId| {
            program
                .expr(node)
                .map_or(Precedence::Open, precedence::of_expression)
        };
        match program.expr(node) {
            // `!x` also takes a `&bool`, which `if` does not.
            Some(Expr::Unary(unary))
                if matches!(unary.op, UnOp::Not(_)) && self.type_of(node + 1).0 == "bool" =>
            {
                return (copy(node + 1), precedence(node + 1));
            }
            Some(Expr::Binary(binary)) => {
                let (left, right) = (node + 1, program.index.subtree(node + 1).end);
                let ty = self.type_of(left);
                // `a < b` and `a >= b` are both false for a NaN.
                let is_ordered = ty == self.type_of(right) && ty.is_scalar() && !ty.is_float();
                let has_std_ne =
                    program.is_std_method("ne") || (ty.is_data() && self.type_of(right).is_data());
                let opposite = match binary.op {
                    BinOp::Eq(_) if has_std_ne => "!=",
                    BinOp::Ne(_) if has_std_ne => "==",
                    BinOp::Lt(_) if is_ordered => ">=",
                    BinOp::Le(_) if is_ordered => ">",
                    BinOp::Gt(_) if is_ordered => "<=",
                    BinOp::Ge(_) if is_ordered && precedence(left) != Precedence::Cast => "<",
                    _ => "",
                };
                if !opposite.is_empty() {
                    return (
                        copy(left).text(opposite).then(copy(right)),
                        Precedence::Compare,
                    );
                }
            }
            _ => {}
        }
        let operand = match precedence(node) < Precedence::Prefix {
            true => copy(node).parenthesized(),
            false => copy(node),
        };
        (Code::new("!").then(operand), Precedence::Prefix)
    }

    pub fn effect(&self, node: NodeId) -> Effect {
        let nodes = self.program.index.subtree(node);
        if matches!(self.program.expr(node), Some(Expr::Lit(_)))
            || Effects::of(self.program, node).is_pure()
        {
            return Effect::None;
        }
        // rustc's types reach where inference from the source gives up.
        let effects = (self.is_judged() && nodes.len() <= LARGEST)
            .then(|| nodes.map(|inner| self.own_effect(inner)));
        effects.and_then(Iterator::max).unwrap_or(Effect::Any)
    }

    /// What a node does after its parts have been evaluated.
    fn own_effect(&self, node: NodeId) -> Effect {
        let program = self.program;
        let none_if = |is_inert: bool| if is_inert { Effect::None } else { Effect::Any };
        let expr = match program.syntax(node) {
            Syntax::Expr(expr) => expr,
            Syntax::Type(_) | Syntax::Block(_) | Syntax::Stmt(syn::Stmt::Expr(_, None)) => {
                return Effect::None;
            }
            Syntax::Call(_) => return none_if(self.is_inert_macro(node)),
            _ => return Effect::Any,
        };
        if self.runs_own_deref(node) {
            return Effect::Any;
        }
        let operand = || self.type_of(node + 1);
        match expr {
            Expr::Lit(_) | Expr::Paren(_) | Expr::Macro(_) => Effect::None,

            Expr::Unary(_) if values::constant(program, node).is_some() => Effect::None,

            // A constructor has no step of its own.
            Expr::Path(_) if self.is_constructor(node) => Effect::None,
            // A `static mut` may be changed by what is printed.
            Expr::Path(_) => none_if(
                self.type_of(node).is_known()
                    && !self
                        .steps(node)
                        .iter()
                        .any(|step| step.kind == "StaticRef" && step.ty.starts_with('*')),
            ),
            Expr::Array(_) | Expr::Block(_) | Expr::Cast(_) | Expr::Field(_) | Expr::If(_) => {
                Effect::None
            }
            Expr::Range(_)
            | Expr::Reference(_)
            | Expr::Repeat(_)
            | Expr::Struct(_)
            | Expr::Tuple(_) => Effect::None,
            Expr::Unary(unary) => match unary.op {
                UnOp::Neg(_) if operand().peeled().is_integer() => Effect::Panic,
                UnOp::Deref(_) => none_if(operand().0.starts_with('&') || operand().is_data()),
                _ => none_if(operand().is_data()),
            },
            Expr::Binary(binary) => self.operator_effect(node, &binary.op),
            Expr::Index(_) if operand().peeled().is_list() || operand().is_data() => {
                let index = self.type_of(program.index.subtree(node + 1).end);
                Effect::Panic.max(none_if(index.is_data() || !index.is_known()))
            }
            Expr::Call(_) if self.is_constructor(node + 1) => Effect::None,
            Expr::Call(_) => self.call_effect(node, program.extent(node + 1), 1),
            Expr::MethodCall(call) => {
                self.call_effect(node, id(call.method.span())..id(call.method.span()) + 1, 0)
            }
            _ => Effect::Any,
        }
    }

    /// Whether `node` is the `Some` of `Some(1)`.
    pub fn is_constructor(&self, node: NodeId) -> bool {
        let call = self.program.parent(node);
        call + 1 == node
            && matches!(self.program.expr(call), Some(Expr::Call(_)))
            && self
                .steps(call)
                .first()
                .is_some_and(|step| step.kind == "Adt")
    }

    fn steps(&self, node: NodeId) -> &'g [Step] {
        self.reported.map_or(&[], |reported| {
            reported.at(self.program, self.program.extent(node))
        })
    }

    /// `x.0` runs code if `x` is a `LazyCell`, or a type of the program with a `Deref`.
    fn runs_own_deref(&self, node: NodeId) -> bool {
        self.steps(node).iter().any(|step| {
            let target = Ty(step.ty.trim_start_matches('['));
            step.function
                .as_deref()
                .is_some_and(|path| path.starts_with("core::ops::deref"))
                && !["Vec", "Rc", "Arc"].iter().any(|name| target.is(name))
                && !Ty(&step.ty).is_data()
        })
    }

    fn is_inert_macro(&self, node: NodeId) -> bool {
        let program = self.program;
        match program.call(node).and_then(|call| call.standard()) {
            // `vec![x; n]` clones, and may be too long.
            Some(("vec", ..)) => program
                .operands(node)
                .all(|it| !values::is_length(program, it)),
            Some(("format", _, [_])) => program
                .captured_by(program.extent(node).end - 2)
                .next()
                .is_none(),
            _ => false,
        }
    }

    fn operator_effect(&self, node: NodeId, operator: &BinOp) -> Effect {
        let right = self.program.index.subtree(node + 1).end;
        let types = [self.type_of(node + 1), self.type_of(right)];
        let is_plain_divisor = || {
            let number = values::constant(self.program, right).filter(|it| it.operator.is_empty());
            number
                .and_then(|it| it.number?.integer())
                .is_some_and(|value| value > 0)
        };
        match precedence::of_operator(operator) {
            Precedence::Assign => Effect::Any,
            Precedence::Compare if types.iter().all(|ty| ty.is_data()) => Effect::None,
            _ if !types.iter().all(|ty| ty.peeled().is_scalar()) => Effect::Any,
            _ if matches!(operator, BinOp::Div(_) | BinOp::Rem(_)) && is_plain_divisor() => {
                Effect::None
            }
            // rustc refuses `200u8 + 100`, unless the program allows it.
            _ if self.is_literal_arithmetic(node) && !self.program.survey.allows_overflow => {
                Effect::None
            }
            Precedence::Shift | Precedence::Sum | Precedence::Product
                if !types[0].peeled().is_float() =>
            {
                Effect::Panic
            }
            _ => Effect::None,
        }
    }

    fn is_literal_arithmetic(&self, node: NodeId) -> bool {
        let mut operands = self.program.operands(node);
        operands.all(|operand| values::constant(self.program, operand).is_some())
    }

    fn call_effect(&self, node: NodeId, callee: Extent, skipped: usize) -> Effect {
        let Some(path) = self
            .callee(callee)
            .filter(|step| step.is_standard())
            .and_then(|step| step.function.as_deref())
        else {
            return Effect::Any;
        };
        let name = path.rsplit("::").next().unwrap_or(path);
        let mut arguments = self
            .program
            .operands(node)
            .skip(skipped)
            .map(|it| self.adjusted_type_of(it));
        let result = self.type_of(node);
        let is_inert = match name {
            "size_of" | "size_of_val" => true,
            // `Duration::new` may overflow.
            "new" => result.is("Box") || (result.is_data() && arguments.next().is_none()),
            "len" | "is_empty" if path.contains("{impl#") => {
                arguments.all(|ty| ty.peeled().is_collection() || ty.is_data())
            }
            "abs" | "powi" | "powf" => result.is_float(),
            _ => {
                READING.contains(&name)
                    && result.is_data()
                    && arguments.all(|ty| ty.is_data() && !ty.0.contains("mut "))
            }
        };
        if is_inert { Effect::None } else { Effect::Any }
    }

    /// Whether the temporaries of a scrutinee or a formatted value may be dropped at another time.
    pub fn has_quiet_temporaries(&self, node: NodeId) -> bool {
        let program = self.program;
        let is_harmless = kinds::is_variable_place(program, node)
            || qualities::of_node(program, node).drops_quietly;
        (is_harmless && !temporaries::leaves_temporaries(program, node, Temporaries::Noisy))
            || self.is_quiet(node)
    }

    /// Whether dropping any value that `node` makes or moves does nothing but free memory.
    pub fn is_quiet(&self, node: NodeId) -> bool {
        let nodes = self.program.index.subtree(node);
        self.is_judged()
            && nodes.len() <= 10 * LARGEST
            && nodes.into_iter().all(|inner| self.makes_quiet_value(inner))
    }

    fn makes_quiet_value(&self, node: NodeId) -> bool {
        let program = self.program;
        let ty = self.type_of(node);
        let is_only_read = || {
            let is_base = program.parent(node) + 1 == node
                && matches!(
                    program.expr(program.parent(node)),
                    Some(Expr::Field(_) | Expr::Index(_) | Expr::Reference(_))
                );
            let is_formatted = program
                .call(program.parent(node))
                .and_then(|call| call.standard_name())
                .is_some_and(|name| name.contains("print"));
            kinds::is_place(program, node)
                && (is_base || is_formatted || self.adjusted_type_of(node).0.starts_with('&'))
        };
        match program.syntax(node) {
            Syntax::Opaque => false,
            Syntax::Call(_) => program
                .call(node)
                .is_some_and(|call| call.standard_name().is_some()),
            // A closure in a variable may own anything.
            Syntax::Expr(Expr::Path(_)) if types::variable(program, node).is_some() => {
                (self.drops_quietly(ty) && ty.parts().all(|part| part.0 != "fn")) || is_only_read()
            }
            // These have no type of their own, or take it from their parts.
            Syntax::Expr(
                Expr::Lit(_) | Expr::Macro(_) | Expr::Range(_) | Expr::Try(_) | Expr::Let(_),
            )
            | Syntax::Expr(
                Expr::ForLoop(_) | Expr::While(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_),
            ) => true,
            Syntax::Expr(Expr::Path(_)) if !ty.is_known() => self.is_constructor(node),
            Syntax::Expr(_) => self.drops_quietly(ty) || is_only_read(),
            Syntax::Pat(syn::Pat::Ident(_)) => self.drops_quietly(ty),
            _ => true,
        }
    }

    pub fn drops_quietly(&self, ty: Ty<'_>) -> bool {
        let is_quiet = |part: Ty<'_>| match part.0 {
            "fn" => true,
            _ if part.is_data() || part.is_iterator() => true,
            _ if ["Args", "Formatter", "Stdin", "Stdout"]
                .iter()
                .any(|name| part.is(name)) =>
            {
                true
            }
            _ if part.0.starts_with("std::collections::") || part.0 == "std::fmt::Error" => true,
            // An error of `io` may hold one of the program's.
            "std::io::Error" => self.own_types_are_quiet(),
            // A type parameter prints as `T/#0`.
            path => {
                !path.starts_with("std::")
                    && !path.contains('#')
                    && !matches!(path, "dyn" | "Alias" | "future")
                    && self.own_types_are_quiet()
            }
        };
        ty.0.starts_with('&') || (ty.is_known() && ty.parts().all(is_quiet))
    }

    fn own_types_are_quiet(&self) -> bool {
        let program = self.program;
        // The arguments of a generic type are part of what rustc prints.
        let is_quiet = |ty: NodeId| {
            let symbol = program
                .own(program.extent(ty).start)
                .filter(|_| program.extent(ty).len() == 1);
            symbol.is_some_and(|it| program.role(it) == Role::TypeParameter)
                || types::drops_quietly(program, ty)
        };
        *self.own_types_are_quiet.get_or_init(|| {
            let mut fields = (0..program.index.nodes.len())
                .filter(|&node| matches!(program.syntax(node), Syntax::Field(_)));
            !definitions::any_type_may_implement(program, &["drop"])
                && fields.all(|field| program.index.last_child(field).is_some_and(is_quiet))
        })
    }
}
