//! The fields, methods, variants and trait items that a program defines, and which of them must
//! keep their names at any level.

use crate::analysis::program::Program;
use crate::resolve::Role;
use crate::resolve::pin::{self, Reason};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Kind;
use syn::{ImplItem, Item, TraitItem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Field,
    Variant,
    /// A method, or an associated constant or type.
    Associated,
}

impl Sort {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Associated => "method",
        }
    }
}

/// Whose members a member's name must differ from.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Type(NodeId),
    Any,
}

pub(crate) struct Member {
    pub node: NodeId,
    /// The struct, variant, trait or impl that it is in.
    pub holder: NodeId,
    pub sort: Sort,
    pub owner: Owner,
    /// Its first token after any attributes, and its name.
    pub start: usize,
    pub token: usize,
    /// Its body holds its own name.
    pub names_itself: bool,
    /// A variant that a `use` brings into scope.
    pub is_imported: bool,
    pub kept_for: Option<Reason>,
}

impl Member {
    /// The origin of the token that makes it keep its name.
    pub fn cause(&self, program: &Program<'_>) -> Option<u32> {
        let name = program.token(self.token).name();
        let token: usize = program.pins.cause_for(self.kept_for?, &name)?;
        Some(program.token(token).origin)
    }
}

pub(crate) fn definitions(program: &Program<'_>) -> Vec<Member> {
    (0..program.index.nodes.len())
        .filter_map(|node| definition(program, node))
        .collect()
}

fn definition(program: &Program<'_>, node: NodeId) -> Option<Member> {
    let extent = program.extent(node);
    let start = || {
        program
            .index
            .attributes(node)
            .filter(|&open| program.tree.text_before(open) == "#")
            .map(|open| program.tree.skip(open))
            .last()
            .unwrap_or(extent.start)
    };
    let (sort, token) = match program.syntax(node) {
        Syntax::Field(field) => (Sort::Field, id(field.ident.as_ref()?.span())),
        Syntax::Variant(variant) => (Sort::Variant, id(variant.ident.span())),
        Syntax::ImplItem(ImplItem::Fn(syn::ImplItemFn { sig, .. }))
        | Syntax::TraitItem(TraitItem::Fn(syn::TraitItemFn { sig, .. })) => {
            (Sort::Associated, id(sig.ident.span()))
        }
        Syntax::ImplItem(ImplItem::Const(syn::ImplItemConst { ident, .. }))
        | Syntax::TraitItem(
            TraitItem::Const(syn::TraitItemConst { ident, .. })
            | TraitItem::Type(syn::TraitItemType { ident, .. }),
        ) => (Sort::Associated, id(ident.span())),
        _ => return None,
    };
    let holder = program
        .index
        .ancestors(node)
        .skip(1)
        .find(|&outer| matches!(program.syntax(outer), Syntax::Item(_) | Syntax::Variant(_)))?;
    let item = program
        .index
        .ancestors(holder)
        .find(|&outer| matches!(program.syntax(outer), Syntax::Item(_)))?;
    let owner = match program.syntax(item) {
        Syntax::Item(Item::Impl(syn::ItemImpl {
            trait_: Some(_), ..
        })) => return None,
        // Through `Deref`, one type's members are found on another.
        _ if program.is_spelled("Deref") && sort != Sort::Variant => Owner::Any,
        Syntax::Item(Item::Impl(block)) => {
            implemented_type(program, block).map_or(Owner::Any, Owner::Type)
        }
        Syntax::Item(Item::Trait(_)) => Owner::Any,
        _ => Owner::Type(holder),
    };
    let name = program.token(token).name();
    let expansions = program.index.subtree(node).filter(|&inner| {
        matches!(program.syntax(program.parent(inner)), Syntax::Call(_))
            && !program.is_editable(inner)
    });
    let mut body =
        (token + 1..extent.end).chain(expansions.flat_map(|expansion| program.extent(expansion)));
    let names_itself = sort == Sort::Associated
        && body.any(|at| {
            program.token(at).kind == Kind::Ident
                && program.token(at).name() == name
                && program.own(at).is_none()
        });
    let variant = program
        .resolution
        .scopes
        .declared_by(item)
        .iter()
        .copied()
        .find(|&symbol| sort == Sort::Variant && program.resolution.symbols[symbol].token == token);
    let is_imported = variant.is_some_and(|variant| {
        let members = program.resolution.scopes.entries[variant].scope;
        let is_globbed = program
            .resolution
            .import_targets
            .iter()
            .any(|(&import, targets)| {
                program.role(import) == Role::Glob
                    && targets.own.iter().any(|&target| {
                        program.resolution.scopes.entries[target].members == Some(members)
                    })
            });
        is_globbed || !program.is_only_of_its_class(variant)
    });
    let mut definition = Member {
        node,
        holder,
        sort,
        owner,
        start: start(),
        token,
        names_itself,
        is_imported,
        kept_for: None,
    };
    definition.kept_for = variant
        .and_then(|variant| program.pins.reason(variant))
        .filter(|&reason| reason != Reason::Member)
        .or_else(|| reason_to_keep(program, &definition, item));
    Some(definition)
}

