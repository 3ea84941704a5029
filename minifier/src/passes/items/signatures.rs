//! Removes what a signature says by default: `-> ()`, lifetimes that elision gives, and `where`.

use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{ForeignPath, Role, SymbolId};
use crate::scan::standard_library;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind};
use syn::{
    GenericArgument, GenericParam, ImplItem, Item, PathArguments, TraitItem, Type, WherePredicate,
};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let found: Vec<Edit> = match syntax {
            Syntax::Type(Type::Tuple(tuple)) if tuple.elems.is_empty() => {
                unit_return(program, node).into_iter().collect()
            }
            Syntax::Type(Type::Reference(_)) => {
                static_in_constant(program, node).into_iter().collect()
            }
            Syntax::Type(Type::Path(path)) => anonymous_lifetimes(program, node, path)
                .into_iter()
                .collect(),
            Syntax::Generics(generics) if !generics.params.is_empty() => {
                where_clause(program, node, generics)
                    .or_else(|| elided_lifetime(program, node, generics))
                    .into_iter()
                    .collect()
            }
            _ => continue,
        };
        edits.offer_all(program, found);
    }
}

fn unit_return(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let extent = program.extent(node);
    let is_return = extent.start >= 2 && program.tree.reads(extent.start - 2, &["-", ">"]);
    (is_return && program.expr(program.parent(node)).is_none())
        .then(|| Edit::deleting(extent.start - 2..extent.end))
}

fn static_in_constant(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let lifetime = program.extent(node).start + 1;
    let is_data = |outer: &NodeId| {
        matches!(
            program.syntax(*outer),
            Syntax::Type(Type::Reference(_) | Type::Array(_) | Type::Slice(_) | Type::Tuple(_))
        )
    };
    let holder = program
        .index
        .ancestors(node)
        .find(|outer| !is_data(outer))?;
    let is_constant = matches!(
        program.syntax(holder),
        Syntax::Item(Item::Const(_) | Item::Static(_))
    );
    (is_constant && program.text(lifetime) == "'static")
        .then(|| Edit::deleting(lifetime..lifetime + 1))
}

/// `Formatter<'_>` is `Formatter` in a signature, unless that is `async`.
fn anonymous_lifetimes(program: &Program<'_>, node: NodeId, ty: &syn::TypePath) -> Option<Edit> {
    let segment = ty.path.segments.last()?;
    let PathArguments::AngleBracketed(list) = &segment.arguments else {
        return None;
    };
    let (name, open) = (id(segment.ident.span()), id(list.lt_token.span));
    let is_lifetime =
        |argument: &&GenericArgument| matches!(argument, GenericArgument::Lifetime(_));
    let count = list.args.iter().filter(is_lifetime).count();
    if count == 0 || (0..count).any(|number| program.text(open + 1 + 2 * number) != "'_") {
        return None;
    }
    let item = (program.index.ancestors(node)).find(|&outer| !is_plain_type(program, outer))?;
    let signature = match program.syntax(item) {
        Syntax::Item(Item::Fn(function)) => &function.sig,
        Syntax::ImplItem(ImplItem::Fn(function)) => &function.sig,
        Syntax::TraitItem(TraitItem::Fn(function)) => &function.sig,
        _ => return None,
    };
    // An associated type, as in `T::Item<'_>`, needs its lifetime.
    let is_type = |symbol: SymbolId| {
        matches!(
            program.role(symbol),
            Role::Struct | Role::Constructor | Role::Enum
        )
    };
    let is_std = |path: &ForeignPath| standard_library::is_rooted(path);
    let can_hide = ty.qself.is_none()
        && signature.asyncness.is_none()
        && !program.is_wrapped(node)
        && (program.own(name).is_some_and(is_type) || program.foreign(name).is_some_and(is_std));
    can_hide.then(|| match count == list.args.len() {
        true => Edit::deleting(name + 1..id(list.gt_token.span) + 1),
        false => Edit::deleting(open + 1..open + 1 + 2 * count),
    })
}

