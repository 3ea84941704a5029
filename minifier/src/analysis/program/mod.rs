//! A program with all that is known about it. Every rewrite reads this and nothing else.

mod focus;
mod lookups;

use crate::resolve::pin::{self, Pins, Reason};
use crate::resolve::{self, ForeignPath, Occurrence, Referent, Resolution, Role, SymbolId};
use crate::scan::survey::Survey;
use crate::syntax::settings::Settings;
use crate::syntax::table::Table;
use crate::syntax::{self, Call, Index, NodeId, Syntax, stream};
use crate::text::token::{Extent, Name, Token, Tree};
use lookups::Lookups;
use rustc_hash::FxHashSet;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use typed_arena::Arena;

pub(crate) struct Program<'a> {
    pub settings: &'a Settings<'a>,
    pub survey: &'a Survey,
    pub table: &'a Table,
    pub tree: Tree<'a>,
    pub index: &'a Index<'a>,
    pub resolution: &'a Resolution,
    pub pins: Pins,
    /// The occurrences sorted by symbol, and where each symbol's begin.
    by_symbol: OnceCell<(Vec<Occurrence>, Vec<usize>)>,
    nodes_by_token: OnceCell<Vec<u32>>,
    is_renamable: Vec<bool>,
    /// The runs of nodes that [`Self::editable`] gives.
    in_view: RefCell<Rc<[Range<NodeId>]>>,
    lookups: Lookups,
}

/// Where and why syn stopped.
pub(crate) struct ParseError {
    pub token: usize,
    pub message: String,
}

