//! Keeps the names that a program can print.

use super::{Pinner, Reason};
use crate::resolve::Role;
use crate::scan::attributes;
use crate::scan::words::words;

use crate::scan::standard_library;
use crate::scan::survey::Survey;
use crate::syntax::{Call, Index, Node, NodeId, Syntax};
use crate::text::token::{Extent, Kind, Name, Tree};
use rustc_hash::FxHashSet;

impl Pinner<'_> {
    pub(super) fn reflection(&mut self, survey: &Survey) {
        let (index, names) = (self.index, self.names);
        let asks_for_path = index
            .calls
            .values()
            .filter(|call| call.standard_name() == Some("module_path"));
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
            || self.settings.options.keep_tests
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
    pub(super) fn may_print_marker(&self) -> bool {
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
    pub(super) fn can_print_debug(&self, survey: &Survey) -> bool {
        let tree = &self.tree;
        let asks_for_it = |(at, token): (usize, &crate::text::token::Token)| match token.kind {
            Kind::Literal => {
                token.is_string()
                    && token.text.contains(['?', '\\'])
                    && crate::text::literal::string_value(token).is_none_or(|value| {
                        value
                            .split('?')
                            .skip(1)
                            .any(|after| after.trim_start().starts_with('}'))
                    })
            }
            Kind::Ident => match token.text.as_str() {
                "fmt" => {
                    matches!(tree.text_before(at), "." | ":")
                        && tree.text(at + 1) != ":"
                        && !standard_library::CRATES.contains(&tree.text(at.saturating_sub(3)))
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
}

/// Whether the item at `node` derives this trait of std under some `cfg`.
pub(crate) fn derives(tree: &Tree<'_>, index: &Index<'_>, node: NodeId, name: &str) -> bool {
    let mut entries = index
        .metas(tree, node)
        .filter(|meta| tree.text(meta.start) == "derive")
        .flat_map(|meta| attributes::arguments(tree, &meta));
    entries.any(|entry| attributes::std_derive(tree, &entry) == Some(name))
}
