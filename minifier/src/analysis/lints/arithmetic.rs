//! Works numbers out as rustc's lints would, to tell `6 / 3` from `6 / 0`.

use super::{block_around, last_assignment, may_be_known};
use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::program::Program;
use crate::analysis::{kinds, types, values};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use syn::{BinOp, Expr, Item, UnOp};

const REACH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    /// Only the running program knows it, or it is no integer.
    Hidden,
    Integer(i128),
    /// rustc may know it, though we do not.
    Uncertain,
}

/// What inlining a call would let rustc see.
pub(crate) struct Bindings {
    /// Each parameter with its argument. `None` is `self`.
    pub arguments: Vec<(Option<SymbolId>, NodeId)>,
    pub function: NodeId,
    pub call: NodeId,
    /// What the function's body ends with.
    pub result: Option<NodeId>,
}

impl Bindings {
    /// Whether an operation in `node` may then be seen to overflow or panic.
    pub fn may_trip(&self, program: &Program<'_>, node: NodeId) -> bool {
        program
            .index
            .subtree(node)
            .any(|inner| self.trips(program, inner))
    }

    fn trips(&self, program: &Program<'_>, node: NodeId) -> bool {
        let Some(expr @ (Expr::Binary(_) | Expr::Unary(_) | Expr::Index(_))) = program.expr(node)
        else {
            return false;
        };
        let operands: Vec<NodeId> = program.operands(node).collect();
        let value = |position: usize| self.value(program, operands[position], REACH);
        let ty = inference::type_of(program, operands[0]);
        match expr {
            Expr::Binary(binary) => trips_binary(&binary.op, &ty, value(0), value(1)),
            Expr::Unary(syn::ExprUnary {
                op: UnOp::Neg(_), ..
            }) => {
                values::constant(program, node).is_none()
                    && trips_binary(
                        &BinOp::Sub(Default::default()),
                        &ty,
                        Value::Integer(0),
                        value(0),
                    )
            }
            Expr::Index(_) => match (ty.without_references(), value(1)) {
                (_, Value::Hidden) | (Ty::Slice(_) | Ty::Primitive(_), _) => false,
                (Ty::Std(name, _), _) => *name == "Box",
                (Ty::Array(_, Some(length)), Value::Integer(at)) => at >= i128::from(*length),
                _ => true,
            },
            _ => false,
        }
    }

    fn value(&self, program: &Program<'_>, node: NodeId, reach: usize) -> Value {
        let ty = inference::type_of(program, node);
        if !matches!(ty, Ty::Unknown | Ty::Inert) && range(ty.without_references()).is_none() {
            return Value::Hidden;
        }
        let source = match self.source(program, node, reach) {
            Ok(source) => source,
            Err(value) => return value,
        };
        let mut operands = program
            .operands(source)
            .map(|part| self.value(program, part, reach / 2));
        match (program.expr(source), values::constant(program, source)) {
            (_, Some(constant)) => match (
                constant.number.map(|number| number.integer()),
                constant.operator,
            ) {
                (Some(None), _) => Value::Hidden,
                (Some(Some(value)), "" | "-") => {
                    i128::try_from(value).map_or(Value::Uncertain, |value| {
                        Value::Integer(if constant.operator == "-" {
                            -value
                        } else {
                            value
                        })
                    })
                }
                _ => Value::Uncertain,
            },
            (Some(Expr::Binary(binary)), _) => match (operands.next(), operands.next()) {
                (Some(Value::Integer(left)), Some(Value::Integer(right))) => {
                    computed(&binary.op, left, right).map_or(Value::Uncertain, Value::Integer)
                }
                (Some(Value::Hidden), _) | (_, Some(Value::Hidden)) => Value::Hidden,
                _ => Value::Uncertain,
            },
            (Some(Expr::Cast(_)), _)
                if may_be_known(program, source, &self.known_parameters(program)) =>
            {
                let small = operands
                    .next()
                    .filter(|value| matches!(value, Value::Integer(0..=127)));
                small.unwrap_or(Value::Uncertain)
            }
            _ if may_be_known(program, source, &self.known_parameters(program)) => Value::Uncertain,
            _ => Value::Hidden,
        }
    }

    /// The parameters whose arguments rustc may be able to work out.
    pub fn known_parameters(&self, program: &Program<'_>) -> Vec<Option<SymbolId>> {
        let known = self
            .arguments
            .iter()
            .filter(|bound| may_be_known(program, bound.1, &[]));
        known.map(|bound| bound.0).collect()
    }

    /// The expression that gives `node` its value, through variables, borrows and fields.
    fn source(&self, program: &Program<'_>, node: NodeId, reach: usize) -> Result<NodeId, Value> {
        let follow = |next: Option<NodeId>| match (next, reach) {
            (Some(next), 1..) => self.source(program, next, reach - 1),
            _ => Err(Value::Uncertain),
        };
        let first = program.operands(node).next();
        match program.expr(node) {
            _ if node == self.call => self
                .result
                .map_or(Err(Value::Hidden), |result| follow(Some(result))),
            Some(
                Expr::Paren(_)
                | Expr::Reference(_)
                | Expr::Unary(syn::ExprUnary {
                    op: UnOp::Deref(_), ..
                }),
            ) => follow(first),
            Some(Expr::Block(_)) => follow(kinds::tail(program, node + 1)),
            Some(Expr::Field(field)) => {
                let whole = follow(first)?;
                match part(program, whole, &field.member) {
                    None if !may_be_known(program, whole, &self.known_parameters(program)) => {
                        Err(Value::Hidden)
                    }
                    found => follow(found),
                }
            }
            Some(Expr::Path(_)) => match self.definition(program, node)? {
                Some(defined) => follow(Some(defined)),
                None => Ok(node),
            },
            _ => Ok(node),
        }
    }

