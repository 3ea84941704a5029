//! The `Debug` text of a `PhantomData` or a `MaybeUninit` holds the full name of its argument.
//!
//! Nearly all markers sit in a field that nothing reads, and those cannot be printed.

use super::{Pinner, derives};
use crate::resolve::{Referent, Role};
use crate::scan::known_macros::MacroInput;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Extent, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use syn::{Expr, Item, Member, Pat, Type};

const MARKERS: [&str; 2] = ["PhantomData", "MaybeUninit"];

/// The fields that hold a marker, by name or number: each one's type or variant.
type Fields = FxHashMap<Name, FxHashSet<NodeId>>;

impl Pinner<'_> {
    /// A token through which a marker may get to a formatter.
    pub(super) fn printed_marker(&self) -> Option<usize> {
        let markers: Vec<usize> = (0..self.table.len())
            .filter(|&at| self.is_marker(at))
            .collect();
        if markers.is_empty() {
            return None;
        }
        let mut is_settled: Vec<bool> = self.table.marked(&self.index.macros.forwarded);
        for extent in &self.pins.mentions.extents {
            is_settled[extent.clone()].fill(false);
        }
        let fields: Fields = self.marker_fields(&markers, &mut is_settled);
        for node in 0..self.index.nodes.len() {
            for extent in self.harmless_parts(node, &fields) {
                is_settled[extent].fill(true);
            }
        }
        let loose = markers.into_iter().find(|&at| !is_settled[at]);
        loose.or_else(|| {
            (0..self.index.nodes.len()).find_map(|node| self.read_marker(node, &fields))
        })
    }

    fn is_marker(&self, at: usize) -> bool {
        let name: &str = self.name_in_std(at).unwrap_or(self.tree.text(at));
        MARKERS.contains(&name) && !matches!(self.names.referents[at], Referent::Own(_))
    }

    fn holds_marker(markers: &[usize], extent: &Extent) -> bool {
        let first: usize = markers.partition_point(|&at| at < extent.start);
        markers.get(first).is_some_and(|at| extent.contains(at))
    }

    /// Settles the fields that no derived `Debug` prints and no other crate reads.
    fn marker_fields(&self, markers: &[usize], is_settled: &mut [bool]) -> Fields {
        let index = self.index;
        let mut fields: Fields = Fields::default();
        for (holder, entry) in index.nodes.iter().enumerate() {
            let item: NodeId = match entry.syntax {
                Syntax::Item(Item::Struct(_) | Item::Union(_)) => holder,
                Syntax::Variant(_) => index.parent(holder),
                _ => continue,
            };
            let own = index
                .children(holder)
                .filter_map(|node| match index.nodes[node].syntax {
                    Syntax::Field(field) => Some((field, index.nodes[node].extent())),
                    _ => None,
                });
            for (position, (field, extent)) in own.enumerate() {
                if !Self::holds_marker(markers, &extent) || self.names_only_std(extent.clone()) {
                    continue;
                }
                let is_public = self.pins.has_outside_users
                    && (item != holder || matches!(field.vis, syn::Visibility::Public(_)));
                if !is_public && !derives(&self.tree, index, item, "Debug") {
                    is_settled[extent].fill(true);
                }
                let name: Name = match &field.ident {
                    Some(name) => self.tree.tokens[id(name.span())].name(),
                    None => position.to_string().into(),
                };
                fields.entry(name).or_default().insert(item);
            }
        }
        fields
    }

    /// Whether the type in `extent` can name none of the program's, as `MaybeUninit<u8>`.
    fn names_only_std(&self, extent: Extent) -> bool {
        extent
            .into_iter()
            .all(|at| match &self.names.referents[at] {
                _ if self.tree.kind(at) != Some(Kind::Ident) || self.tree.text(at + 1) == ":" => {
                    true
                }
                Referent::Own(symbol) => self.names.symbols[*symbol].role == Role::Const,
                Referent::Foreign(_) => true,
                Referent::Unknown => matches!(self.tree.text(at), "pub" | "fn" | "mut" | "const"),
            })
    }

    /// The tokens of `node` in which a marker goes nowhere, or only into a marker's field.
    fn harmless_parts(&self, node: NodeId, fields: &Fields) -> Vec<Extent> {
        let (index, entry) = (self.index, &self.index.nodes[node]);
        let operands = || {
            index
                .children(node)
                .filter(|&child| matches!(index.nodes[child].syntax, Syntax::Expr(_)))
        };
        let stored = |path: &syn::Path, values: &mut dyn Iterator<Item = (Name, NodeId)>| {
            let ty: Option<NodeId> = self.type_named(node, path);
            let is_stored = |(name, value): &(Name, NodeId)| {
                fields
                    .get(name)
                    .zip(ty)
                    .is_some_and(|(types, ty)| types.contains(&ty))
                    && matches!(
                        index.nodes[*value].syntax,
                        Syntax::Expr(Expr::Path(_) | Expr::Call(_) | Expr::Struct(_))
                    )
            };
            Vec::from_iter(
                values
                    .filter(is_stored)
                    .map(|(_, value)| index.nodes[value].extent()),
            )
        };
        match entry.syntax {
            Syntax::Item(Item::Use(_)) if !entry.is_conditional => vec![entry.extent()],
            Syntax::Type(Type::Path(_)) if self.is_bare_marker_type(entry.extent()) => {
                vec![entry.extent()]
            }
            Syntax::Expr(Expr::Struct(literal)) => {
                let names = literal
                    .fields
                    .iter()
                    .map(|field| self.member_name(&field.member));
                stored(&literal.path, &mut names.zip(operands()))
            }
            Syntax::Expr(Expr::Call(call)) => match &*call.func {
                Expr::Path(callee) => {
                    let values = operands().skip(1).enumerate();
                    stored(
                        &callee.path,
                        &mut values.map(|(position, value)| (position.to_string().into(), value)),
                    )
                }
                _ => Vec::new(),
            },
            Syntax::Item(Item::Fn(_)) | Syntax::ImplItem(syn::ImplItem::Fn(_)) => {
                self.unprinted_buffers(node)
            }
            _ => Vec::new(),
        }
    }

    fn is_bare_marker_type(&self, extent: Extent) -> bool {
        let mut head = extent.clone().take_while(|&at| self.tree.text(at) != "<");
        head.any(|at| self.is_marker(at))
            && self.tree.text(extent.end - 1) == ">"
            && self.names_only_std(extent)
    }

    /// A `MaybeUninit` in a function's body is a buffer of that function's.
    fn unprinted_buffers(&self, function: NodeId) -> Vec<Extent> {
        let Some(body) = self.index.last_child(function) else {
            return Vec::new();
        };
        let tokens = || self.extents_within(body).flatten();
        let is_buffer = |&at: &usize| self.name_in_std(at) == Some("MaybeUninit");
        let buffers: Vec<Extent> = tokens().filter(is_buffer).map(|at| at..at + 1).collect();
        match buffers.is_empty() || tokens().any(|at| self.asks_for_debug(at)) {
            true => Vec::new(),
            false => buffers,
        }
    }

    /// The struct or enum that `path` builds or matches at `node`.
    fn type_named(&self, node: NodeId, path: &syn::Path) -> Option<NodeId> {
        if path.segments.first()?.ident == "Self" {
            return self.self_type(node);
        }
        match self.names.referents[id(path.segments.last()?.ident.span())] {
            Referent::Own(symbol) if self.names.symbols[symbol].role != Role::Alias => {
                Some(self.names.symbols[symbol].node).filter(|&item| item != 0)
            }
            _ => None,
        }
    }

    fn self_type(&self, node: NodeId) -> Option<NodeId> {
        let block =
            self.index
                .ancestors(node)
                .find_map(|outer| match self.index.nodes[outer].syntax {
                    Syntax::Item(Item::Impl(block)) => Some(block),
                    _ => None,
                });
        let mut ty: &Type = &block?.self_ty;
        while let Type::Group(syn::TypeGroup { elem, .. })
        | Type::Reference(syn::TypeReference { elem, .. }) = ty
        {
            ty = elem;
        }
        match ty {
            Type::Path(ty) if !ty.path.is_ident("Self") => self.type_named(node, &ty.path),
            _ => None,
        }
    }

    fn member_name(&self, member: &Member) -> Name {
        match member {
            Member::Named(name) => self.tree.tokens[id(name.span())].name(),
            Member::Unnamed(number) => number.index.to_string().into(),
        }
    }

    /// The first token of `node`, if that may take a marker out of its field.
    fn read_marker(&self, node: NodeId, fields: &Fields) -> Option<usize> {
        let may_hold = |name: Name, ty: &dyn Fn() -> Option<NodeId>| {
            fields
                .get(&name)
                .is_some_and(|types| ty().is_none_or(|ty| types.contains(&ty)))
        };
        let binds = |pat: &Pat| !matches!(pat, Pat::Wild(_) | Pat::Rest(_));
        let is_read: bool = match self.index.nodes[node].syntax {
            Syntax::Expr(Expr::Field(access)) => {
                let is_self =
                    matches!(&*access.base, Expr::Path(base) if base.path.is_ident("self"));
                may_hold(self.member_name(&access.member), &|| {
                    self.self_type(node).filter(|_| is_self)
                }) && !self.is_used_up(node, fields)
            }
            Syntax::Pat(Pat::Struct(pat)) => pat.fields.iter().any(|field| {
                binds(&field.pat)
                    && may_hold(self.member_name(&field.member), &|| {
                        self.type_named(node, &pat.path)
                    })
            }),
            Syntax::Pat(Pat::TupleStruct(pat)) => {
                let is_foreign = pat.path.segments.last().is_some_and(|last| {
                    matches!(
                        self.names.referents[id(last.ident.span())],
                        Referent::Foreign(_)
                    )
                });
                // After a `..`, the position is not known.
                let rest = pat
                    .elems
                    .iter()
                    .position(|element| matches!(element, Pat::Rest(_)));
                let is_bound = |position: usize| match rest.filter(|&rest| rest <= position) {
                    Some(rest) => pat.elems.iter().skip(rest).any(binds),
                    None => pat.elems.get(position).is_some_and(binds),
                };
                let mut positions = fields
                    .keys()
                    .filter(|name| name.parse().is_ok_and(is_bound));
                !is_foreign
                    && positions
                        .any(|name| may_hold(name.clone(), &|| self.type_named(node, &pat.path)))
            }
            _ => false,
        };
        is_read.then(|| self.index.nodes[node].extent().start)
    }

    /// Whether the field read at `node` goes no further: `self.buffer.as_ptr()`, `unit: self.unit`,
    /// or `pair.1 + 1`, which no marker can be in.
    fn is_used_up(&self, node: NodeId, fields: &Fields) -> bool {
        let parent: NodeId = self.index.parent(node);
        match self.index.nodes[parent].syntax {
            Syntax::Expr(Expr::MethodCall(call)) if node == parent + 1 => {
                match call.method.to_string().as_str() {
                    "clone" => self.is_used_up(parent, fields),
                    name => !matches!(name, "fmt" | "to_owned" | "borrow" | "into" | "iter"),
                }
            }
            Syntax::Expr(Expr::Index(_)) => node != parent + 1 || self.is_used_up(parent, fields),
            Syntax::Expr(Expr::Assign(_)) => node == parent + 1,
            Syntax::Expr(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Field(_)) => true,
            Syntax::Expr(Expr::Struct(_)) => {
                let colon: usize = self.index.nodes[node].extent().start - 1;
                self.tree.text(colon) == ":" && fields.contains_key(self.tree.text_before(colon))
            }
            // Only `{:?}` can print one.
            Syntax::Call(_) => {
                let call = &self.index.nodes[parent];
                let is_format = matches!(call.syntax, Syntax::Call(mac) if self.index.call(mac)
                    .is_some_and(|call| matches!(call.standard(), Some((_, MacroInput::Format(_), _)))));
                is_format
                    && !call.extent().any(|at| self.asks_for_debug(at))
                    && !self.tree.text(call.extent().start).contains("assert")
            }
            _ => false,
        }
    }
}
