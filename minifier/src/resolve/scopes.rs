//! Collects the items that each module, block and enum declares.

use super::{ITEM_SPACES, Role, Space, Symbol, SymbolId};

use crate::syntax::stream::id;
use crate::syntax::table::Table;
use crate::syntax::{Index, NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::FxHashMap;
use syn::{Fields, ForeignItem, Item, UseTree, Visibility};

pub(crate) type ScopeId = usize;

pub(crate) const ROOT: ScopeId = 0;

#[derive(Default)]
pub(crate) struct Scope {
    /// The scope around it in the text.
    pub parent: ScopeId,
    /// The nearest module, which may be itself.
    pub module: ScopeId,
    /// The symbol of a module or enum.
    pub owner: Option<SymbolId>,
    pub names: FxHashMap<Name, Vec<SymbolId>>,
    pub globs: Vec<SymbolId>,
}

/// What the scopes know of a symbol that is an item.
pub(crate) struct Entry {
    pub role: Role,
    pub scope: ScopeId,
    /// The module inside which it is visible. A constructor may be less visible than its type.
    pub visible_in: ScopeId,
    pub value_visible_in: ScopeId,
    pub is_public: bool,
    pub is_conditional: bool,
    /// The scope of a module's or an enum's members.
    pub members: Option<ScopeId>,
    pub import: Option<Import>,
}

pub(crate) struct Import {
    /// The name and token of each segment. A final `self` is left out.
    pub path: Vec<(Name, usize)>,
    pub is_global: bool,
    pub ends_in_self: bool,
    pub is_renamed: bool,
    /// Its last segment, with any `as` part.
    pub leaf: crate::text::token::Extent,
    /// The `macro_rules` that a path of one segment finds in textual scope.
    pub textual_macros: Vec<SymbolId>,
}

#[derive(Default)]
pub(crate) struct Scopes {
    pub scopes: Vec<Scope>,
    /// By symbol. Items come before all locals, and the crate root is symbol 0.
    pub entries: Vec<Entry>,
    /// The scope of each module and block, by its `{`. Blocks without items have none.
    pub by_brace: FxHashMap<usize, ScopeId>,
    /// Each `macro_rules`, by its name token.
    pub macros: FxHashMap<usize, SymbolId>,
    /// The symbols that each item declares.
    pub by_node: FxHashMap<NodeId, Vec<SymbolId>>,
}

impl Entry {
    pub fn spaces(&self) -> &'static [Space] {
        match self.role {
            Role::Function | Role::Const | Role::Static => &[Space::Value],
            Role::Constructor | Role::Variant => &[Space::Type, Space::Value],
            Role::Macro => &[Space::Macro],
            Role::Import => &ITEM_SPACES,
            Role::Glob => &[],
            _ => &[Space::Type],
        }
    }
}

impl Scopes {
    /// From the module of `scope` up to the root.
    pub fn modules_around(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        let outward = |&module: &ScopeId| {
            (module != ROOT).then(|| self.scopes[self.scopes[module].parent].module)
        };
        std::iter::successors(Some(self.scopes[scope].module), outward)
    }

    pub fn is_inside(&self, scope: ScopeId, module: ScopeId) -> bool {
        module == ROOT || self.modules_around(scope).any(|outer| outer == module)
    }

    /// From `scope` up to its module.
    pub fn lexical_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&inner| {
            (self.scopes[inner].module != inner).then(|| self.scopes[inner].parent)
        })
    }

    pub fn declared_by(&self, node: NodeId) -> &[SymbolId] {
        self.by_node.get(&node).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn collect(index: &Index<'_>, table: &Table, symbols: &mut Vec<Symbol>) -> Scopes {
    let mut collector = Collector {
        index,
        table,
        symbols,
        all: Scopes::default(),
        by_node: FxHashMap::default(),
        node: 0,
        scope: ROOT,
        is_conditional: false,
    };
    collector.all.scopes.push(Scope {
        owner: Some(0),
        ..Scope::default()
    });
    collector.by_node.insert(0, ROOT);
    collector
        .add("crate".into(), 0, Role::Module, &Visibility::Inherited)
        .members = Some(ROOT);
    for (node, entry) in index.nodes.iter().enumerate() {
        if matches!(entry.syntax, Syntax::Item(_) | Syntax::ForeignItem(_)) {
            collector.enter(node);
            collector.declare(entry.syntax);
        }
    }
    collector.all
}

struct Collector<'c> {
    index: &'c Index<'c>,
    table: &'c Table,
    symbols: &'c mut Vec<Symbol>,
    all: Scopes,
    by_node: FxHashMap<NodeId, ScopeId>,
    /// The item being declared, its scope, and whether `cfg` may take it out of that scope.
    node: NodeId,
    scope: ScopeId,
    is_conditional: bool,
}

