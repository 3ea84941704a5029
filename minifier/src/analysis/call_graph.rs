//! Which bodies may be on the stack many times at once.

use crate::analysis::definitions::Home;
use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::usage::is_callee;
use crate::analysis::{context, qualities, types, usage};
use crate::resolve::{Referent, Role};
use crate::syntax::stream::id;
use crate::syntax::{Call, Meaning, NodeId, Syntax};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use syn::Expr;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vertex {
    /// A function, method or closure.
    Body(NodeId),
    /// Every method of the name at this token.
    MethodsNamed(usize),
    /// Whatever a call through a value can reach: the closures and functions that are stored.
    Stored,
    /// Whatever std can call unseen: the methods of `Display`, `Ord`, `Drop` and the like.
    TraitMethods,
}

/// Tarjan's search for cycles, run only over what is asked about.
#[derive(Default)]
pub(crate) struct CallGraph(RefCell<Search>);

#[derive(Default)]
struct Search {
    order: FxHashMap<Vertex, usize>,
    open: Vec<Vertex>,
    finished: FxHashSet<Vertex>,
    on_cycle: FxHashSet<Vertex>,
}

/// Whether the function or closure around `node` may call itself, however indirectly.
pub(crate) fn may_recurse(program: &Program<'_>, node: NodeId) -> bool {
    let owner = context::body_owner(program, node);
    let is_unnamed =
        |&function: &usize| program.uses(function).is_empty() && !program.pins.has_outside_users;
    let declared = program.resolution.scopes.declared_by(owner);
    if declared.first().is_some_and(is_unnamed) {
        return false;
    }
    let (start, mut search) = (Vertex::Body(owner), program.call_graph().0.borrow_mut());
    if !search.order.contains_key(&start) {
        search.run(program, start);
    }
    search.on_cycle.contains(&start)
}

struct Frame {
    vertex: Vertex,
    callees: Vec<Vertex>,
    /// The earliest open vertex that it is known to reach.
    lowest: usize,
}

impl Search {
    fn enter(&mut self, program: &Program<'_>, vertex: Vertex) -> Frame {
        let lowest = self.order.len();
        self.order.insert(vertex, lowest);
        self.open.push(vertex);
        Frame {
            vertex,
            callees: callees(program, vertex),
            lowest,
        }
    }

    fn run(&mut self, program: &Program<'_>, start: Vertex) {
        let mut frames = vec![self.enter(program, start)];
        while let Some(frame) = frames.last_mut() {
            match frame
                .callees
                .pop()
                .map(|next| (next, self.order.get(&next).copied()))
            {
                Some((next, None)) => frames.push(self.enter(program, next)),
                Some((next, Some(order))) if !self.finished.contains(&next) => {
                    frame.lowest = frame.lowest.min(order);
                    self.on_cycle.insert(next);
                }
                Some(_) => {}
                None => {
                    let (vertex, lowest) = (frame.vertex, frame.lowest);
                    frames.pop();
                    match frames.last_mut().filter(|_| lowest < self.order[&vertex]) {
                        Some(caller) => {
                            caller.lowest = caller.lowest.min(lowest);
                            self.on_cycle.insert(vertex);
                        }
                        None => self.close(vertex),
                    }
                }
            }
        }
    }

    fn close(&mut self, root: Vertex) {
        let start = self
            .open
            .iter()
            .rposition(|&open| open == root)
            .unwrap_or(0);
        self.finished.extend(self.open.drain(start..));
    }
}

fn callees(program: &Program<'_>, vertex: Vertex) -> Vec<Vertex> {
    let definitions = program.definitions();
    match vertex {
        Vertex::Body(owner) => callees_of_body(program, owner),
        Vertex::MethodsNamed(token) => {
            let methods = definitions.methods_named(&program.token(token).name());
            methods
                .iter()
                .map(|method| Vertex::Body(method.node))
                .collect()
        }
        Vertex::TraitMethods => {
            let methods = definitions
                .methods()
                .filter(|method| method.home == Home::ForeignTrait);
            methods.map(|method| Vertex::Body(method.node)).collect()
        }
        Vertex::Stored => {
            let stored = (0..program.index.nodes.len()).filter(|&node| is_stored(program, node));
            stored.filter_map(|node| named_by(program, node)).collect()
        }
    }
}

fn callees_of_body(program: &Program<'_>, owner: NodeId) -> Vec<Vertex> {
    let (mut found, mut holds_own_value) = (FxHashSet::default(), false);
    let mut next = owner + 1;
    while next < program.index.subtree(owner).end {
        found.extend(called_at(program, next));
        // Any value may be printed, compared or dropped.
        holds_own_value = holds_own_value || may_be_own_value(program, next);
        let has_own_frame = program.index.nodes[next].is_item()
            || matches!(program.expr(next), Some(Expr::Closure(_) | Expr::Async(_)));
        next = if has_own_frame {
            program.index.subtree(next).end
        } else {
            next + 1
        };
    }
    found
        .into_iter()
        .chain(holds_own_value.then_some(Vertex::TraitMethods))
        .collect()
}

fn may_be_own_value(program: &Program<'_>, node: NodeId) -> bool {
    program
        .expr(node)
        .is_some_and(|expr| !matches!(expr, Expr::Closure(_)))
        && !is_callee(program, node)
        && qualities::of_node(program, node).may_be_own
}

