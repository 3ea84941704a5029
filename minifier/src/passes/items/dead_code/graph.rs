//! What keeps what alive.
//!
//! Scopes say which items a name reaches. Methods need types, so they go by spelling: a method
//! lives if its type or trait does and live code holds its name anywhere.

mod members;

use crate::analysis::program::Program;
use crate::resolve::{Referent, Role, SymbolId};
use crate::scan::attributes;
use crate::scan::standard_library;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::{Kind, Name};
use rustc_hash::FxHashMap;
use syn::Item;

/// An item's node, then each import, then each word.
type Vertex = usize;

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
    words: FxHashMap<Name, Vertex>,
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
        first_word: nodes.len() + program.resolution.scopes.entries.len(),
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
    fn lives_with(&mut self, unit: Vertex, conditions: &[Vertex]) {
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

    fn word(&mut self, name: Name) -> Vertex {
        let next = self.first_word + self.words.len();
        *self.words.entry(name).or_insert(next)
    }

    fn holder(&self, node: NodeId) -> Vertex {
        self.owners[self.program.parent(node)] as usize
    }

    fn unit_of(&self, symbol: SymbolId) -> Vertex {
        match self.program.role(symbol) {
            Role::Import | Role::Glob => self.owners.len() + symbol,
            _ => self.owners[self.program.resolution.symbols[symbol].node] as usize,
        }
    }

    fn add_item(&mut self, node: NodeId) {
        let (program, holder) = (self.program, self.holder(node));
        self.lives_with(holder, &[node]);
        if !program.is_editable(node) {
            self.lives_with(node, &[holder]);
        }
        let is_rooting = |meta: &crate::text::token::Extent| {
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
            .map(|name| crate::text::token::normalize(name))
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
        for symbol in 1..program.resolution.scopes.entries.len() {
            if matches!(program.role(symbol), Role::Import | Role::Glob) {
                self.add_import(symbol);
            }
            let name = &program.resolution.symbols[symbol].name;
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
            program.resolution.symbols[symbol].node,
            &program.resolution.scopes.entries[symbol],
        );
        self.lives_with(node, &[unit]);
        if !program.is_editable(node) {
            self.lives_with(unit, &[node]);
        }
        let Some(targets) = program.resolution.import_targets.get(&symbol) else {
            return;
        };
        let is_private = entry.visible_in == program.resolution.scopes.scopes[entry.scope].module;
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
        let all = &program.resolution.scopes;
        // The segments of a `use` belong to its leaves.
        let mut leaves_by_token: FxHashMap<usize, Vec<Vertex>> = FxHashMap::default();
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
            .resolution
            .occurrences
            .iter()
            .map(|occurrence| (occurrence.token, occurrence.symbol));
        let mut is_resolved = vec![false; program.table.len()];
        for (token, symbol) in occurrences.chain(program.resolution.glob_uses.iter().copied()) {
            // After `::`, a name that is not certain may be a member as well.
            let is_certain = !matches!(program.resolution.referents[token], Referent::Unknown)
                || program.tree.text_before(token) != ":";
            is_resolved[token] =
                is_certain && !matches!(program.role(symbol), Role::Variant | Role::Glob);
            if program.role(symbol).is_local() || program.resolution.symbols[symbol].token == token
            {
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
        let is_opaque = program.table.marked(&program.pins.mentions.extents);
        let is_forwarded = program.table.marked(&program.index.macros.forwarded);
        for (at, token) in program.table.tokens().iter().enumerate() {
            let names = match token.kind {
                _ if is_opaque[at] => crate::scan::words::words(&program.tree, at),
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
                .collect::<Vec<Vertex>>()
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
