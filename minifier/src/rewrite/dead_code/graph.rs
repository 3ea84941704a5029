//! What keeps what alive.
//!
//! Scopes say which items a name reaches. Methods need types, so they go by spelling: a method
//! lives if its type or trait does and live code holds its name anywhere.

use crate::attributes;
use crate::facts::scoping;
use crate::pin;
use crate::program::Program;
use crate::resolve::{Referent, Role, SymbolId};
use crate::standard_library;
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::token::{Kind, Name};
use rustc_hash::FxHashMap;
use syn::{ImplItem, Item, TraitItem, Type};

/// An item's node, then each import, then each word.
type Unit = usize;

/// Attributes that give an item a use outside the program's own code.
#[rustfmt::skip]
const ROOTING: [&str; 11] = [
    "bench", "export_name", "global_allocator", "link_section", "no_mangle", "panic_handler",
    "proc_macro", "proc_macro_attribute", "proc_macro_derive", "test", "used",
];

pub(super) struct Alive {
    units: Vec<bool>,
    first_import: usize,
}

impl Alive {
    pub fn has_item(&self, node: NodeId) -> bool {
        self.units[node]
    }

    pub fn has_import(&self, symbol: SymbolId) -> bool {
        self.units[self.first_import + symbol]
    }
}

struct Graph<'p, 'a> {
    program: &'p Program<'a>,
    /// For each node, the item that it is or is in.
    owners: Vec<u32>,
    first_word: usize,
    words: FxHashMap<Name, Unit>,
    /// Each rule's unit lives once the count of its conditions that do not yet is down to zero.
    rules: Vec<(u32, u32)>,
    conditions: Vec<(u32, u32)>,
    /// The names of members that can be removed, which do not count as uses.
    is_member_name: Vec<bool>,
}

pub(super) fn reach(program: &Program<'_>) -> Alive {
    let nodes = &program.index.nodes;
    let mut owners: Vec<u32> = vec![0; nodes.len()];
    for node in 1..nodes.len() {
        owners[node] = if nodes[node].is_item() {
            node as u32
        } else {
            owners[program.parent(node)]
        };
    }
    let mut graph = Graph {
        program,
        owners,
        first_word: nodes.len() + program.names.scopes.entries.len(),
        words: FxHashMap::default(),
        rules: Vec::new(),
        conditions: Vec::new(),
        is_member_name: vec![false; program.table.len()],
    };
    (1..nodes.len())
        .filter(|&node| nodes[node].is_item())
        .for_each(|node| graph.add_item(node));
    graph.add_symbols();
    graph.add_uses();
    Alive {
        units: graph.solve(),
        first_import: nodes.len(),
    }
}

