//! The types that annotations and definitions spell out.

use super::{Ty, std_types};
use crate::analysis::context;
use crate::analysis::program::Program;
use crate::resolve::{Role, SymbolId};
use crate::syntax::Syntax;
use crate::syntax::stream::id;
use crate::text::number::Number;
use std::rc::Rc;
use syn::{BinOp, Expr, Fields, GenericArgument, GenericParam, Item, PathArguments, Type};

/// How far aliases and constants are followed.
const REACH: usize = 12;

/// Reads types in which type parameters, known by their declaring tokens, stand for arguments.
struct Reader<'p, 'a> {
    program: &'p Program<'a>,
    arguments: Vec<(usize, Ty)>,
    reach: usize,
}

pub(crate) fn written(program: &Program<'_>, ty: &Type) -> Ty {
    Reader::new(program).read(ty).bounded()
}

/// The type that the segment of a path names, as `Self` in `Self::new` or `Vec<u8>`.
pub(super) fn of_segment(program: &Program<'_>, segment: &syn::PathSegment) -> Ty {
    Reader::new(program).named(segment).bounded()
}

pub(crate) fn returned(program: &Program<'_>, signature: &syn::Signature) -> Ty {
    match &signature.output {
        _ if signature.asyncness.is_some() => Ty::Unknown,
        syn::ReturnType::Default => Ty::unit(),
        syn::ReturnType::Type(_, ty) => written(program, ty),
    }
}

