//! The type of each form of expression.

use super::callees::{self, Callee};
use super::{FieldPositions, Receiver, Ty, late, type_of, variable_type, written};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::{context, definitions, jumps, kinds, qualities, usage};
use crate::resolve::Role;
use crate::syntax::stream::id;
use crate::syntax::{Meaning, NodeId, Syntax};
use crate::text::number::Number;
use std::rc::Rc;
use syn::{BinOp, Expr, Item, Lit, Stmt, UnOp};

/// The methods behind the operators that compute a value.
#[rustfmt::skip]
pub(crate) const ARITHMETIC: [&str; 12] = [
    "add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor", "shl", "shr", "neg", "not",
];

pub(super) fn work_out(program: &Program<'_>, node: NodeId) -> Ty {
    let mut operands = program.operands(node).map(|part| type_of(program, part));
    let expr = match program.syntax(node) {
        Syntax::Expr(expr) => expr,
        Syntax::Block(_) => return of_block(program, node),
        Syntax::Stmt(Stmt::Macro(_)) => return of_macro(program, node),
        _ => return Ty::Unknown,
    };
    let mut first = || operands.next().unwrap_or(Ty::Unknown);
    match expr {
        Expr::Lit(literal) => of_literal(program, &literal.lit),
        Expr::Path(path) if path.qself.is_none() => of_path(program, node, &path.path),
        Expr::Paren(_) | Expr::Group(_) => first(),
        Expr::Reference(reference) => first().borrowed(reference.mutability.is_some()),
        Expr::RawAddr(_) => Ty::RawPointer,
        Expr::Cast(cast) => written(program, &cast.ty),
        Expr::Unary(unary) => of_unary(&unary.op, &first()),
        Expr::Binary(binary) => of_binary(program, node, &binary.op),
        Expr::Tuple(_) => Ty::Tuple(operands.collect()),
        Expr::Array(array) => {
            Ty::Array(Rc::new(common(operands)), array.elems.len().try_into().ok())
        }
        Expr::Repeat(repeat) => Ty::Array(Rc::new(first()), written::length(program, &repeat.len)),
        Expr::Range(range) => of_range(range, common(operands)),
        Expr::Struct(literal) if literal.qself.is_none() => {
            match callees::of_path(program, &literal.path, 0) {
                Callee::Constructor(ty, _) => ty,
                _ => Ty::Unknown,
            }
        }
        Expr::Field(field) => of_member(program, &first(), &field.member),
        Expr::Index(_) => of_index(program, node, &first(), &first()),
        Expr::Call(_) | Expr::MethodCall(_) => of_call(program, node),
        Expr::Macro(_) => of_macro(program, node),
        Expr::Try(_) => match first() {
            tried @ Ty::Std("Option" | "Result", _) => tried.part(0),
            _ => Ty::Unknown,
        },
        Expr::Closure(_) => Ty::Closure(node),
        Expr::Let(_) => Ty::BOOL,
        Expr::Assign(_) | Expr::While(_) | Expr::ForLoop(_) => Ty::unit(),
        Expr::If(branch) if branch.else_branch.is_none() => Ty::unit(),
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => Ty::Never,
        Expr::If(_) | Expr::Match(_) | Expr::Unsafe(_) | Expr::Block(_) | Expr::Loop(_) => {
            let outcomes = kinds::branches(program, node).map(|branch| type_of(program, branch));
            let breaks = jumps::breaks_to(program, node).map(|jump| {
                let value = program.operands(jump).next();
                value.map_or(Ty::unit(), |value| type_of(program, value))
            });
            common(outcomes.chain(breaks))
        }
        _ => Ty::Unknown,
    }
}

fn common(types: impl Iterator<Item = Ty>) -> Ty {
    let joined = types.reduce(|all, next| all.joined(&next));
    joined.unwrap_or(Ty::Unknown)
}

fn of_block(program: &Program<'_>, block: NodeId) -> Ty {
    let last = program.index.last_child(block);
    match (
        kinds::tail(program, block),
        last.map(|last| program.syntax(last)),
    ) {
        (Some(tail), _) if !program.has_attributes(tail) => type_of(program, tail),
        (
            None,
            Some(Syntax::Stmt(Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), _))),
        ) => Ty::Never,
        // It is `()`, unless it never ends and so takes any type.
        _ => Ty::Unknown,
    }
}

