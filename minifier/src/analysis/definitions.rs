//! The methods and impls of the expanded program, and the places that name a method.

use crate::analysis::context;
use crate::analysis::inference::{self, Ty};
use crate::analysis::program::Program;
use crate::resolve::{Referent, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use syn::{Expr, Item};

/// Where a method is defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    /// `impl Type`.
    Inherent,
    /// A trait of the program's, or an impl of one.
    OwnTrait,
    /// An impl of a trait such as `Display`, whose methods std calls unseen.
    ForeignTrait,
}

#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub node: NodeId,
    pub home: Home,
    /// The `impl` or `trait`.
    pub holder: NodeId,
}

#[derive(Default)]
pub(crate) struct Definitions {
    methods: FxHashMap<Name, Vec<Method>>,
    /// The calls `a.name()` and the paths `A::name`.
    mentions: FxHashMap<Name, Vec<NodeId>>,
    /// The segments of every path that leads outside the program.
    foreign_names: FxHashSet<Name>,
    has_unsafe: bool,
    /// The inherent methods of each name that was asked for, by their type if that is known.
    by_owner: RefCell<FxHashMap<Name, ByOwner>>,
}

type ByOwner = FxHashMap<Option<SymbolId>, Vec<NodeId>>;

impl Definitions {
    pub fn new(program: &Program<'_>) -> Self {
        let mut found = Self::default();
        for node in 0..program.index.nodes.len() {
            match program.syntax(node) {
                Syntax::ImplItem(_) | Syntax::TraitItem(_) | Syntax::Item(Item::Fn(_)) => {
                    found.note_function(program, node)
                }
                Syntax::Expr(Expr::MethodCall(call)) => {
                    found.note_mention(program, node, &call.method)
                }
                Syntax::Expr(Expr::Path(path))
                    if path.qself.is_some() || path.path.segments.len() > 1 =>
                {
                    let last = path.path.segments.last();
                    last.into_iter()
                        .for_each(|last| found.note_mention(program, node, &last.ident));
                }
                Syntax::Expr(Expr::Unsafe(_)) => found.has_unsafe = true,
                _ => {}
            }
        }
        for referent in &program.resolution.referents {
            if let Referent::Foreign(path) = referent {
                let new = path
                    .iter()
                    .filter(|name| !found.foreign_names.contains(*name));
                found
                    .foreign_names
                    .extend(new.cloned().collect::<Vec<Name>>());
            }
        }
        found.has_unsafe |= program.pins.mentions.names.contains("unsafe");
        found
    }

    fn note_mention(&mut self, program: &Program<'_>, node: NodeId, name: &syn::Ident) {
        let name = program.token(id(name.span())).name();
        self.mentions.entry(name).or_default().push(node);
    }

    fn note_function(&mut self, program: &Program<'_>, node: NodeId) {
        let Some(signature) = context::signature(program, node) else {
            return;
        };
        self.has_unsafe |= matches!(signature.safety, syn::Safety::Unsafe(_));
        let home = |holder: NodeId| match program.syntax(holder) {
            Syntax::Item(Item::Impl(block)) => Some((holder, home_of(program, block))),
            Syntax::Item(_) => Some((holder, Home::OwnTrait)),
            _ => None,
        };
        let holder = program.index.ancestors(node).find_map(home);
        if let Some((holder, home)) = holder.filter(|&(holder, _)| holder != node) {
            let name = program.token(id(signature.ident.span())).name();
            let method = Method { node, home, holder };
            self.methods.entry(name).or_default().push(method);
        }
    }