/// The fields of a struct, or those of each variant of an enum with its name's token.
pub(crate) fn layouts<'a>(program: &Program<'a>, owner: SymbolId) -> Vec<(usize, &'a Fields)> {
    match program.syntax(program.resolution.symbols[owner].node) {
        Syntax::Item(Item::Struct(item)) => vec![(id(item.ident.span()), &item.fields)],
        Syntax::Item(Item::Enum(item)) => {
            let variants = item.variants.iter();
            variants
                .map(|variant| (id(variant.ident.span()), &variant.fields))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The type of a field in `owner`, which is a [`Ty::Own`].
pub(crate) fn of_field(program: &Program<'_>, owner: &Ty, field: &syn::Field) -> Ty {
    let reader = match owner {
        Ty::Own(symbol, parts) => Reader::new(program).inside(*symbol, parts),
        _ => Reader::new(program),
    };
    reader.read(&field.ty).bounded()
}

/// The value of a constant expression such as the length of an array.
pub(super) fn length(program: &Program<'_>, expr: &Expr) -> Option<u64> {
    length_within(program, expr, REACH)
}

fn length_within(program: &Program<'_>, expr: &Expr, reach: usize) -> Option<u64> {
    let value = |part: &Expr| length_within(program, part, reach.checked_sub(1)?);
    match expr {
        Expr::Lit(literal) => {
            let number = Number::parse(program.text(id(literal.lit.span())))?;
            number.integer()?.try_into().ok()
        }
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            value(expr)
        }
        Expr::Binary(binary) => {
            let (left, right) = (value(&binary.left)?, value(&binary.right)?);
            match binary.op {
                BinOp::Add(_) => left.checked_add(right),
                BinOp::Sub(_) => left.checked_sub(right),
                BinOp::Mul(_) => left.checked_mul(right),
                BinOp::Div(_) => left.checked_div(right),
                BinOp::Shl(_) => left.checked_mul(1u64.checked_shl(right.try_into().ok()?)?),
                _ => None,
            }
        }
        Expr::Path(path) => {
            let symbol = program.own(id(path.path.segments.last()?.ident.span()))?;
            match program.syntax(program.resolution.symbols[symbol].node) {
                Syntax::Item(Item::Const(item)) => value(&item.expr),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The tokens that declare the type and const parameters of a type or alias.
fn parameters(program: &Program<'_>, symbol: SymbolId) -> Vec<usize> {
    let generics = match program.syntax(program.resolution.symbols[symbol].node) {
        Syntax::Item(Item::Struct(item)) => &item.generics,
        Syntax::Item(Item::Enum(item)) => &item.generics,
        Syntax::Item(Item::Type(item)) => &item.generics,
        _ => return Vec::new(),
    };
    let token = |parameter: &GenericParam| match parameter {
        GenericParam::Type(parameter) => Some(id(parameter.ident.span())),
        GenericParam::Const(parameter) => Some(id(parameter.ident.span())),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(token).collect()
}

/// A struct or enum whose type arguments are `given`, and unknown where those run out.
pub(crate) fn own(program: &Program<'_>, symbol: SymbolId, mut given: Vec<Ty>) -> Ty {
    match program.syntax(program.resolution.symbols[symbol].node) {
        Syntax::Item(Item::Struct(_) | Item::Enum(_)) => {
            given.resize(parameters(program, symbol).len(), Ty::Unknown);
            Ty::Own(symbol, given.into())
        }
        _ => Ty::Unknown,
    }
}

impl<'p, 'a> Reader<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            arguments: Vec::new(),
            reach: REACH,
        }
    }

    /// A reader for the definition of `symbol`.
    fn inside(&self, symbol: SymbolId, arguments: &[Ty]) -> Self {
        let declared = parameters(self.program, symbol).into_iter();
        Self {
            program: self.program,
            arguments: declared.zip(arguments.iter().cloned()).collect(),
            reach: self.reach / 2,
        }
    }

    fn read(&self, ty: &Type) -> Ty {
        match ty {
            Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
                self.read(elem)
            }
            Type::Reference(reference) => self
                .read(&reference.elem)
                .borrowed(reference.mutability.is_some()),
            Type::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|ty| self.read(ty)).collect()),
            Type::Array(array) => Ty::Array(
                Rc::new(self.read(&array.elem)),
                length(self.program, &array.len),
            ),
            Type::Slice(slice) => Ty::Slice(Rc::new(self.read(&slice.elem))),
            Type::Never(_) => Ty::Never,
            Type::Ptr(_) => Ty::RawPointer,
            Type::FnPtr(_) => Ty::Function,
            Type::Path(path) if path.qself.is_none() => {
                let last = path.path.segments.last();
                last.map_or(Ty::Unknown, |last| self.named(last))
            }
            _ => Ty::Unknown,
        }
    }

    fn named(&self, segment: &syn::PathSegment) -> Ty {
        let (program, token) = (self.program, id(segment.ident.span()));
        if self.reach == 0 {
            return Ty::Unknown;
        }
        if program.text(token) == "Self" {
            let outside = Self {
                reach: self.reach / 2,
                ..Self::new(program)
            };
            return context::implementation(program, program.node_at(token))
                .map_or(Ty::Unknown, |block| outside.read(&block.self_ty));
        }
        let arguments = self.arguments_of(segment);
        let Some(symbol) = program.own(token) else {
            let known = program
                .foreign(token)
                .and_then(|path| std_types::at(path, arguments));
            return known.unwrap_or(Ty::Unknown);
        };
        let declared = &program.resolution.symbols[symbol];
        match (declared.role, program.syntax(declared.node)) {
            (Role::TypeParameter, _) => {
                let given = self.arguments.iter().find(|(at, _)| *at == declared.token);
                given.map_or(Ty::Unknown, |(_, ty)| ty.clone())
            }
            (Role::Alias, Syntax::Item(Item::Type(alias))) => {
                self.inside(symbol, &arguments).read(&alias.ty)
            }
            (Role::Struct | Role::Constructor | Role::Enum, _) => own(program, symbol, arguments),
            _ => Ty::Unknown,
        }
    }

    fn arguments_of(&self, segment: &syn::PathSegment) -> Vec<Ty> {
        let PathArguments::AngleBracketed(list) = &segment.arguments else {
            return Vec::new();
        };
        let argument = |argument: &GenericArgument| match argument {
            GenericArgument::Lifetime(_) => None,
            GenericArgument::Type(ty) => Some(self.read(ty)),
            _ => Some(Ty::Unknown),
        };
        list.args.iter().filter_map(argument).collect()
    }
}