    /// The argument, initialiser or constant that a path stands for.
    fn definition(&self, program: &Program<'_>, path: NodeId) -> Result<Option<NodeId>, Value> {
        let last = program.extent(path).end - 1;
        let bound = |variable: Option<SymbolId>| {
            let found = self.arguments.iter().find(|bound| bound.0 == variable);
            found
                .map(|bound| bound.1)
                .filter(|_| program.index.subtree(self.function).contains(&path))
        };
        if program.text(last) == "self" {
            let is_assigned = |inner: NodeId| {
                kinds::is_assignment(program, inner)
                    && program.text(program.extent(inner).start) == "self"
            };
            return match bound(None) {
                Some(_) if program.index.subtree(self.function).any(is_assigned) => {
                    Err(Value::Uncertain)
                }
                found => found.map(Some).ok_or(Value::Hidden),
            };
        }
        let Some(symbol) = program.own(last) else {
            return Ok(None);
        };
        let declared = &program.resolution.symbols[symbol];
        match (declared.role, program.syntax(declared.node)) {
            (Role::Variable, _) if is_ever_assigned(program, symbol) => {
                // rustc follows such a variable only within straight code.
                let is_near =
                    |other: NodeId| block_around(program, other) == block_around(program, path);
                let is_followed = is_near(program.node_at(declared.token))
                    || bound(Some(symbol)).is_some()
                    || types::initializer(program, symbol).is_none()
                    || last_assignment(program, symbol, path).is_some_and(is_near);
                Err(if is_followed {
                    Value::Uncertain
                } else {
                    Value::Hidden
                })
            }
            (Role::Variable, _) => {
                Ok(bound(Some(symbol)).or_else(|| types::initializer(program, symbol)))
            }
            (_, Syntax::Item(Item::Const(_))) => Ok(program.operands(declared.node).next()),
            _ => Ok(None),
        }
    }
}

fn is_ever_assigned(program: &Program<'_>, variable: SymbolId) -> bool {
    let is_target = |token: usize| {
        let place = crate::analysis::usage::whole_place(program, program.node_at(token));
        kinds::is_assignment(program, program.parent(place)) && place == program.parent(place) + 1
    };
    let uses = program.uses(variable);
    uses.len() > 64 || uses.iter().any(|used| is_target(used.token))
}

/// The expression that a literal of a struct or tuple gives to `member`.
fn part(program: &Program<'_>, whole: NodeId, member: &syn::Member) -> Option<NodeId> {
    let position = match (program.expr(whole)?, member) {
        (Expr::Tuple(_), syn::Member::Unnamed(at)) => at.index as usize,
        (Expr::Call(_), syn::Member::Unnamed(at))
            if matches!(inference::callee(program, whole), Callee::Constructor(..)) =>
        {
            at.index as usize + 1
        }
        (Expr::Struct(literal), syn::Member::Named(name)) => {
            let text = |ident: &syn::Ident| program.token(id(ident.span())).name();
            let is_named = |field: &syn::FieldValue| matches!(&field.member, syn::Member::Named(own) if text(own) == text(name));
            literal.fields.iter().position(is_named)?
        }
        _ => return None,
    };
    program.operands(whole).nth(position)
}

/// The values that an integer type surely holds.
fn range(ty: &Ty) -> Option<std::ops::RangeInclusive<i128>> {
    let Ty::Primitive(name) = ty else {
        return (*ty == Ty::Number).then_some(0..=127);
    };
    let bits: u32 = name[1..].parse().unwrap_or(32).min(64);
    match &name[..1] {
        "u" => Some(0..=(1 << bits) - 1),
        "i" => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
        _ => None,
    }
}

fn computed(operator: &BinOp, left: i128, right: i128) -> Option<i128> {
    match operator {
        BinOp::Add(_) | BinOp::AddAssign(_) => left.checked_add(right),
        BinOp::Sub(_) | BinOp::SubAssign(_) => left.checked_sub(right),
        BinOp::Mul(_) | BinOp::MulAssign(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Rem(_) => left.checked_rem(right),
        _ => None,
    }
}

fn trips_binary(operator: &BinOp, ty: &Ty, left: Value, right: Value) -> bool {
    use BinOp::*;
    match (operator, left, right) {
        (_, _, Value::Hidden) => false,
        (Div(_) | Rem(_) | DivAssign(_) | RemAssign(_), ..) => {
            !matches!(right, Value::Integer(1..))
        }
        (Shl(_) | Shr(_) | ShlAssign(_) | ShrAssign(_), ..) => {
            !matches!(right, Value::Integer(0..8))
        }
        (Add(_) | Sub(_) | Mul(_) | AddAssign(_) | SubAssign(_) | MulAssign(_), ..) => {
            match (left, right) {
                (Value::Hidden, _) => false,
                (Value::Integer(left), Value::Integer(right)) => {
                    let holds = range(ty.without_references()).unwrap_or(0..=127);
                    computed(operator, left, right).is_none_or(|result| !holds.contains(&result))
                }
                _ => true,
            }
        }
        _ => false,
    }
}