    pub fn methods_named(&self, name: &str) -> &[Method] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Up to two inherent methods of this name that may be `owner`'s, each with its
    /// [`Method::belongs_to`]. A thousand types may each have a `new`.
    pub fn inherent_candidates(
        &self,
        program: &Program<'_>,
        owner: SymbolId,
        name: &str,
    ) -> Vec<(NodeId, Option<bool>)> {
        if !self.by_owner.borrow().contains_key(name) {
            let mut by_owner = ByOwner::default();
            let methods = self.methods_named(name).iter();
            for method in methods.filter(|method| method.home == Home::Inherent) {
                let key = match method.self_type(program).without_references() {
                    Ty::Own(symbol, _) => Some(*symbol),
                    Ty::Unknown => None,
                    _ => continue,
                };
                by_owner.entry(key).or_default().push(method.node);
            }
            self.by_owner.borrow_mut().insert(name.into(), by_owner);
        }
        let by_owner = &self.by_owner.borrow()[name];
        let of = |key: Option<SymbolId>| {
            let nodes = by_owner.get(&key).into_iter().flatten();
            nodes.map(move |&node| (node, key.map(|_| true)))
        };
        of(Some(owner)).chain(of(None)).take(2).collect()
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.methods.values().flatten()
    }

    pub fn mentions_of(&self, name: &str) -> &[NodeId] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a path leads to or through something outside the program of this name.
    pub fn uses_foreign(&self, name: &str) -> bool {
        self.foreign_names.contains(name)
    }

    pub fn has_unsafe(&self) -> bool {
        self.has_unsafe
    }
}

fn home_of(program: &Program<'_>, block: &syn::ItemImpl) -> Home {
    let last = block
        .trait_
        .as_ref()
        .and_then(|(path, _)| path.segments.last());
    match last.map(|last| &program.resolution.referents[id(last.ident.span())]) {
        None => Home::Inherent,
        Some(Referent::Own(_)) => Home::OwnTrait,
        Some(_) => Home::ForeignTrait,
    }
}

impl Method {
    /// Whether it is a method of the type `owner`. `None` if that cannot be told, as in
    /// `impl<T> Trait for T`.
    pub fn belongs_to(&self, program: &Program<'_>, owner: SymbolId) -> Option<bool> {
        match self.self_type(program).without_references() {
            Ty::Own(symbol, _) => Some(*symbol == owner),
            Ty::Unknown => None,
            _ => Some(false),
        }
    }

    fn self_type(&self, program: &Program<'_>) -> Ty {
        match program.syntax(self.holder) {
            Syntax::Item(Item::Impl(block)) => inference::written(program, &block.self_ty),
            _ => Ty::Unknown,
        }
    }
}

/// Whether the program may implement a trait of std's with this method, such as `drop`, for `owner`.
pub(crate) fn may_implement(program: &Program<'_>, owner: SymbolId, method: &str) -> bool {
    let mut methods = program.definitions().methods_named(method).iter();
    methods.any(|method| {
        method.home == Home::ForeignTrait && method.belongs_to(program, owner) != Some(false)
    })
}

/// Whether any type that is not std's may have one of these methods of std's traits. This answers
/// for a value whose type is not known.
pub(crate) fn any_type_may_implement(program: &Program<'_>, methods: &[&str]) -> bool {
    program.uses_other_crates() || own_type_may_implement(program, methods)
}

/// The same for the program's own types alone.
pub(crate) fn own_type_may_implement(program: &Program<'_>, methods: &[&str]) -> bool {
    methods.iter().any(|name| {
        let mut methods = program.definitions().methods_named(name).iter();
        methods.any(|method| method.home == Home::ForeignTrait) || program.may_hide_method(name)
    })
}

/// Whether a reference may have this method of a trait of std's by an impl of its own, as in
/// `impl Display for &Row`. Then `row` cannot stand for `&row`.
pub(crate) fn reference_may_implement(program: &Program<'_>, method: &str) -> bool {
    let is_for_reference = |method: &Method| match program.syntax(method.holder) {
        Syntax::Item(Item::Impl(block)) if matches!(method.home, Home::ForeignTrait) => matches!(
            inference::written(program, &block.self_ty),
            Ty::Reference { .. } | Ty::Unknown
        ),
        _ => false,
    };
    program
        .definitions()
        .methods_named(method)
        .iter()
        .any(is_for_reference)
}
