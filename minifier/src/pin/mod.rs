//! Decides which symbols must share a name, and which must keep theirs, and why.

mod mentions;

pub(crate) use mentions::{Mentions, words};

use crate::attributes;
use crate::resolve::{Resolution, Role, ScopeId, SymbolId};
use crate::settings::Settings;
use crate::standard_library;
use crate::survey::Survey;
use crate::syntax::table::Table;
use crate::syntax::{Call, Index, Meaning, Node, NodeId, Syntax};
use crate::token::{Extent, Kind, Name, Tree};
use crate::union_find::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Requested,
    Main,
    Public,
    NoMain,
    Linked,
    Test,
    Unseen,
    Opaque,
    Quoted,
    MixedUse,
    Debug,
    TypeName,
    ModulePath,
    Foreign,
    Ambiguous,
    Member,
    Unfollowed,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Requested => "asked for with --keep",
            Self::Main => "the entry point",
            Self::Public => "part of the public API",
            Self::NoMain => "the file has no main, so code elsewhere may use it",
            Self::Linked => "the linker or the compiler knows it by name",
            Self::Test => "the test harness prints it",
            Self::Unseen => "code that cannot be seen may use any name",
            Self::Opaque => "in the input of an opaque macro",
            Self::Quoted => "a macro prints or matches its spelling",
            Self::MixedUse => "a macro also uses it as a name that cannot change",
            Self::Debug => "derived Debug can print it",
            Self::TypeName => "type_name can print it",
            Self::ModulePath => "module_path! can print it",
            Self::Foreign => "defined outside the program",
            Self::Ambiguous => "it may also mean something outside the program",
            Self::Member => "a member, which only -O2 can follow",
            Self::Unfollowed => "the compiler does not account for every use of it",
        }
    }
}

pub(crate) struct Pins {
    /// For each symbol, the first of those that must be spelled like it.
    pub classes: Vec<SymbolId>,
    /// By class.
    reasons: Vec<Option<Reason>>,
    /// Items that something outside the program's own code uses.
    pub roots: Vec<SymbolId>,
    pub mentions: Mentions,
    /// By source token: a macro prints it or compares its spelling.
    pub is_spelled_out: Vec<bool>,
    /// Other code will be built on this file, so what is `pub` may be used from there.
    pub has_outside_users: bool,
    /// It is neither a library nor has it a `main`.
    pub is_fragment: bool,
    pub prints_debug: bool,
    /// The full path of any type may be printed.
    pub reflects_types: bool,
}

impl Pins {
    pub fn reason(&self, symbol: SymbolId) -> Option<Reason> {
        self.reasons[self.classes[symbol]]
    }
}

struct Pinner<'p> {
    tree: Tree<'p>,
    table: &'p Table,
    index: &'p Index<'p>,
    names: &'p Resolution,
    settings: &'p Settings<'p>,
    pins: Pins,
}

pub(crate) fn decide(
    table: &Table,
    index: &Index<'_>,
    names: &Resolution,
    survey: &Survey,
    settings: &Settings<'_>,
) -> Pins {
    let pins = Pins {
        classes: classes(table, names),
        reasons: vec![None; names.symbols.len()],
        roots: Vec::new(),
        mentions: Mentions::default(),
        is_spelled_out: vec![false; table.source_len()],
        has_outside_users: false,
        is_fragment: false,
        prints_debug: false,
        reflects_types: false,
    };
    let mut pinner = Pinner {
        tree: table.tree(),
        table,
        index,
        names,
        settings,
        pins,
    };
    pinner.entry_points(settings);
    pinner.attributes();
    pinner.macro_input(survey);
    pinner.macro_tokens();
    pinner.reflection(survey, settings);
    pinner.resolver_doubts();
    pinner.pins
}