/// The code that `node` calls or names.
fn called_at(program: &Program<'_>, node: NodeId) -> Option<Vertex> {
    let is_opaque = |call: &Call<'_>| matches!(call.meaning, Meaning::Opaque);
    match program.syntax(node) {
        // Its input may name any function, and so the one that it stands in.
        Syntax::Opaque | Syntax::Call(_) if program.call(node).is_none_or(is_opaque) => {
            let is_function =
                |at: usize| program.text(at + 1) == "(" && program.token(at).is_name();
            program
                .extent(node)
                .any(is_function)
                .then(|| Vertex::Body(context::body_owner(program, node)))
        }
        Syntax::Expr(_) if is_callee(program, node) && is_local_or_computed(program, node) => {
            Some(match inference::type_of(program, node) {
                Ty::Closure(closure) => Vertex::Body(closure),
                _ => Vertex::Stored,
            })
        }
        Syntax::Expr(Expr::MethodCall(call)) => {
            methods_reached(program, node, id(call.method.span()), || {
                inference::callee(program, node)
            })
        }
        Syntax::Expr(_) => named_by(program, node).or_else(|| {
            let is_passed = takes_function(program, program.parent(node))
                && !usage::is_first_operand(program, node);
            (is_passed && !qualities::of_node(program, node).is_plain).then_some(Vertex::Stored)
        }),
        _ => None,
    }
}

/// Whether `call` is named like std's methods that call their argument and do not keep it.
fn takes_function(program: &Program<'_>, call: NodeId) -> bool {
    let mut words = program
        .method_name(call)
        .into_iter()
        .flat_map(|name| name.split('_'));
    words.any(|word| {
        matches!(
            word,
            "map" | "then" | "else" | "each" | "fold" | "filter" | "any" | "all"
        ) || matches!(
            word,
            "with" | "by" | "find" | "position" | "retain" | "while"
        )
    })
}

/// Whether the function in a call is a value, and not the name of an item.
fn is_local_or_computed(program: &Program<'_>, callee: NodeId) -> bool {
    let is_value = |symbol: usize| {
        matches!(
            program.role(symbol),
            Role::Variable | Role::Static | Role::Const
        )
    };
    !matches!(program.expr(callee), Some(Expr::Path(_)))
        || program
            .own(program.extent(callee).end - 1)
            .is_some_and(is_value)
}

/// The code that a closure or a path stands for.
fn named_by(program: &Program<'_>, node: NodeId) -> Option<Vertex> {
    let path = match program.expr(node)? {
        Expr::Closure(_) | Expr::Async(_) => return Some(Vertex::Body(node)),
        Expr::Path(path) => path,
        _ => return None,
    };
    let last = id(path.path.segments.last()?.ident.span());
    match &program.resolution.referents[last] {
        Referent::Own(symbol) if program.role(*symbol) == Role::Function => {
            Some(Vertex::Body(program.resolution.symbols[*symbol].node))
        }
        Referent::Own(_) => None,
        // Under several `cfg`s, a name means several functions, and one may be this very one.
        Referent::Unknown if program.items_named(program.text(last)) > 0 => {
            Some(Vertex::Body(context::body_owner(program, node)))
        }
        _ if path.qself.is_none() && path.path.segments.len() == 1 => None,
        _ => methods_reached(program, node, last, || {
            inference::of_path(program, &path.path, usize::MAX)
        }),
    }
}

fn methods_reached(
    program: &Program<'_>,
    node: NodeId,
    name: usize,
    callee: impl FnOnce() -> Callee,
) -> Option<Vertex> {
    let methods = program
        .definitions()
        .methods_named(&program.token(name).name());
    let first = context::signature(program, methods.first()?.node)?;
    // Working out the receiver's type is slow, and seldom matters for a name that one method has.
    if let [only] = methods
        && !program.index.subtree(only.node).contains(&node)
    {
        return Some(Vertex::Body(only.node));
    }
    match callee() {
        Callee::Own(function) => Some(Vertex::Body(function)),
        Callee::Std(..) | Callee::Constructor(..) => None,
        Callee::Elsewhere if methods.iter().all(|method| method.home == Home::Inherent) => None,
        _ => Some(Vertex::MethodsNamed(id(first.ident.span()))),
    }
}

/// Whether `node` is a closure or function that may be kept and called from somewhere else.
fn is_stored(program: &Program<'_>, node: NodeId) -> bool {
    let holder = program.parent(node);
    let is_called = |value: NodeId| is_callee(program, value);
    match (program.expr(node), program.expr(holder)) {
        (Some(Expr::Closure(_) | Expr::Path(_)), Some(Expr::MethodCall(call)))
            if takes_function(program, holder) =>
        {
            program.defines_method(program.text(id(call.method.span())))
        }
        (Some(Expr::Closure(_)), Some(Expr::Paren(_))) => !is_called(holder),
        (Some(Expr::Closure(_)), _) => {
            let variable = Let::at(program, holder).and_then(|declared| declared.variable(program));
            variable.is_none_or(|(variable, _)| {
                let mut uses = program.uses(variable).iter();
                !uses.all(|used| is_called(program.node_at(used.token)))
            })
        }
        (Some(Expr::Path(_)), _) => !is_called(node) && types::variable(program, node).is_none(),
        (expr, _) => matches!(expr, Some(Expr::Async(_))),
    }
}