fn of_literal(program: &Program<'_>, literal: &Lit) -> Ty {
    match literal {
        Lit::Str(_) => Ty::Primitive("str").borrowed(false),
        Lit::Byte(_) => Ty::Primitive("u8"),
        Lit::Char(_) => Ty::Primitive("char"),
        Lit::Bool(_) => Ty::BOOL,
        Lit::Int(_) | Lit::Float(_) => Number::parse(program.text(id(literal.span())))
            .and_then(|number| Ty::primitive(&number.suffix))
            .unwrap_or(Ty::Number),
        _ => Ty::Inert,
    }
}

fn of_path(program: &Program<'_>, node: NodeId, path: &syn::Path) -> Ty {
    let Some(token) = path.segments.last().map(|last| id(last.ident.span())) else {
        return Ty::Unknown;
    };
    if program.text(token) == "self" {
        return of_self(program, node);
    }
    if let Some(symbol) = program.own(token) {
        let declared = &program.resolution.symbols[symbol];
        match (declared.role, program.syntax(declared.node)) {
            (Role::Variable, _) => return variable_type(program, symbol),
            (_, Syntax::Item(Item::Const(item))) => return written(program, &item.ty),
            (_, Syntax::Item(Item::Static(item))) => return written(program, &item.ty),
            _ => {}
        }
    }
    match (
        program.foreign(token).map(|full| &full[..]),
        callees::of_path(program, path, 0),
    ) {
        (Some([name]), _) if name == "None" => Ty::std("Option", [Ty::Unknown]),
        (Some([owner, name]), _) if name == "MAX" || name == "MIN" => {
            Ty::primitive(owner).unwrap_or(Ty::Unknown)
        }
        (_, Callee::Own(_)) => Ty::Function,
        (_, Callee::Constructor(ty @ Ty::Own(owner, _), at)) => {
            let mut layouts = written::layouts(program, owner).into_iter();
            match layouts.any(|layout| layout.0 == at && matches!(layout.1, syn::Fields::Unit)) {
                true => ty,
                false => Ty::Function,
            }
        }
        _ => Ty::Unknown,
    }
}

fn of_self(program: &Program<'_>, node: NodeId) -> Ty {
    let owner = context::implementation(program, node)
        .map_or(Ty::Unknown, |block| written(program, &block.self_ty));
    match context::signature(program, context::item(program, node)).and_then(callees::receiver_of) {
        Some(Receiver::Value) => owner,
        Some(borrow) => owner.borrowed(borrow == Receiver::Mutable),
        None => Ty::Unknown,
    }
}

fn of_unary(operator: &UnOp, operand: &Ty) -> Ty {
    match (operator, operand.without_references()) {
        (UnOp::Deref(_), _) => operand.dereferenced().unwrap_or(Ty::Unknown),
        (_, scalar) if scalar.is_scalar() => scalar.clone(),
        _ => Ty::Unknown,
    }
}

fn of_binary(program: &Program<'_>, node: NodeId, operator: &BinOp) -> Ty {
    let precedence = match of_operator(operator) {
        Precedence::Assign => return Ty::unit(),
        Precedence::Compare | Precedence::And | Precedence::Or => return Ty::BOOL,
        precedence => precedence,
    };
    let mut operands = program.operands(node).map(|part| type_of(program, part));
    let (Some(left), Some(right)) = (operands.next(), operands.next()) else {
        return Ty::Unknown;
    };
    let is_std = || !definitions::any_type_may_implement(program, &ARITHMETIC);
    match (left.without_references(), right.without_references()) {
        (left, right) if left.is_scalar() && right.is_scalar() => match precedence {
            Precedence::Shift => left.clone(),
            _ => left.merged(right),
        },
        // std has one operator that turns a number into something else: `2 * duration`.
        (Ty::Number | Ty::Primitive("u32"), _) if matches!(operator, BinOp::Mul(_)) => Ty::Unknown,
        (left, Ty::Unknown | Ty::Inert) if left.is_scalar() && is_std() => {
            late(program, left.clone())
        }
        (Ty::Std("String", _), Ty::Primitive("str") | Ty::Std("String", _)) => left.clone(),
        _ => Ty::Unknown,
    }
}

