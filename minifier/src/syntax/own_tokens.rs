//! The keywords and punctuation that can start or end a node. With a node's names, literals and
//! children they give its extent, without the cost of printing it.

use super::Syntax;
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Expr, ForeignItem, ImplItem, Item, Pat, Stmt, TraitItem, Type};

/// A delimiter stands for its whole group.
pub(super) fn edges(syntax: Syntax<'_>) -> [Option<Span>; 2] {
    match syntax {
        Syntax::Expr(expr) => expression(expr),
        Syntax::Pat(pat) => pattern(pat),
        Syntax::Type(ty) => type_edges(ty),
        Syntax::Item(item) => item_edges(item),
        Syntax::Block(block) => one(block.brace_token.span.join()),
        Syntax::Attribute(attribute) => two(
            attribute.pound_token.span,
            attribute.bracket_token.span.join(),
        ),
        Syntax::Arm(arm) => [None, arm.comma.map(|comma| comma.span)],
        Syntax::Generics(generics) => [
            generics.lt_token.map(|lt| lt.span),
            generics.gt_token.map(|gt| gt.span),
        ],
        Syntax::Stmt(Stmt::Local(local)) => two(local.let_token.span, local.semi_token.span),
        Syntax::Stmt(Stmt::Expr(_, semi)) => semicolon(*semi),
        Syntax::Stmt(Stmt::Macro(stmt)) => semicolon(stmt.semi_token),
        Syntax::ImplItem(ImplItem::Const(item)) => two(item.const_token.span, item.semi_token.span),
        Syntax::ImplItem(ImplItem::Type(item)) => two(item.type_token.span, item.semi_token.span),
        Syntax::ImplItem(ImplItem::Fn(item)) => {
            [item.modifiers.defaultness.map(|word| word.span), None]
        }
        Syntax::ImplItem(ImplItem::Macro(item)) => semicolon(item.semi_token),
        Syntax::TraitItem(TraitItem::Const(item)) => {
            two(item.const_token.span, item.semi_token.span)
        }
        Syntax::TraitItem(TraitItem::Type(item)) => two(item.type_token.span, item.semi_token.span),
        Syntax::TraitItem(TraitItem::Fn(item)) => semicolon(item.semi_token),
        Syntax::TraitItem(TraitItem::Macro(item)) => semicolon(item.semi_token),
        Syntax::ForeignItem(ForeignItem::Fn(item)) => one(item.semi_token.span),
        Syntax::ForeignItem(ForeignItem::Static(item)) => {
            two(item.static_token.span, item.semi_token.span)
        }
        _ => [None, None],
    }
}

fn one(span: Span) -> [Option<Span>; 2] {
    [Some(span), None]
}

fn two(first: Span, last: Span) -> [Option<Span>; 2] {
    [Some(first), Some(last)]
}

fn semicolon(semi: Option<syn::Token![;]>) -> [Option<Span>; 2] {
    [None, semi.map(|semi| semi.span)]
}

fn range(limits: &syn::RangeLimits) -> [Option<Span>; 2] {
    match limits {
        syn::RangeLimits::HalfOpen(dots) => two(dots.spans[0], dots.spans[1]),
        syn::RangeLimits::Closed(dots) => two(dots.spans[0], dots.spans[2]),
    }
}

fn expression(expr: &Expr) -> [Option<Span>; 2] {
    match expr {
        Expr::Array(array) => one(array.bracket_token.span.join()),
        Expr::Async(block) => one(block.async_token.span),
        Expr::Await(wait) => one(wait.await_token.span),
        Expr::Break(jump) => one(jump.break_token.span),
        Expr::Call(call) => one(call.paren_token.span.join()),
        Expr::Closure(closure) => {
            let keywords = [
                closure.constness.map(|word| word.span),
                closure.asyncness.map(|word| word.span),
                closure.capture.map(|word| word.span),
            ];
            [
                keywords.into_iter().flatten().next(),
                Some(closure.inputs_begin.span),
            ]
        }
        Expr::Const(block) => one(block.const_token.span),
        Expr::Continue(jump) => one(jump.continue_token.span),
        Expr::ForLoop(each) => one(each.for_token.span),
        Expr::Group(group) => one(group.group_token.span),
        Expr::If(branch) => one(branch.if_token.span),
        Expr::Index(index) => one(index.bracket_token.span.join()),
        Expr::Infer(infer) => one(infer.underscore_token.span),
        Expr::Let(condition) => one(condition.let_token.span),
        Expr::Loop(endless) => one(endless.loop_token.span),
        Expr::Match(choice) => two(choice.match_token.span, choice.brace_token.span.join()),
        Expr::MethodCall(call) => one(call.paren_token.span.join()),
        Expr::Paren(paren) => one(paren.paren_token.span.join()),
        Expr::Range(bounds) => range(&bounds.limits),
        Expr::RawAddr(address) => one(address.and_token.span),
        Expr::Reference(reference) => one(reference.and_token.span),
        Expr::Repeat(repeat) => one(repeat.bracket_token.span.join()),
        Expr::Return(jump) => one(jump.return_token.span),
        Expr::Struct(literal) => one(literal.brace_token.span.join()),
        Expr::Try(attempt) => one(attempt.question_token.span),
        Expr::TryBlock(block) => one(block.try_token.span),
        Expr::Tuple(tuple) => one(tuple.paren_token.span.join()),
        Expr::Unary(unary) => one(unary.op.span()),
        Expr::Unsafe(block) => one(block.unsafe_token.span),
        Expr::While(repeat) => one(repeat.while_token.span),
        Expr::Yield(jump) => one(jump.yield_token.span),
        _ => [None, None],
    }
}