/// Moves `where T: Bound` to the parameter `T`.
fn where_clause(program: &Program<'_>, node: NodeId, generics: &syn::Generics) -> Option<Edit> {
    let clause = generics.where_clause.as_ref()?;
    let start = id(clause.where_token.span);
    let is_end = |at: &usize| matches!(program.text(*at), "{" | ";");
    let end = program
        .tree
        .children(start..program.table.source_len())
        .find(is_end)?;
    let has_alias_body = matches!(
        program.syntax(program.parent(node)),
        Syntax::Item(Item::Type(_))
            | Syntax::ImplItem(ImplItem::Type(_))
            | Syntax::TraitItem(TraitItem::Type(_))
    );
    // In `where T: Into<Grid<{ N }>>` the braces are not the body.
    let is_cut_short = program.tree.text_before(end) == "<"
        || (program.text(end) == "{" && matches!(program.text(program.tree.skip(end)), ">" | ","));
    (!has_alias_body && !is_cut_short && !(start..end).any(|at| program.text(at) == "#"))
        .then_some(())?;
    let mut edit = Edit::deleting(start..end);
    let mut moved: Vec<&syn::Ident> = Vec::new();
    for pair in clause.predicates.pairs() {
        let WherePredicate::Type(
            predicate @ syn::PredicateType {
                lifetimes: None,
                bounded_ty: Type::Path(bounded),
                ..
            },
        ) = pair.value()
        else {
            return None;
        };
        let name = bounded
            .path
            .get_ident()
            .filter(|name| bounded.qself.is_none() && !moved.contains(name))?;
        let parameter = generics.type_params().find(|parameter| {
            parameter.ident == *name
                && parameter.bounds.is_empty() == parameter.colon_token.is_none()
        })?;
        let bounds =
            id(predicate.colon_token.span) + 1..pair.punct().map_or(end, |comma| id(comma.span));
        // After `-> &dyn Trait`, a `+` would be ambiguous.
        let can_continue = parameter.bounds.is_empty()
            || !bounds
                .clone()
                .any(|at| matches!(program.text(at), "dyn" | "-"));
        (can_continue && !bounds.is_empty() && program.tree.text_before(bounds.end) != "+")
            .then_some(())?;
        let token = id(parameter.ident.span());
        let code = Code::copy_of(program, token..token + 1)
            .text(":")
            .copy(program, bounds);
        edit = match parameter.colon_token {
            Some(_) => edit.replace(token..token + 2, code.text("+")),
            None => edit.replace(token..token + 1, code),
        };
        moved.push(name);
    }
    Some(edit)
}

/// Drops a lifetime parameter that elision would bring back.
fn elided_lifetime(program: &Program<'_>, node: NodeId, generics: &syn::Generics) -> Option<Edit> {
    generics.params.pairs().find_map(|pair| {
        let GenericParam::Lifetime(
            parameter @ syn::LifetimeParam {
                colon_token: None, ..
            },
        ) = pair.value()
        else {
            return None;
        };
        let token = id(parameter.lifetime.ident.span());
        let lifetime = program.own(token).filter(|&symbol| {
            program.role(symbol) == Role::Lifetime
                && program.is_alone(symbol)
                && parameter.attrs.is_empty()
        })?;
        is_elidable(program, program.parent(node), lifetime).then_some(())?;
        let declaration = match (generics.params.len(), pair.punct()) {
            (1, _) => id(generics.lt_token?.span)..id(generics.gt_token?.span) + 1,
            (_, comma) => token..token + 1 + usize::from(comma.is_some()),
        };
        let elide = |edit: Edit, at: usize| {
            edit.replace(
                at..at + 1,
                Code::new(if program.tree.text_before(at) == "&" {
                    ""
                } else {
                    "'_"
                }),
            )
        };
        Some(
            program
                .uses(lifetime)
                .iter()
                .map(|occurrence| occurrence.token)
                .fold(Edit::deleting(declaration), elide)
                .guard(program.extent(node).start - 1..program.extent(node).start),
        )
    })
}