fn of_range(range: &syn::ExprRange, bound: Ty) -> Ty {
    match (&range.start, &range.limits, &range.end) {
        (Some(_), syn::RangeLimits::Closed(_), _) => Ty::std("RangeInclusive", [bound]),
        (Some(_), _, Some(_)) => Ty::std("Range", [bound]),
        (Some(_), _, None) => Ty::std("RangeFrom", [bound]),
        (None, _, None) => Ty::Inert,
        _ if bound.is_scalar() => Ty::Inert,
        _ => Ty::Unknown,
    }
}

/// The one field of `fields` that `member` names.
pub(crate) fn field_named<'f>(
    program: &Program<'_>,
    fields: &'f syn::Fields,
    member: &syn::Member,
) -> Option<&'f syn::Field> {
    let name = |ident: &syn::Ident| program.token(id(ident.span())).name();
    match (member, fields) {
        // `cfg` can take fields away, which numbers the others anew.
        (syn::Member::Unnamed(_), _) if fields.iter().any(|field| !field.attrs.is_empty()) => None,
        (syn::Member::Unnamed(position), _) => fields.iter().nth(position.index as usize),
        (syn::Member::Named(wanted), syn::Fields::Named(fields)) => {
            let mut all = program.inference().field_positions.borrow_mut();
            let positions = all.entry(id(fields.brace_token.span.join()));
            let positions = positions.or_insert_with(|| {
                let mut positions = FieldPositions::default();
                let names = fields.named.iter().flat_map(|field| &field.ident).map(name);
                for (position, name) in names.enumerate() {
                    let entry = positions.entry(name);
                    entry
                        .and_modify(|twice| *twice = None)
                        .or_insert(Some(position));
                }
                positions
            });
            Some(&fields.named[(*positions.get(&name(wanted))?)?])
        }
        (syn::Member::Named(_), _) => None,
    }
}

fn of_member(program: &Program<'_>, base: &Ty, member: &syn::Member) -> Ty {
    match (base.autoderef().last(), member) {
        (Some(tuple @ Ty::Tuple(_)), syn::Member::Unnamed(at)) => tuple.part(at.index as usize),
        // A private field gives way to one of the same name behind `Deref`.
        (Some(owner @ Ty::Own(symbol, _)), _)
            if program.role(symbol) != Role::Enum
                && !definitions::may_implement(program, symbol, "deref") =>
        {
            let layouts = written::layouts(program, symbol);
            let field = layouts
                .first()
                .and_then(|(_, fields)| field_named(program, fields, member));
            field.map_or(Ty::Unknown, |field| {
                written::of_field(program, &owner, field)
            })
        }
        _ => Ty::Unknown,
    }
}

fn of_index(program: &Program<'_>, node: NodeId, base: &Ty, index: &Ty) -> Ty {
    let position = program
        .operands(node)
        .last()
        .and_then(|at| program.expr(at));
    let is_range = matches!(position, Some(Expr::Range(_))) && !matches!(index, Ty::Unknown);
    match base.autoderef().last() {
        Some(indexed @ (Ty::Slice(_) | Ty::Std("VecDeque", _))) if index.is_number() => {
            indexed.part(0)
        }
        _ if definitions::any_type_may_implement(program, &["index"]) => Ty::Unknown,
        Some(indexed @ (Ty::Slice(_) | Ty::Primitive("str"))) if is_range => indexed,
        // What a range picks has no size, so it cannot be taken as a value.
        Some(slice @ Ty::Slice(_)) if usage::is_plainly_value(program, node) => {
            late(program, slice.part(0))
        }
        Some(map @ Ty::Std("HashMap" | "BTreeMap", _)) => map.part(1),
        _ => Ty::Unknown,
    }
}

fn of_call(program: &Program<'_>, call: NodeId) -> Ty {
    match callees::callee(program, call) {
        Callee::Own(function) => context::signature(program, function)
            .map_or(Ty::Unknown, |signature| {
                written::returned(program, signature)
            }),
        Callee::Constructor(ty, _) => ty,
        // `Box::<dyn Trait>::new` and its like take their type from the path.
        Callee::Std(..) if has_typed_path(program, call) => Ty::Unknown,
        Callee::Std(function, owner) => {
            let result = function.result(&owner, &|letter| of_letter(program, call, letter));
            with_parse_error(program, result, call)
        }
        _ => of_clone(program, call).unwrap_or(Ty::Unknown),
    }
}