fn pattern(pat: &Pat) -> [Option<Span>; 2] {
    match pat {
        Pat::Const(block) => one(block.const_token.span),
        Pat::Ident(binding) => [
            binding.by_ref.map(|word| word.span),
            binding.mutability.map(|word| word.span),
        ],
        Pat::Or(choice) => [choice.leading_vert.map(|bar| bar.span), None],
        Pat::Paren(paren) => one(paren.paren_token.span.join()),
        Pat::Range(bounds) => range(&bounds.limits),
        Pat::Reference(reference) => one(reference.and_token.span),
        Pat::Rest(rest) => two(rest.dot2_token.spans[0], rest.dot2_token.spans[1]),
        Pat::Slice(slice) => one(slice.bracket_token.span.join()),
        Pat::Struct(fields) => one(fields.brace_token.span.join()),
        Pat::Tuple(tuple) => one(tuple.paren_token.span.join()),
        Pat::TupleStruct(tuple) => one(tuple.paren_token.span.join()),
        Pat::Wild(wild) => one(wild.underscore_token.span),
        _ => [None, None],
    }
}

fn type_edges(ty: &Type) -> [Option<Span>; 2] {
    match ty {
        Type::Array(array) => one(array.bracket_token.span.join()),
        Type::FnPtr(pointer) => two(
            pointer
                .unsafety
                .map_or(pointer.fn_token.span, |word| word.span),
            pointer.paren_token.span.join(),
        ),
        Type::Group(group) => one(group.group_token.span),
        Type::ImplTrait(bounds) => one(bounds.impl_token.span),
        Type::Infer(infer) => one(infer.underscore_token.span),
        Type::Never(never) => one(never.bang_token.span),
        Type::Paren(paren) => one(paren.paren_token.span.join()),
        Type::Ptr(pointer) => one(pointer.star_token.span),
        Type::Reference(reference) => one(reference.and_token.span),
        Type::Slice(slice) => one(slice.bracket_token.span.join()),
        Type::TraitObject(bounds) => [bounds.dyn_token.map(|word| word.span), None],
        Type::Tuple(tuple) => one(tuple.paren_token.span.join()),
        _ => [None, None],
    }
}

fn item_edges(item: &Item) -> [Option<Span>; 2] {
    let first = |modifiers: &[Option<Span>], keyword: Span| {
        modifiers
            .iter()
            .flatten()
            .next()
            .copied()
            .unwrap_or(keyword)
    };
    let unsafety = |word: &Option<syn::Token![unsafe]>| word.map(|word| word.span);
    match item {
        Item::Const(item) => two(item.const_token.span, item.semi_token.span),
        Item::Enum(item) => two(item.enum_token.span, item.brace_token.span.join()),
        Item::ExternCrate(item) => two(item.extern_token.span, item.semi_token.span),
        Item::ForeignMod(item) => [unsafety(&item.unsafety), Some(item.brace_token.span.join())],
        Item::Impl(item) => {
            let modifiers = [
                item.modifiers.defaultness.map(|word| word.span),
                unsafety(&item.unsafety),
            ];
            two(
                first(&modifiers, item.impl_token.span),
                item.brace_token.span.join(),
            )
        }
        Item::Macro(item) => semicolon(item.semi_token),
        Item::Mod(item) => {
            let body = item.content.as_ref().map(|(brace, _)| brace.span.join());
            [
                Some(first(&[unsafety(&item.unsafety)], item.mod_token.span)),
                body.or(item.semi.map(|semi| semi.span)),
            ]
        }
        Item::Static(item) => two(item.static_token.span, item.semi_token.span),
        Item::Struct(item) => [
            Some(item.struct_token.span),
            item.semi_token.map(|semi| semi.span),
        ],
        Item::Trait(item) => {
            let modifiers = [
                unsafety(&item.unsafety),
                item.modifiers.auto_token.map(|word| word.span),
            ];
            two(
                first(&modifiers, item.trait_token.span),
                item.brace_token.span.join(),
            )
        }
        Item::TraitAlias(item) => two(item.trait_token.span, item.semi_token.span),
        Item::Type(item) => two(item.type_token.span, item.semi_token.span),
        Item::Union(item) => one(item.union_token.span),
        Item::Use(item) => two(item.use_token.span, item.semi_token.span),
        _ => [None, None],
    }
}

/// The attributes of an item, if syn models the item.
pub(super) fn attributes<'a>(syntax: Syntax<'a>) -> Option<&'a [syn::Attribute]> {
    macro_rules! attributes_of {
        ($value:expr, $kind:ident: $($variant:ident)*) => {
            match $value {
                $($kind::$variant(item) => Some(&item.attrs),)*
                _ => None,
            }
        };
    }
    match syntax {
        Syntax::Item(item) => {
            attributes_of!(item, Item: Const Enum ExternCrate Fn ForeignMod Impl Macro Mod Static Struct Trait TraitAlias Type Union Use)
        }
        Syntax::ImplItem(item) => attributes_of!(item, ImplItem: Const Fn Type Macro),
        Syntax::TraitItem(item) => attributes_of!(item, TraitItem: Const Fn Type Macro),
        Syntax::ForeignItem(item) => attributes_of!(item, ForeignItem: Fn Static Type Macro),
        _ => None,
    }
}