fn is_elidable(program: &Program<'_>, item: NodeId, lifetime: SymbolId) -> bool {
    let uses: Vec<usize> = program
        .uses(lifetime)
        .iter()
        .map(|occurrence| occurrence.token)
        .collect();
    let fits = match program.syntax(item) {
        Syntax::Item(Item::Impl(block)) => is_elidable_in_header(program, block, &uses),
        // The user of a library may write `first::<'static>`.
        Syntax::Item(Item::Fn(function)) if !program.pins.has_outside_users => {
            is_only_called(program, item)
                && is_elidable_in_signature(program, item, &function.sig, &uses)
        }
        _ => false,
    };
    fits && uses
        .iter()
        .all(|&token| is_in_plain_type(program, item, token))
}

/// In `fn(&'a u8)` or `dyn Fn(&'a u8)`, an elided lifetime would be a new one of that type's own.
fn is_in_plain_type(program: &Program<'_>, item: NodeId, token: usize) -> bool {
    let node = program.node_at(token);
    let around = program.index.ancestors(node);
    node != item
        && around
            .take_while(|&outer| outer != item)
            .all(|outer| is_plain_type(program, outer))
}

fn is_plain_type(program: &Program<'_>, node: NodeId) -> bool {
    matches!(
        program.syntax(node),
        Syntax::Type(
            Type::Reference(_)
                | Type::Slice(_)
                | Type::Array(_)
                | Type::Tuple(_)
                | Type::Path(syn::TypePath { qself: None, .. })
        )
    )
}

/// `impl<'a> View<'a>` can be `impl View<'_>`, if nothing else names `'a`.
fn is_elidable_in_header(program: &Program<'_>, block: &syn::ItemImpl, uses: &[usize]) -> bool {
    let mut header = id(block.impl_token.span)..id(block.brace_token.span.join());
    let generics_end = block.generics.gt_token.map_or(0, |gt| id(gt.span));
    matches!(uses, &[only] if generics_end < only && only < header.end)
        && !header.any(|at| matches!(program.text(at), "where" | "(" | "=" | "dyn"))
}

/// `first::<'static>(..)` needs the parameter.
fn is_only_called(program: &Program<'_>, item: NodeId) -> bool {
    let functions = program.resolution.scopes.declared_by(item).iter();
    functions
        .flat_map(|&function| program.uses(function))
        .all(|occurrence| program.text(occurrence.token + 1) == "(")
}

fn is_elidable_in_signature(
    program: &Program<'_>,
    item: NodeId,
    signature: &syn::Signature,
    uses: &[usize],
) -> bool {
    let inputs: Extent = program.tree.inside(id(signature.paren_token.span.join()));
    let body = program.index.last_child(item);
    let end = body.map_or(inputs.end, |body| program.extent(body).start);
    let (in_inputs, elsewhere): (Vec<usize>, Vec<usize>) =
        uses.iter().partition(|token| inputs.contains(token));
    let is_borrowed_by_result = |only: usize| {
        elsewhere.iter().all(|at| (inputs.end..end).contains(at))
            && has_no_other_lifetime(program, inputs.clone(), only)
    };
    // `impl Trait` and `dyn Trait` have rules of their own for the lifetimes that they hold.
    signature.generics.where_clause.is_none()
        && !(inputs.start..end).any(|at| matches!(program.text(at), "impl" | "dyn"))
        && match in_inputs[..] {
            [] => elsewhere.is_empty(),
            [only] => elsewhere.is_empty() || is_borrowed_by_result(only),
            _ => false,
        }
}

/// A result can borrow unnamed only from the one lifetime among the inputs. A second `&` is
/// another, and a type such as `Chars` may hide one.
fn has_no_other_lifetime(program: &Program<'_>, mut inputs: Extent, only: usize) -> bool {
    inputs.all(|at| {
        let token = program.token(at);
        match program.foreign(at) {
            _ if token.kind == Kind::Lifetime => at == only,
            _ if token.is("&") => at + 1 == only,
            Some(path) => path.len() == 1,
            None => {
                let is_local = |symbol: SymbolId| program.role(symbol).is_local();
                !token.is_name() || program.own(at).is_some_and(is_local)
            }
        }
    })
}