impl<'a> Graph<'_, 'a> {
    fn lives_with(&mut self, unit: Unit, conditions: &[Unit]) {
        let rule = self.rules.len() as u32;
        self.rules
            .push((unit as u32, conditions.len().max(1) as u32));
        self.conditions.extend(
            conditions
                .iter()
                .chain(conditions.is_empty().then_some(&0))
                .map(|&condition| (condition as u32, rule)),
        );
    }

    fn word(&mut self, name: Name) -> Unit {
        let next = self.first_word + self.words.len();
        *self.words.entry(name).or_insert(next)
    }

    fn holder(&self, node: NodeId) -> Unit {
        self.owners[self.program.parent(node)] as usize
    }

    fn unit_of(&self, symbol: SymbolId) -> Unit {
        match self.program.role(symbol) {
            Role::Import | Role::Glob => self.owners.len() + symbol,
            _ => self.owners[self.program.names.symbols[symbol].node] as usize,
        }
    }

    fn is_in_trait_or_impl(&self, node: NodeId) -> Option<(NodeId, &'a Item)> {
        self.program
            .index
            .ancestors(node)
            .skip(1)
            .find_map(|outer| match self.program.syntax(outer) {
                Syntax::Item(item) => Some((outer, item)),
                _ => None,
            })
    }

    fn add_item(&mut self, node: NodeId) {
        let (program, holder) = (self.program, self.holder(node));
        self.lives_with(holder, &[node]);
        if !program.is_editable(node) {
            self.lives_with(node, &[holder]);
        }
        let is_rooting = |meta: &crate::token::Extent| {
            ROOTING.contains(&program.text(meta.start))
                || attributes::is_wrapper(&program.tree, meta)
        };
        let is_dropped_test = program.settings.runs("tests")
            && !program.settings.options.keep_tests
            && program.is_editable(node)
            && program
                .tree
                .reads(program.extent(node).start, &["#", "[", "test"]);
        if program.metas(node).any(|meta| is_rooting(&meta)) && !is_dropped_test {
            self.lives_with(node, &[]);
        }
        match program.syntax(node) {
            Syntax::Item(Item::Impl(block)) if block.trait_.is_some() => {
                self.lives_with(node, &self.impl_conditions(block))
            }
            Syntax::Item(Item::Const(item)) if item.ident == "_" => self.lives_with(node, &[]),
            Syntax::Item(Item::ExternCrate(_) | Item::ForeignMod(_)) | Syntax::Opaque
                if !self.is_member(node) =>
            {
                self.lives_with(node, &[])
            }
            Syntax::Item(Item::Macro(item)) if item.ident.is_none() => {
                let is_understood = program.index.call(&item.mac).is_some_and(|call| {
                    call.standard().is_none()
                        && !matches!(call.meaning, crate::syntax::Meaning::Opaque)
                });
                // An expansion may hold opaque calls, each of which is a root in turn.
                if !is_understood {
                    self.lives_with(node, &[]);
                }
            }
            Syntax::ImplItem(_) | Syntax::TraitItem(_) | Syntax::Opaque => self.add_member(node),
            _ => {}
        }
    }

    fn is_member(&self, node: NodeId) -> bool {
        matches!(
            self.program.syntax(self.program.parent(node)),
            Syntax::Item(Item::Impl(_) | Item::Trait(_))
        )
    }

    fn named(&self, path: &syn::Path) -> Option<SymbolId> {
        match self.program.names.referents[id(path.segments.last()?.ident.span())] {
            Referent::Own(symbol)
                if !self
                    .program
                    .names
                    .maybe_defined
                    .contains(&self.program.names.symbols[symbol].name) =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// The program's own type that `ty` is or refers to.
    fn nominal(&self, ty: &Type) -> Option<SymbolId> {
        match ty {
            Type::Reference(syn::TypeReference { elem, .. })
            | Type::Group(syn::TypeGroup { elem, .. }) => self.nominal(elem),
            Type::Path(ty) if ty.qself.is_none() => self.named(&ty.path).filter(|&symbol| {
                matches!(
                    self.program.role(symbol),
                    Role::Struct | Role::Constructor | Role::Enum
                )
            }),
            _ => None,
        }
    }

    /// A trait's arguments mostly do not count: with only one impl, inference can pick them unnamed.
    fn impl_conditions(&self, block: &syn::ItemImpl) -> Vec<Unit> {
        let mut symbols = vec![self.nominal(&block.self_ty)];
        if let Some((path, _)) = &block.trait_ {
            symbols.push(self.named(path));
            let last = path.segments.last().filter(|last| {
                self.program
                    .foreign(id(last.ident.span()))
                    .is_some_and(|full| full.last().is_some_and(|name| name == "From"))
            });
            if let Some(syn::PathArguments::AngleBracketed(generics)) =
                last.map(|last| &last.arguments)
                && let Some(syn::GenericArgument::Type(source)) = generics.args.first()
            {
                symbols.push(self.nominal(source));
            }
        }
        symbols
            .into_iter()
            .flatten()
            .map(|symbol| self.unit_of(symbol))
            .collect()
    }

    /// Whether code that is not here may call or implement the trait's items.
    fn is_open_trait(&self, node: NodeId) -> bool {
        let program = self.program;
        let is_open = |&symbol: &SymbolId| {
            (program.pins.has_outside_users && program.names.scopes.entries[symbol].is_public)
                || program.pins.reason(symbol).is_some()
        };
        program.names.scopes.declared_by(node).iter().any(is_open)
    }

    fn add_member(&mut self, node: NodeId) {
        let program = self.program;
        let (name, is_public) = match program.syntax(node) {
            Syntax::ImplItem(ImplItem::Fn(item)) => (
                Some(&item.sig.ident),
                matches!(item.vis, syn::Visibility::Public(_)),
            ),
            Syntax::ImplItem(ImplItem::Const(item)) => (
                Some(&item.ident),
                matches!(item.vis, syn::Visibility::Public(_)),
            ),
            Syntax::TraitItem(TraitItem::Fn(item)) => (Some(&item.sig.ident), false),
            Syntax::TraitItem(TraitItem::Const(item)) => (Some(&item.ident), false),
            Syntax::ImplItem(ImplItem::Type(syn::ImplItemType { ident, .. }))
            | Syntax::TraitItem(TraitItem::Type(syn::TraitItemType { ident, .. })) => {
                (Some(ident), false)
            }
            _ => (None, false),
        };
        let token = name.map(|ident| id(ident.span()));
        let word = token.map(|token| self.word(program.token(token).name()));
        let Some((container, item)) = self.is_in_trait_or_impl(node) else {
            return;
        };
        let (mut conditions, is_open) = match item {
            Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => {
                let is_seen_by_macros = self.nominal(&block.self_ty).is_some_and(|symbol| {
                    program.own(program.names.symbols[symbol].token).is_none()
                });
                (
                    self.impl_conditions(block),
                    is_seen_by_macros
                        || (program.pins.has_outside_users
                            && (is_public || program.pins.is_fragment))
                        || program.pins.mentions.builds_names,
                )
            }
            Item::Impl(syn::ItemImpl {
                trait_: Some((path, _)),
                ..
            }) => (
                vec![container],
                self.named(path)
                    .is_none_or(|symbol| self.is_open_trait(program.names.symbols[symbol].node)),
            ),
            _ => {
                // A call names the method, not its trait, and may name any that cannot be seen.
                if word.is_some() || scoping::holds_opaque(program, node) {
                    self.lives_with(container, word.as_slice());
                }
                (vec![container], self.is_open_trait(container))
            }
        };
        let is_foreign_impl = matches!(item, Item::Impl(syn::ItemImpl { trait_: Some((path, _)), .. }) if program.foreign(id(path.segments[path.segments.len() - 1].ident.span())).is_some());
        let is_removable = !is_open && program.is_editable(node);
        token.into_iter().for_each(|token| {
            self.is_member_name[token] = is_removable
                || is_foreign_impl
                || matches!(item, Item::Impl(syn::ItemImpl { trait_: None, .. }))
        });
        // The trait must keep what its impl does.
        if let Some(word) = word.filter(|_| {
            is_removable
                && matches!(
                    item,
                    Item::Impl(syn::ItemImpl {
                        trait_: Some(_),
                        ..
                    })
                )
        }) {
            self.lives_with(word, &[node]);
        }
        conditions.extend(word.filter(|_| !is_open));
        if word.is_some()
            || program.index.subtree(node).len() == 1
            || !matches!(item, Item::Impl(syn::ItemImpl { trait_: None, .. }))
            || scoping::holds_opaque(program, node)
        {
            self.lives_with(node, &conditions);
        }
    }

    fn add_symbols(&mut self) {
        let program = self.program;
        for &root in program
            .pins
            .roots
            .iter()
            .filter(|&&root| !program.role(root).is_local())
        {
            self.lives_with(self.unit_of(root), &[]);
        }
        let implicit = program
            .settings
            .options
            .keep
            .iter()
            .map(|name| crate::token::normalize(name))
            .chain(["write_fmt".into()]);
        for name in implicit.chain(
            program
                .pins
                .mentions
                .hides_code
                .then(|| self.words.keys().cloned().collect::<Vec<Name>>())
                .into_iter()
                .flatten(),
        ) {
            let word = self.word(name);
            self.lives_with(word, &[]);
        }
        for symbol in 1..program.names.scopes.entries.len() {
            if matches!(program.role(symbol), Role::Import | Role::Glob) {
                self.add_import(symbol);
            }
            let name = &program.names.symbols[symbol].name;
            if program.pins.mentions.names.contains(name) {
                let word = self.word(name.clone());
                self.lives_with(self.unit_of(symbol), &[word]);
            }
        }
    }

    /// Imports of traits are used by method calls, which do not name them.
    fn add_import(&mut self, symbol: SymbolId) {
        let (program, unit) = (self.program, self.unit_of(symbol));
        let (node, entry) = (
            program.names.symbols[symbol].node,
            &program.names.scopes.entries[symbol],
        );
        self.lives_with(node, &[unit]);
        if !program.is_editable(node) {
            self.lives_with(unit, &[node]);
        }
        let Some(targets) = program.names.import_targets.get(&symbol) else {
            return;
        };
        let is_private = entry.visible_in == program.names.scopes.scopes[entry.scope].module;
        let audience = if is_private { self.holder(node) } else { 0 };
        let has_opaque = !program.pins.mentions.extents.is_empty();
        for &target in &targets.own {
            let may_bring_traits = match program.role(symbol) {
                Role::Glob => program.role(target) != Role::Enum || has_opaque,
                _ => program.role(target) == Role::Trait,
            };
            if may_bring_traits {
                self.lives_with(unit, &[audience, self.unit_of(target)]);
            }
        }
        let may_be_needed = |path: &crate::resolve::ForeignPath| match program.role(symbol) {
            Role::Glob => {
                has_opaque
                    || standard_library::module(path)
                        .is_none_or(|module| module.values().any(|&is_trait| is_trait))
            }
            _ => standard_library::may_be_trait(path) && (path.len() > 1 || path.is_empty()),
        };
        // An import of a whole crate may be there to link it.
        if targets
            .foreign
            .iter()
            .any(|path| path.len() == 1 && Referent::Foreign(path.clone()).is_other_crate())
        {
            self.lives_with(unit, &[]);
        }
        if targets
            .foreign
            .iter()
            .any(|path| may_be_needed(path) || program.calls_unknown_macro())
            || (targets.own.is_empty() && targets.foreign.is_empty())
        {
            self.lives_with(unit, &[audience]);
        }
    }

    fn add_uses(&mut self) {
        let program = self.program;
        let all = &program.names.scopes;
        // The segments of a `use` belong to its leaves.
        let mut leaves_by_token: FxHashMap<usize, Vec<Unit>> = FxHashMap::default();
        for (symbol, import) in all
            .entries
            .iter()
            .enumerate()
            .filter_map(|(symbol, entry)| Some((symbol, entry.import.as_ref()?)))
        {
            import.path.iter().for_each(|(_, token)| {
                leaves_by_token
                    .entry(*token)
                    .or_default()
                    .push(self.unit_of(symbol))
            });
        }
        let occurrences = program
            .names
            .occurrences
            .iter()
            .map(|occurrence| (occurrence.token, occurrence.symbol));
        let mut is_resolved = vec![false; program.table.len()];
        for (token, symbol) in occurrences.chain(program.names.glob_uses.iter().copied()) {
            // After `::`, a name that is not certain may be a member as well.
            let is_certain = !matches!(program.names.referents[token], Referent::Unknown)
                || program.tree.text_before(token) != ":";
            is_resolved[token] =
                is_certain && !matches!(program.role(symbol), Role::Variant | Role::Glob);
            if program.role(symbol).is_local() || program.names.symbols[symbol].token == token {
                continue;
            }
            let owner = [self.owners[program.node_at(token)] as usize];
            for &user in leaves_by_token
                .get(&token)
                .map_or(&owner[..], Vec::as_slice)
            {
                self.lives_with(self.unit_of(symbol), &[user]);
            }
        }
        let mut is_opaque = vec![false; program.table.len()];
        program
            .pins
            .mentions
            .extents
            .iter()
            .for_each(|extent| is_opaque[extent.clone()].fill(true));
        let mut is_forwarded = vec![false; program.table.len()];
        program
            .index
            .macros
            .forwarded
            .iter()
            .for_each(|extent| is_forwarded[extent.clone()].fill(true));
        for (at, token) in program.table.tokens().iter().enumerate() {
            let names = match token.kind {
                _ if is_opaque[at] => pin::words(&program.tree, at),
                Kind::Ident
                    if !is_resolved[at]
                        && !is_forwarded[at]
                        && !self.is_member_name[at]
                        && self.words.contains_key(&token.name()) =>
                {
                    vec![token.name()]
                }
                _ => continue,
            };
            for word in names
                .iter()
                .filter_map(|name| self.words.get(name).copied())
                .collect::<Vec<Unit>>()
            {
                self.lives_with(word, &[self.owners[program.node_at(at)] as usize]);
            }
        }
    }

    fn solve(mut self) -> Vec<bool> {
        self.conditions.sort_unstable();
        let mut is_alive = vec![false; self.first_word + self.words.len()];
        let mut pending: Vec<u32> = vec![0];
        while let Some(unit) = pending.pop() {
            if std::mem::replace(&mut is_alive[unit as usize], true) {
                continue;
            }
            let first = self
                .conditions
                .partition_point(|&(condition, _)| condition < unit);
            for &(_, rule) in self.conditions[first..]
                .iter()
                .take_while(|&&(condition, _)| condition == unit)
            {
                let (result, missing) = &mut self.rules[rule as usize];
                *missing -= 1;
                pending.extend((*missing == 0).then_some(*result));
            }
        }
        is_alive
    }
}
