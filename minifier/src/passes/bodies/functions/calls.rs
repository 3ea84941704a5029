//! Finds the functions and methods that are called once and named nowhere else.

use crate::analysis::definitions::Home;
use crate::analysis::inference::{self, Callee};
use crate::analysis::program::Program;
use crate::analysis::{context, usage};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use rustc_hash::FxHashMap;
use syn::{Expr, ImplItem, Item, Visibility};

/// The mentions of each method of one name. `None` if some mention could be of any of them.
type Mentions = Option<FxHashMap<NodeId, Vec<NodeId>>>;

/// Each such item with its call, in the order of the items.
pub(super) fn called_once(program: &Program<'_>) -> Vec<(NodeId, NodeId)> {
    let mut by_name: FxHashMap<&str, Mentions> = FxHashMap::default();
    let mut only_mention = |item: NodeId, syntax: Syntax<'_>| match syntax {
        Syntax::Item(Item::Fn(_)) => of_function(program, item),
        Syntax::ImplItem(ImplItem::Fn(method)) if !is_kept(program, method) => {
            let name = program.text(id(method.sig.ident.span()));
            let mentions = by_name
                .entry(name)
                .or_insert_with(|| of_methods(program, name));
            match mentions.as_ref()?.get(&item)?[..] {
                [only] => Some(only),
                _ => None,
            }
        }
        _ => None,
    };
    program
        .editable()
        .filter_map(|(item, syntax)| Some((item, call_of(program, only_mention(item, syntax)?)?)))
        .collect()
}

fn of_function(program: &Program<'_>, item: NodeId) -> Option<NodeId> {
    let &symbol = program.resolution.scopes.declared_by(item).first()?;
    let [only] = program.uses(symbol) else {
        return None;
    };
    let path = program.node_at(only.token);
    (program.is_alone(symbol) && program.extent(path).len() == 1).then_some(path)
}

fn is_kept(program: &Program<'_>, method: &syn::ImplItemFn) -> bool {
    let name = program.text(id(method.sig.ident.span()));
    program.pins.is_fragment
        || (program.pins.has_outside_users && matches!(method.vis, Visibility::Public(_)))
        || program.settings.options.keep.iter().any(|kept| kept == name)
        // `write!` calls it without naming it.
        || name == "write_fmt"
}

fn of_methods(program: &Program<'_>, name: &str) -> Mentions {
    let definitions = program.definitions();
    definitions
        .methods_named(name)
        .iter()
        .find(|method| method.home == Home::Inherent)?;
    let mut found: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for &mention in definitions.mentions_of(name) {
        let callee = match program.expr(mention)? {
            Expr::Path(path) if path.qself.is_some() => Callee::Unknown,
            Expr::Path(path) => inference::of_path(program, &path.path, 0),
            _ => inference::callee(program, mention),
        };
        match callee {
            Callee::Own(method) => found.entry(method).or_default().push(mention),
            Callee::Unknown => return None,
            _ => {}
        }
    }
    // Another crate's derive may be told to call a method by the name of its type alone.
    found.retain(|&method, _| {
        let block = context::implementation(program, method);
        block.is_some_and(|block| {
            inference::written(program, &block.self_ty) != inference::Ty::Unknown
        })
    });
    Some(found)
}

fn call_of(program: &Program<'_>, mention: NodeId) -> Option<NodeId> {
    match program.expr(mention)? {
        Expr::MethodCall(_) => Some(mention),
        _ => usage::is_callee(program, mention).then(|| program.parent(mention)),
    }
}