impl Collector<'_> {
    fn holder(&self, node: NodeId) -> NodeId {
        let holds_items = |&outer: &NodeId| {
            matches!(
                self.index.nodes[outer].syntax,
                Syntax::Block(_) | Syntax::Item(Item::Mod(_))
            )
        };
        self.index
            .ancestors(node)
            .skip(1)
            .find(holds_items)
            .unwrap_or(0)
    }

    fn enter(&mut self, node: NodeId) {
        let holder = self.holder(node);
        self.node = node;
        self.is_conditional = self
            .index
            .ancestors(node)
            .take_while(|&outer| outer != holder)
            .any(|outer| self.index.nodes[outer].is_conditional);
        self.scope = self.scope_of(holder);
    }

    /// Every block around an item gets a scope, so that scopes nest in the order of the text.
    fn scope_of(&mut self, holder: NodeId) -> ScopeId {
        if let Some(&scope) = self.by_node.get(&holder) {
            return scope;
        }
        let parent = self.scope_of(self.holder(holder));
        let scope = self.new_scope(parent, None);
        self.by_node.insert(holder, scope);
        if let Syntax::Block(block) = self.index.nodes[holder].syntax {
            self.all
                .by_brace
                .insert(id(block.brace_token.span.join()), scope);
        }
        scope
    }

    fn new_scope(&mut self, parent: ScopeId, owner: Option<SymbolId>) -> ScopeId {
        let module = self.all.scopes[parent].module;
        self.all.scopes.push(Scope {
            parent,
            module,
            owner,
            ..Scope::default()
        });
        let scope = self.all.scopes.len() - 1;
        owner
            .into_iter()
            .for_each(|owner| self.all.entries[owner].members = Some(scope));
        scope
    }

    fn visible_in(&self, visibility: &Visibility) -> ScopeId {
        let modules: Vec<ScopeId> = self.all.modules_around(self.scope).collect();
        let Visibility::Restricted(restricted) = visibility else {
            return if matches!(visibility, Visibility::Public(_)) {
                ROOT
            } else {
                modules[0]
            };
        };
        // The path can only name a module around the item, so its length is enough.
        let is_relative = restricted
            .path
            .segments
            .first()
            .is_some_and(|first| first.ident == "self" || first.ident == "super");
        let start = if is_relative { 0 } else { modules.len() - 1 };
        let steps_up = restricted
            .path
            .segments
            .iter()
            .fold(start, |steps, segment| match &segment.ident {
                word if word == "super" => steps + 1,
                word if word == "self" || word == "crate" => steps,
                _ => steps.saturating_sub(1),
            });
        modules.get(steps_up).copied().unwrap_or(ROOT)
    }

    /// Adds a symbol that no name leads to yet.
    fn add(&mut self, name: Name, token: usize, role: Role, visibility: &Visibility) -> &mut Entry {
        let visible_in = self.visible_in(visibility);
        self.all
            .by_node
            .entry(self.node)
            .or_default()
            .push(self.symbols.len());
        self.symbols.push(Symbol {
            name,
            role,
            token,
            node: self.node,
        });
        self.all.entries.push(Entry {
            role,
            scope: self.scope,
            visible_in,
            value_visible_in: visible_in,
            is_public: matches!(visibility, Visibility::Public(_)),
            is_conditional: self.is_conditional,
            members: None,
            import: None,
        });
        self.all.entries.last_mut().expect("just pushed")
    }

    fn publish(&mut self) -> SymbolId {
        let symbol = self.symbols.len() - 1;
        let scope = &mut self.all.scopes[self.all.entries[symbol].scope];
        scope
            .names
            .entry(self.symbols[symbol].name.clone())
            .or_default()
            .push(symbol);
        symbol
    }

    fn name(&self, ident: &syn::Ident) -> (Name, usize) {
        let token = id(ident.span());
        (self.table.tokens()[token].name(), token)
    }

    fn define(&mut self, ident: &syn::Ident, role: Role, visibility: &Visibility) -> SymbolId {
        let (name, token) = self.name(ident);
        self.add(name, token, role, visibility);
        self.publish()
    }

    fn declare(&mut self, syntax: Syntax<'_>) {
        let (ident, role, visibility) = match syntax {
            Syntax::Item(Item::Const(item)) => (&item.ident, Role::Const, &item.vis),
            Syntax::Item(Item::Fn(item)) => (&item.sig.ident, Role::Function, &item.vis),
            Syntax::Item(Item::Static(item)) => (&item.ident, Role::Static, &item.vis),
            Syntax::Item(Item::Trait(item)) => (&item.ident, Role::Trait, &item.vis),
            Syntax::Item(Item::TraitAlias(item)) => (&item.ident, Role::Trait, &item.vis),
            Syntax::Item(Item::Type(item)) => (&item.ident, Role::Alias, &item.vis),
            Syntax::Item(Item::Union(item)) => (&item.ident, Role::Struct, &item.vis),
            Syntax::ForeignItem(ForeignItem::Fn(item)) => {
                (&item.sig.ident, Role::Function, &item.vis)
            }
            Syntax::ForeignItem(ForeignItem::Static(item)) => {
                (&item.ident, Role::Static, &item.vis)
            }
            Syntax::ForeignItem(ForeignItem::Type(item)) => (&item.ident, Role::Alias, &item.vis),
            Syntax::Item(Item::Struct(item)) => return self.declare_struct(item),
            Syntax::Item(Item::Enum(item)) => return self.declare_enum(item),
            Syntax::Item(Item::Mod(item)) => return self.declare_module(item),
            Syntax::Item(Item::Macro(item)) => return self.declare_macro(item),
            Syntax::Item(Item::Use(item)) => {
                return self.declare_imports(item, &item.tree, &mut Vec::new());
            }
            Syntax::Item(Item::ExternCrate(item)) => {
                let symbol = self.define(
                    item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias),
                    Role::Crate,
                    &item.vis,
                );
                self.all.entries[symbol].members = (item.ident == "self").then_some(ROOT);
                return;
            }
            _ => return,
        };
        self.define(ident, role, visibility);
    }

    fn declare_struct(&mut self, item: &syn::ItemStruct) {
        let role = if matches!(item.fields, Fields::Named(_)) {
            Role::Struct
        } else {
            Role::Constructor
        };
        let symbol = self.define(&item.ident, role, &item.vis);
        // Modules are numbered from the outside in, so the highest is the narrowest.
        let narrowest = item
            .fields
            .iter()
            .map(|field| self.visible_in(&field.vis))
            .max();
        let entry = &mut self.all.entries[symbol];
        entry.value_visible_in = entry.visible_in.max(narrowest.unwrap_or(ROOT));
    }

    fn declare_enum(&mut self, item: &syn::ItemEnum) {
        let symbol = self.define(&item.ident, Role::Enum, &item.vis);
        self.scope = self.new_scope(self.scope, Some(symbol));
        for node in self.index.children(self.node) {
            if let Syntax::Variant(variant) = self.index.nodes[node].syntax {
                self.is_conditional = self.index.nodes[node].is_conditional;
                self.define(&variant.ident, Role::Variant, &item.vis);
            }
        }
    }

    fn declare_module(&mut self, item: &syn::ItemMod) {
        let symbol = self.define(&item.ident, Role::Module, &item.vis);
        if let Some((brace, _)) = &item.content {
            let scope = self.new_scope(self.scope, Some(symbol));
            self.all.scopes[scope].module = scope;
            self.by_node.insert(self.node, scope);
            self.all.by_brace.insert(id(brace.span.join()), scope);
        }
    }

    fn declare_macro(&mut self, item: &syn::ItemMacro) {
        let Some(ident) = &item.ident else { return };
        let (name, token) = self.name(ident);
        let is_exported =
            self.index
                .has_attribute(&self.table.tree(), self.node, &["macro_export"]);
        self.all.macros.insert(token, self.symbols.len());
        self.is_conditional = self
            .index
            .ancestors(self.node)
            .any(|outer| self.index.nodes[outer].is_conditional);
        self.scope = ROOT;
        self.add(name, token, Role::Macro, &Visibility::Inherited)
            .is_public = is_exported;
        if is_exported {
            self.publish();
        }
    }

    fn declare_imports(
        &mut self,
        item: &syn::ItemUse,
        tree: &UseTree,
        prefix: &mut Vec<(Name, usize)>,
    ) {
        let (last, alias) = match tree {
            UseTree::Path(path) => {
                prefix.push(self.name(&path.ident));
                self.declare_imports(item, &path.tree, prefix);
                return drop(prefix.pop());
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.declare_imports(item, tree, prefix));
            }
            UseTree::Name(leaf) => (self.name(&leaf.ident), None),
            UseTree::Rename(leaf) => (self.name(&leaf.ident), Some(self.name(&leaf.rename))),
            UseTree::Glob(glob) => (("*".into(), id(glob.star_token.span)), None),
        };
        let is_glob = last.0 == "*";
        let ends_in_self = last.0 == "self" && !prefix.is_empty();
        let textual = self
            .index
            .imported_macros
            .get(&last.1)
            .filter(|_| prefix.is_empty());
        let mut import = Import {
            path: prefix.clone(),
            is_global: item.leading_colon.is_some(),
            ends_in_self,
            is_renamed: alias.is_some(),
            leaf: last.1..alias.as_ref().unwrap_or(&last).1 + 1,
            textual_macros: textual
                .into_iter()
                .flatten()
                .filter_map(|token| self.all.macros.get(token).copied())
                .collect(),
        };
        import
            .path
            .extend((!is_glob && !ends_in_self).then(|| last.clone()));
        if is_glob {
            self.all.scopes[self.scope].globs.push(self.symbols.len());
            self.add(last.0, last.1, Role::Glob, &item.vis).import = Some(import);
        } else {
            let (name, token) = alias.or(import.path.last().cloned()).unwrap_or(last);
            self.add(name, token, Role::Import, &item.vis).import = Some(import);
            self.publish();
        }
    }
}