/// Symbols that one source token refers to can only be renamed together.
fn classes(table: &Table, names: &Resolution) -> Vec<SymbolId> {
    let mut sets = UnionFind::new(names.symbols.len());
    let mut by_token: Vec<Option<u32>> = vec![None; table.source_len()];
    let mut by_capture: FxHashMap<(usize, &Name), u32> = FxHashMap::default();
    for occurrence in &names.occurrences {
        let (source, symbol) = (table.source(occurrence.token), occurrence.symbol);
        let first = match occurrence.is_capture {
            true => by_capture
                .entry((source, &names.symbols[symbol].name))
                .or_insert(symbol as u32),
            false => by_token[source].get_or_insert(symbol as u32),
        };
        sets.join(*first as usize, symbol);
    }
    sets.into_leaders()
}

impl Pinner<'_> {
    fn pin(&mut self, symbol: SymbolId, reason: Reason) {
        // Nothing but the minifier knows a name that it made up.
        if self
            .settings
            .is_placeholder(&self.names.symbols[symbol].name)
        {
            return;
        }
        self.pins.reasons[self.pins.classes[symbol]].get_or_insert(reason);
    }

    fn pin_root(&mut self, symbol: SymbolId, reason: Reason) {
        self.pin(symbol, reason);
        self.pins.roots.push(symbol);
    }

    fn pin_modules_around(&mut self, node: NodeId, reason: Reason) {
        for outer in self.index.ancestors(node) {
            if let Syntax::Item(syn::Item::Mod(_)) = self.index.nodes[outer].syntax {
                self.names
                    .scopes
                    .declared_by(outer)
                    .iter()
                    .for_each(|&module| self.pin(module, reason));
            }
        }
    }

    fn has_attribute(&self, node: NodeId, names: &[&str]) -> bool {
        let mut metas = self
            .index
            .attributes(node)
            .flat_map(|open| attributes::unwrapped(&self.tree, open));
        metas.any(|meta| names.contains(&self.tree.text(meta.start)))
    }

    fn entry_points(&mut self, settings: &Settings<'_>) {
        let names = self.names;
        let keep: FxHashSet<Name> = settings
            .options
            .keep
            .iter()
            .map(|name| crate::token::normalize(name))
            .collect();
        for symbol in
            (0..names.symbols.len()).filter(|&symbol| keep.contains(&names.symbols[symbol].name))
        {
            self.pin_root(symbol, Reason::Requested);
        }
        let root = &names.scopes.scopes[0];
        let is_main = |symbol: &SymbolId| {
            names.symbols[*symbol].name == "main"
                && matches!(names.symbols[*symbol].role, Role::Function | Role::Import)
        };
        // A glob may bring `main` from any module.
        let mains: Vec<SymbolId> = (0..names.scopes.entries.len())
            .filter(is_main)
            .filter(|&symbol| names.scopes.entries[symbol].scope == 0 || !root.globs.is_empty())
            .collect();
        mains
            .iter()
            .for_each(|&main| self.pin_root(main, Reason::Main));
        if !mains
            .iter()
            .any(|&main| names.scopes.entries[main].scope == 0)
        {
            self.pins.roots.extend(&root.globs);
        }
        let hides_main = self.index.opaque.iter().any(|opaque| {
            opaque
                .extent
                .clone()
                .any(|at| self.tree.reads(at, &["fn", "main"]))
        });
        let is_library = settings.is_library || self.has_attribute(0, &["crate_type"]);
        let is_fragment =
            !is_library && mains.is_empty() && !hides_main && !self.has_attribute(0, &["no_main"]);
        self.pins.has_outside_users = is_library || is_fragment;
        self.pins.is_fragment = is_fragment;
        if self.pins.has_outside_users {
            self.public_api();
        }
        // A fragment may be pasted beside other code, or be a module that its parent looks into.
        let all = &names.scopes;
        let is_reachable = |entry: &crate::resolve::Entry| {
            entry.scope == 0
                || (all.scopes[entry.scope].module == entry.scope && entry.visible_in == 0)
        };
        let reachable = (1..all.entries.len())
            .filter(|&symbol| is_fragment && is_reachable(&all.entries[symbol]));
        reachable.for_each(|symbol| self.pin_root(symbol, Reason::NoMain));
    }

    fn public_api(&mut self) {
        let (names, all) = (self.names, &self.names.scopes);
        let mut pending: Vec<ScopeId> = vec![0];
        let mut seen: FxHashSet<ScopeId> = FxHashSet::from_iter([0]);
        while let Some(scope) = pending.pop() {
            let symbols = all.scopes[scope]
                .names
                .values()
                .flatten()
                .chain(&all.scopes[scope].globs);
            for &symbol in symbols.filter(|&&symbol| all.entries[symbol].is_public) {
                self.pin_root(symbol, Reason::Public);
                let targets = names
                    .import_targets
                    .get(&symbol)
                    .map_or(&[][..], |targets| &targets.own);
                for &target in targets.iter().chain([&symbol]) {
                    pending.extend(
                        all.entries[target]
                            .members
                            .filter(|&members| seen.insert(members)),
                    );
                    if all.entries[target].role == Role::Macro {
                        self.pin(target, Reason::Public);
                    }
                }
            }
        }
    }

    fn attributes(&mut self) {
        for (symbol, declared) in self
            .names
            .symbols
            .iter()
            .enumerate()
            .take(self.names.scopes.entries.len())
            .skip(1)
        {
            let node = declared.node;
            let is_foreign = matches!(self.index.nodes[node].syntax, Syntax::ForeignItem(_));
            if is_foreign
                || self.has_attribute(node, &["no_mangle", "proc_macro", "proc_macro_attribute"])
            {
                self.pin(symbol, Reason::Linked);
            }
            if self.has_attribute(node, &["test", "bench"]) {
                self.pin(symbol, Reason::Test);
                self.pin_modules_around(node, Reason::Test);
            }
            if declared.role == Role::Crate {
                self.pin(symbol, Reason::Foreign);
            }
        }
    }

    fn macro_input(&mut self, survey: &Survey) {
        let is_exported = |symbol: SymbolId| {
            matches!(
                self.pins.reason(symbol),
                Some(Reason::Public | Reason::NoMain | Reason::Requested)
            )
        };
        let mentions = Mentions::gather(&self.tree, self.index, self.names, survey, is_exported);
        for (symbol, declared) in self.names.symbols.iter().enumerate() {
            let is_local = declared.role.is_local();
            if mentions.hides_statements
                || ((mentions.hides_code || mentions.builds_names) && !is_local)
            {
                self.pin_root(symbol, Reason::Unseen);
            } else if if matches!(declared.role, Role::Variable | Role::Label) {
                &mentions.local_names
            } else {
                &mentions.names
            }
            .contains(&declared.name)
            {
                self.pin(symbol, Reason::Opaque);
            }
        }
        let all = &self.names.scopes;
        let named = (0..all.entries.len()).filter(|&symbol| {
            mentions
                .whole_modules
                .contains(&self.names.symbols[symbol].name)
        });
        let modules = named.flat_map(|symbol| {
            self.names
                .import_targets
                .get(&symbol)
                .map_or(vec![symbol], |targets| targets.own.clone())
        });
        for scope in modules
            .filter(|&module| all.entries[module].role == Role::Module)
            .filter_map(|module| all.entries[module].members)
            .collect::<Vec<ScopeId>>()
        {
            let items = all.scopes[scope]
                .names
                .values()
                .flatten()
                .chain(&all.scopes[scope].globs);
            items
                .filter(|&&item| all.entries[item].visible_in != scope)
                .for_each(|&item| self.pin_root(item, Reason::Opaque));
        }
        self.names
            .mentioned_locals
            .iter()
            .for_each(|&symbol| self.pin(symbol, Reason::Opaque));
        self.pins.mentions = mentions;
    }

    /// A token that macros copy can change only if every copy is a name that can.
    fn macro_tokens(&mut self) {
        let (table, names, findings) = (self.table, self.names, &self.index.macros);
        let spelled_out = self
            .index
            .quoted
            .iter()
            .chain(&self.pins.mentions.extents)
            .cloned()
            .flatten();
        for id in spelled_out.chain(findings.compared.iter().copied()) {
            self.pins.is_spelled_out[table.source(id)] = true;
        }
        let mut is_explained = vec![false; table.len()];
        findings
            .forwarded
            .iter()
            .for_each(|extent| is_explained[extent.clone()].fill(true));
        let resolved = names
            .occurrences
            .iter()
            .filter(|occurrence| !occurrence.is_capture)
            .map(|occurrence| occurrence.token);
        resolved
            .chain(names.format_strings.iter().copied())
            .for_each(|id| is_explained[id] = true);
        for init in names
            .field_inits
            .iter()
            .filter(|init| init.field == init.value)
        {
            is_explained[init.field] = false;
        }
        let mut is_mixed = vec![false; table.source_len()];
        for id in (table.source_len()..table.len())
            .filter(|&id| !is_explained[id] && table.tokens()[id].kind != Kind::Punct)
        {
            is_mixed[table.source(id)] = true;
        }
        names
            .ambiguous_formats
            .iter()
            .for_each(|&id| self.pins.is_spelled_out[table.source(id)] = true);
        let unresolved: FxHashSet<(usize, &Name)> = names
            .unresolved_captures
            .iter()
            .map(|(id, name)| (table.source(*id), name))
            .collect();
        for occurrence in &names.occurrences {
            let source = table.source(occurrence.token);
            if self.pins.is_spelled_out[source] {
                self.pin(occurrence.symbol, Reason::Quoted);
            } else if is_mixed[source]
                || (occurrence.is_capture
                    && unresolved.contains(&(source, &names.symbols[occurrence.symbol].name)))
            {
                self.pin(occurrence.symbol, Reason::MixedUse);
            }
        }
    }

    fn reflection(&mut self, survey: &Survey, settings: &Settings<'_>) {
        let (index, names) = (self.index, self.names);
        let asks_for_path = index.calls.values().filter(
            |call| matches!(&call.meaning, Meaning::Standard { name, .. } if name == "module_path"),
        );
        let unknown = index
            .opaque
            .iter()
            .filter(|opaque| {
                opaque.is_unknown
                    || opaque
                        .extent
                        .clone()
                        .any(|at| self.table.tokens()[at].is("module_path"))
            })
            .map(|opaque| opaque.node);
        for node in asks_for_path
            .map(|call| call.node)
            .chain(unknown)
            .collect::<Vec<NodeId>>()
        {
            self.pin_modules_around(node, Reason::ModulePath);
        }
        self.pins.prints_debug = self.pins.has_outside_users
            || settings.options.keep_tests
            || self.can_print_debug(survey);
        self.pins.reflects_types =
            survey.reflects_types || (self.pins.prints_debug && self.may_print_marker());
        for (symbol, declared) in names
            .symbols
            .iter()
            .enumerate()
            .take(names.scopes.entries.len())
        {
            if self.pins.prints_debug
                && derives(&self.tree, index, declared.node, "Debug")
                && declared.role != Role::Enum
            {
                self.pin(symbol, Reason::Debug);
            }
            // A function or a constant is in the path of the closures and types inside it.
            let holds_types = || {
                index.subtree(declared.node).skip(1).any(|inner| {
                    matches!(
                        index.nodes[inner].syntax,
                        Syntax::Item(_)
                            | Syntax::Opaque
                            | Syntax::Expr(syn::Expr::Closure(_) | syn::Expr::Async(_))
                    )
                })
            };
            let is_in_paths = || match declared.role {
                Role::Macro | Role::Import | Role::Alias => false,
                Role::Const | Role::Static => holds_types(),
                Role::Function => survey.reflects_types || holds_types(),
                _ => true,
            };
            if self.pins.reflects_types && is_in_paths() {
                self.pin(symbol, Reason::TypeName);
            }
        }
    }

    /// The `Debug` text of these two types holds the `type_name` of their argument.
    fn may_print_marker(&self) -> bool {
        let tree = &self.tree;
        let has_marker = |mut extent: Extent| {
            extent.any(|at| matches!(tree.text(at), "PhantomData" | "MaybeUninit"))
        };
        if !has_marker(0..self.table.len()) {
            return false;
        }
        let is_debugging = |call: &&Call<'_>| {
            call.standard().is_some_and(|(name, ..)| {
                name == "dbg"
                    || call
                        .input
                        .clone()
                        .any(|at| tree.tokens[at].is_string() && tree.text(at).contains('?'))
            })
        };
        let printed: FxHashSet<Name> = self
            .index
            .calls
            .values()
            .filter(is_debugging)
            .flat_map(|call| call.input.clone())
            .flat_map(|at| words(tree, at))
            .collect();
        let leads_to_marker = |(node, entry): (NodeId, &Node<'_>)| match entry.syntax {
            Syntax::Item(syn::Item::Struct(_) | syn::Item::Enum(_)) => {
                derives(tree, self.index, node, "Debug") && has_marker(entry.extent())
            }
            Syntax::Item(syn::Item::Type(_)) => has_marker(entry.extent()),
            Syntax::Item(syn::Item::Use(_)) => entry
                .extent()
                .any(|at| tree.text(at + 1) == "as" && has_marker(at..at + 1)),
            Syntax::Stmt(syn::Stmt::Local(_)) => {
                has_marker(entry.extent())
                    && self.index.nodes[node + 1]
                        .extent()
                        .any(|at| printed.contains(&tree.tokens[at].text))
            }
            _ => false,
        };
        printed.contains("PhantomData")
            || printed.contains("MaybeUninit")
            || self.index.nodes.iter().enumerate().any(leads_to_marker)
    }

    /// Whether any derived `Debug` text can get anywhere but into a panic that nothing catches.
    fn can_print_debug(&self, survey: &Survey) -> bool {
        let tree = &self.tree;
        let asks_for_it = |(at, token): (usize, &crate::token::Token)| match token.kind {
            Kind::Literal => {
                token.is_string()
                    && token.text.contains(['?', '\\'])
                    && crate::literal::string_value(token).is_none_or(|value| {
                        value
                            .split('?')
                            .skip(1)
                            .any(|after| after.trim_start().starts_with('}'))
                    })
            }
            Kind::Ident => match token.text.as_str() {
                "fmt" => {
                    matches!(tree.text_before(at), "." | ":")
                        && !matches!(tree.text(at + 1), ":" | ";" | "as")
                        && tree.text(at.saturating_sub(3)) != "std"
                }
                "dbg" | "Termination" | "include_str" => true,
                "concat" => matches!(tree.text_before(at), "(" | "," | ":"),
                "main" => tree.reads(at + 1, &["(", ")", "-"]) || tree.text_before(at) != "fn",
                word => word.starts_with("debug_") && matches!(tree.text_before(at), "." | ":"),
            },
            _ => false,
        };

        survey.catches_panics
            || self.names.reaches_other_crates()
            || self.index.opaque.iter().any(|opaque| opaque.is_unknown)
            || tree.tokens.iter().enumerate().any(asks_for_it)
    }

    fn resolver_doubts(&mut self) {
        let names = self.names;
        names
            .hiders
            .iter()
            .for_each(|&symbol| self.pin_root(symbol, Reason::Ambiguous));
        names
            .foreign_imports
            .iter()
            .for_each(|&symbol| self.pin(symbol, Reason::Foreign));

        names
            .uncertain
            .iter()
            .for_each(|&symbol| self.pin(symbol, Reason::Ambiguous));
        for (symbol, declared) in names.symbols.iter().enumerate() {
            // A module named like a primitive type does not hide that type.
            let may_be_module = matches!(declared.role, Role::Module | Role::Import);
            if crate::token::is_keyword(&declared.name)
                && !self.tree.text(declared.token).starts_with("r#")
                || symbol == 0
                || (may_be_module && standard_library::is_primitive(&declared.name))
            {
                self.pin(symbol, Reason::Ambiguous);
            }
            if declared.role == Role::Variant {
                self.pin(symbol, Reason::Member);
            }
        }
    }
}

/// Whether the item at `node` derives this trait of std under some `cfg`.
pub(crate) fn derives(tree: &Tree<'_>, index: &Index<'_>, node: NodeId, name: &str) -> bool {
    let metas = index
        .attributes(node)
        .flat_map(|open| attributes::unwrapped(tree, open));
    let mut entries = metas
        .filter(|meta| tree.text(meta.start) == "derive")
        .flat_map(|meta| attributes::arguments(tree, &meta));
    entries.any(|entry| attributes::std_derive(tree, &entry) == Some(name))
}