fn has_typed_path(program: &Program<'_>, call: NodeId) -> bool {
    let Some(Expr::Call(syn::ExprCall { func, .. })) = program.expr(call) else {
        return false;
    };
    matches!(&**func, Expr::Path(path) if path.path.segments.iter().any(|part| !part.arguments.is_empty()))
}

/// The errors of parsing a scalar are plain data.
fn with_parse_error(program: &Program<'_>, result: Ty, call: NodeId) -> Ty {
    match program.method_name(call) {
        Some("parse") if result.part(0).is_scalar() => {
            Ty::std("Result", [result.part(0), Ty::Inert])
        }
        _ => result,
    }
}

/// The type that a letter of `std_functions.txt` stands for in this call.
fn of_letter(program: &Program<'_>, call: NodeId, letter: &str) -> Ty {
    let first = callees::arguments(program, call).first().copied();
    let found = match (letter, program.expr(call)) {
        ("A", _) => first.map(|argument| type_of(program, argument)),
        ("R", _) => first.map(|argument| of_closure_result(program, argument)),
        (_, Some(Expr::MethodCall(call))) => {
            match call.turbofish.as_ref().and_then(|list| list.args.first()) {
                Some(syn::GenericArgument::Type(ty)) => Some(written(program, ty)),
                _ => None,
            }
        }
        _ => None,
    };
    found.filter(|ty| *ty != Ty::Never).unwrap_or(Ty::Unknown)
}

fn of_closure_result(program: &Program<'_>, node: NodeId) -> Ty {
    let Some(Expr::Closure(closure)) = program.expr(node) else {
        return Ty::Unknown;
    };
    let body = program.operands(node).last();
    match &closure.output {
        _ if closure.asyncness.is_some() => Ty::Unknown,
        syn::ReturnType::Type(_, ty) => written(program, ty),
        // A `return` may have given it another pointer type first.
        _ => body
            .map(|body| type_of(program, body))
            .filter(|ty| !ty.may_coerce())
            .unwrap_or(Ty::Unknown),
    }
}

/// `clone` on a `&T` gives a `&T` if `T` cannot be cloned, so only std's plain types are known.
fn of_clone(program: &Program<'_>, call: NodeId) -> Option<Ty> {
    let Expr::MethodCall(method) = program.expr(call)? else {
        return None;
    };
    let cloned = match type_of(program, program.operands(call).next()?) {
        reference @ Ty::Reference { .. } => reference.part(0),
        ty => ty,
    };
    let is_sized = !matches!(cloned, Ty::Slice(_) | Ty::Primitive("str"));
    let mut rivals = program.definitions().methods_named("clone").iter();
    (is_sized
        && program.text(id(method.method.span())) == "clone"
        && rivals.all(|rival| rival.home == definitions::Home::ForeignTrait)
        && !cloned.may_coerce()
        && qualities::of(program, &cloned).is_std_data())
    .then_some(cloned)
}

fn of_macro(program: &Program<'_>, node: NodeId) -> Ty {
    let Some(call) = program.call(node) else {
        return Ty::Unknown;
    };
    let operands: Vec<NodeId> = program.operands(call.node).collect();
    match (&call.meaning, call.standard_name().unwrap_or("")) {
        (Meaning::Expanded { expansions, .. }, _) if expansions.len() == 1 => match operands[..] {
            [expansion] => type_of(program, expansion),
            _ => Ty::Unknown,
        },
        (_, "vec") => {
            let is_repeat = |&first: &NodeId| program.text(program.extent(first).end) == ";";
            let count = operands.first().filter(|first| is_repeat(first)).map(|_| 1);
            let elements = operands.iter().take(count.unwrap_or(usize::MAX));
            let element = common(elements.map(|&element| type_of(program, element)));
            Ty::std("Vec", [element])
        }
        (_, "format") => Ty::std("String", []),
        (_, "matches" | "cfg") => Ty::BOOL,
        (_, "concat" | "stringify") => Ty::Primitive("str").borrowed(false),
        (_, "panic" | "unreachable" | "todo" | "unimplemented") => Ty::Never,
        (_, name) if name.contains("print") || name.contains("assert") => Ty::unit(),
        _ => Ty::Unknown,
    }
}