fn implemented_type(program: &Program<'_>, block: &syn::ItemImpl) -> Option<NodeId> {
    let syn::Type::Path(ty) = &*block.self_ty else {
        return None;
    };
    let symbol = program.own(id(ty.path.segments.last()?.ident.span()))?;
    matches!(
        program.role(symbol),
        Role::Struct | Role::Constructor | Role::Enum
    )
    .then(|| program.resolution.symbols[symbol].node)
}

fn reason_to_keep(program: &Program<'_>, definition: &Member, item: NodeId) -> Option<Reason> {
    let (name, pins) = (program.token(definition.token).name(), &program.pins);
    let holder_symbol = program.resolution.scopes.declared_by(item).first().copied();
    let is_in_public = holder_symbol
        .is_some_and(|symbol| program.resolution.scopes.entries[symbol].is_public)
        && matches!(
            program.syntax(item),
            Syntax::Item(Item::Enum(_) | Item::Trait(_))
        );
    let is_public = is_in_public
        || (program.text(definition.start) == "pub" && program.text(definition.start + 1) != "(")
        || program.tree.text_before(definition.start) == "$vis";

    let has_attribute = |names: &[&str]| {
        program
            .metas(definition.node)
            .any(|meta| names.contains(&program.text(meta.start)))
    };
    // serde's `with = "Type"` calls methods that it does not spell.
    let is_of_named_type = match program.syntax(item) {
        Syntax::Item(Item::Impl(block)) => {
            (program.extent(item).start..id(block.brace_token.span.join())).any(|at| {
                program.token(at).is_name()
                    && pins
                        .mentions
                        .whole_modules
                        .contains(&program.token(at).text)
                    && program.own(at).is_none()
                    && program.foreign(at).is_none()
            })
        }
        _ => false,
    };
    // A mark can go into a macro's body, but not into its input.
    let is_in_body = |token: usize| {
        program.table.context(token) != 0
            && program
                .table
                .source(token)
                .abs_diff(program.table.source(definition.token))
                == definition.token - token
    };
    let can_mark = program.is_editable(definition.node)
        || (is_in_body(definition.start)
            && is_in_body(definition.token)
            && !definition.names_itself);
    Some(match () {
        () if program
            .settings
            .options
            .keep
            .iter()
            .any(|kept| *kept == name) =>
        {
            Reason::Requested
        }
        () if pins.is_fragment => Reason::NoMain,
        () if pins.has_outside_users && is_public => Reason::Public,
        () if pins.mentions.hides_code || pins.mentions.builds_names => Reason::Unseen,
        () if pins.mentions.names.contains(&name)
            || holder_symbol.is_some_and(|symbol| {
                pins.reason(symbol) == Some(Reason::Opaque) && program.role(symbol) == Role::Trait
            }) =>
        {
            Reason::Opaque
        }
        () if is_of_named_type => Reason::Opaque,
        () if definition.sort != Sort::Associated
            && pins.prints_debug
            && pin::derives(&program.tree, program.index, item, "Debug") =>
        {
            Reason::Debug
        }
        () if definition.sort != Sort::Field && pins.reflects_types == Some(Reason::TypeName) => {
            Reason::TypeName
        }
        () if definition.sort == Sort::Associated
            && pins.reflects_types.is_some()
            && pin::holds_types(program.index, definition.node) =>
        {
            Reason::Marker
        }
        () if name == "write_fmt" || has_attribute(&["no_mangle"]) => Reason::Linked,
        () if !can_mark || has_attribute(&["deprecated"]) => Reason::Unfollowed,
        () => return None,
    })
}