/// Analyses `tokens` and hands the result to `work`.
pub(crate) fn analyse<R>(
    tokens: &[Token],
    settings: &Settings<'_>,
    work: impl FnOnce(&Program<'_>) -> R,
) -> Result<R, ParseError> {
    let mut table = Table::new(tokens);
    let file = parse(&table)?;
    Ok(analyse_parsed(&file, &mut table, settings, work))
}

/// The first half of [`analyse`].
pub(crate) fn parse(table: &Table) -> Result<syn::File, ParseError> {
    stream::parse_file(&table.tree()).map_err(|error| ParseError {
        token: stream::id(error.span()).min(table.len().saturating_sub(1)),
        message: error.to_string(),
    })
}

/// The second half, which adds the expansions of macros to `table`.
pub(crate) fn analyse_parsed<R>(
    file: &syn::File,
    table: &mut Table,
    settings: &Settings<'_>,
    work: impl FnOnce(&Program<'_>) -> R,
) -> R {
    let length = table.len();
    let survey = Survey::new(&table.tree());
    // Each wrong guess at a macro makes one more name opaque, so this ends.
    let mut distrusted: FxHashSet<Name> = FxHashSet::default();
    loop {
        let arena = Arena::new();
        table.truncate(length);
        let index = syntax::index(file, table, &arena, &survey, &distrusted, settings);
        let names = resolve::resolve(file, &index, table, settings);
        if !names.wrong_guesses.is_empty() {
            distrusted.extend(names.wrong_guesses);
            continue;
        }
        let pins = pin::decide(table, &index, &names, &survey, settings);
        let mut is_renamable = vec![false; table.len()];
        for occurrence in names
            .occurrences
            .iter()
            .filter(|occurrence| !occurrence.is_capture && settings.runs("names"))
        {
            is_renamable[occurrence.token] = pins.reason(occurrence.symbol).is_none();
        }
        return work(&Program {
            settings,
            survey: &survey,
            table,
            tree: table.tree(),
            index: &index,
            resolution: &names,
            pins,
            by_symbol: OnceCell::new(),
            nodes_by_token: OnceCell::new(),
            is_renamable,
            in_view: RefCell::new(focus::runs(&index, |_| false)),
            lookups: Lookups::default(),
        });
    }
}

impl<'a> Program<'a> {
    pub fn token(&self, id: usize) -> &'a Token {
        &self.table.tokens()[id]
    }

    pub fn text(&self, id: usize) -> &'a str {
        self.tree.text(id)
    }

    pub fn source(&self) -> &'a [Token] {
        &self.table.tokens()[..self.table.source_len()]
    }

    /// The size that a token will have in the result.
    pub fn width(&self, id: usize) -> usize {
        let text = self.text(id);
        if self.is_renamable[id] {
            1 + usize::from(text.starts_with('\''))
        } else {
            text.len()
        }
    }

    pub fn syntax(&self, node: NodeId) -> Syntax<'a> {
        self.index.nodes[node].syntax
    }

    pub fn extent(&self, node: NodeId) -> Extent {
        self.index.nodes[node].extent()
    }

    pub fn parent(&self, node: NodeId) -> NodeId {
        self.index.parent(node)
    }

    pub fn is_editable(&self, node: NodeId) -> bool {
        self.index.nodes[node].is_editable
    }

    /// The attributes that rewrites may change, each with its `[`.
    pub fn editable_attributes(&self) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        let attributes = self
            .editable()
            .filter(|(_, syntax)| matches!(syntax, Syntax::Attribute(_)));
        attributes
            .filter_map(|(node, _)| Some((node, self.tree.attribute_at(self.extent(node).start)?)))
    }

    pub fn expr(&self, node: NodeId) -> Option<&'a syn::Expr> {
        match self.syntax(node) {
            Syntax::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    /// The signature of a function that is no member.
    pub fn signature(&self, node: NodeId) -> Option<&'a syn::Signature> {
        match self.syntax(node) {
            Syntax::Item(syn::Item::Fn(function)) => Some(&function.sig),
            _ => None,
        }
    }

    /// The block that `node` is as an expression, with no label and no attributes.
    pub fn plain_block(&self, node: NodeId) -> Option<&'a syn::Block> {
        match self.expr(node)? {
            syn::Expr::Block(block) if block.label.is_none() && block.attrs.is_empty() => {
                Some(&block.block)
            }
            _ => None,
        }
    }

    /// The children of `node` that are expressions.
    pub fn operands(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.index
            .children(node)
            .filter(|&child| self.expr(child).is_some())
    }

    /// The macro call that `node` is, or consists of.
    pub fn call(&self, node: NodeId) -> Option<&'a Call<'a>> {
        match self.syntax(node) {
            Syntax::Call(mac)
            | Syntax::Expr(syn::Expr::Macro(syn::ExprMacro { mac, .. }))
            | Syntax::Stmt(syn::Stmt::Macro(syn::StmtMacro { mac, .. })) => self.index.call(mac),
            _ => None,
        }
    }

    /// The innermost node that holds a token.
    pub fn node_at(&self, token: usize) -> NodeId {
        let nodes = self.nodes_by_token.get_or_init(|| {
            let mut nodes = vec![0; self.table.len()];
            for (id, node) in self.index.nodes.iter().enumerate().skip(1) {
                // Each node takes what its children leave, so that deep trees stay linear.
                let Extent { mut start, end } = node.extent();
                for child in self.index.children(id).map(|child| self.extent(child)) {
                    if start <= child.start && child.start < child.end && child.end <= end {
                        nodes[start..child.start].fill(id as u32);
                        start = child.end;
                    }
                }
                nodes[start.min(end)..end].fill(id as u32);
            }
            nodes
        });
        nodes[token] as usize
    }

    /// The one symbol that a token is sure to mean.
    pub fn own(&self, token: usize) -> Option<SymbolId> {
        match self.resolution.referents[token] {
            Referent::Own(symbol)
                if !matches!(
                    self.pins.reason(symbol),
                    Some(Reason::Opaque | Reason::Unseen | Reason::Ambiguous)
                ) =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// The full path of the thing outside the program that a token is sure to mean.
    pub fn foreign(&self, token: usize) -> Option<&'a ForeignPath> {
        let mentions = &self.pins.mentions;
        match &self.resolution.referents[token] {
            Referent::Foreign(path)
                if !mentions.hides_code
                    && !mentions.builds_names
                    && !self
                        .resolution
                        .maybe_defined
                        .contains(&self.token(token).text) =>
            {
                Some(path)
            }
            _ => None,
        }
    }

    pub fn role(&self, symbol: SymbolId) -> Role {
        self.resolution.symbols[symbol].role
    }

    /// Every occurrence of a symbol but the one that declares it.
    pub fn uses(&self, symbol: SymbolId) -> &[Occurrence] {
        let (sorted, starts) = self.by_symbol.get_or_init(|| {
            let is_use = |occurrence: &Occurrence| {
                occurrence.token != self.resolution.symbols[occurrence.symbol].token
            };
            let uses = || self.resolution.occurrences.iter().copied().filter(is_use);
            let mut starts = vec![0; self.resolution.symbols.len() + 1];
            uses().for_each(|occurrence| starts[occurrence.symbol] += 1);
            (1..starts.len()).for_each(|symbol| starts[symbol] += starts[symbol - 1]);
            // Each symbol's range is filled from its end, which leaves `starts` at its start.
            let mut sorted: Vec<Occurrence> = uses().collect();
            for occurrence in uses().rev() {
                starts[occurrence.symbol] -= 1;
                sorted[starts[occurrence.symbol]] = occurrence;
            }
            (sorted, starts)
        });
        &sorted[starts[symbol]..starts[symbol + 1]]
    }

    /// The attributes of `node`, out of any `cfg_attr`.
    pub fn metas(&self, node: NodeId) -> impl Iterator<Item = Extent> + '_ {
        self.index.metas(&self.tree, node)
    }

    pub fn has_attributes(&self, node: NodeId) -> bool {
        self.index.attributes(node).next().is_some()
    }
}
