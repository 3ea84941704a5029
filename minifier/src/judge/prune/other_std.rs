//! The methods that another version of std may call, though this one does not.
//!
//! `a.max(b)` calls `partial_cmp` in one release and `cmp` in another, and a judge's is seldom the
//! one here. So where std uses one trait of a family on a type, none of them gets a stub.

use super::needs::Needs;
use super::parts::{Implementation, Member, function};
use crate::passes::items::dead_code::rules::{Alive, Vertex};
use crate::resolve::Role;
use crate::syntax::NodeId;
use rustc_hash::FxHashMap;

const FAMILIES: [&[&str]; 3] = [
    &["PartialEq", "PartialOrd", "Ord"],
    &["Iterator", "DoubleEndedIterator", "ExactSizeIterator"],
    &["Clone", "Copy"],
];

const OPERATORS: [(&str, &str); 5] = [
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "rem"),
];

/// What must be added to the seeds so that no such method is a stub, or calls one.
pub(super) fn wanted(needs: &Needs<'_, '_>, alive: &Alive) -> Vec<Vertex> {
    let family_of = |block: &Implementation| {
        let mut families = FAMILIES.iter();
        families.position(|family| family.contains(&block.trait_name.as_str()))
    };
    let impls = needs.parts.implementations.iter();
    let related: Vec<&Implementation> = impls
        .filter(|block| block.own_trait.is_none() && alive.has(block.vertex))
        .filter(|block| family_of(block).is_some())
        .collect();
    let mut bodies: FxHashMap<Vertex, Vec<NodeId>> = FxHashMap::default();
    for member in needs
        .parts
        .members
        .iter()
        .filter(|member| alive.has(member.node))
    {
        bodies
            .entry(member.container)
            .or_default()
            .extend(body_of(needs, member));
    }
    let may_run = |block: &Implementation| {
        let own: Option<&Vec<NodeId>> = bodies.get(&block.vertex);
        own.is_none_or(|own| own.iter().any(|&body| alive.has(body)))
    };
    let is_in_use = |block: &&&Implementation| {
        related.iter().any(|other| {
            family_of(other) == family_of(block)
                && other.type_words == block.type_words
                && may_run(other)
        })
    };
    let in_use = related.iter().filter(is_in_use);
    let own = in_use
        .filter_map(|block| bodies.get(&block.vertex))
        .flatten();
    let mut wanted: Vec<Vertex> = own.copied().filter(|&body| !alive.has(body)).collect();
    if wanted
        .iter()
        .any(|&body| may_call_unseen(needs, alive, body))
    {
        wanted.extend([needs.switches.named_members, needs.switches.all_bodies]);
    }
    wanted
}

fn body_of(needs: &Needs<'_, '_>, member: &Member) -> Option<NodeId> {
    function(needs.program, member.node)?.1
}

/// Whether `body` names a function of the program's that is not known to run.
fn may_call_unseen(needs: &Needs<'_, '_>, alive: &Alive, body: NodeId) -> bool {
    let program = needs.program;
    let is_unseen_method = |name: &str| {
        let mut members = needs.parts.members.iter();
        !matches!(name, "eq" | "cmp" | "partial_cmp" | "clone")
            && members.any(|member| {
                member.name == name
                    && member.premise.iter().all(|&vertex| alive.has(vertex))
                    && body_of(needs, member).is_some_and(|body| !alive.has(body))
            })
    };
    program.extent(body).any(|at| match program.own(at) {
        Some(symbol) => matches!(program.role(symbol), Role::Function | Role::Macro),
        // In `{ *self }`, the `*` is no operator.
        None if program.tree.text_before(at) == "{" && program.text(at) == "*" => false,
        None => {
            let text: &str = program.text(at);
            let operator = OPERATORS.iter().find(|(sign, _)| *sign == text);
            is_unseen_method(operator.map_or(text, |&(_, method)| method))
        }
    })
}
