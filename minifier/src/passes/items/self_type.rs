//! Writes `Self` or the type's name, whichever is shorter.

use super::receivers;
use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{Role, SymbolId};
use crate::scan::versions;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Item, Pat, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let Syntax::Item(Item::Impl(block)) = syntax else {
            continue;
        };
        let is_self_type = |&child: &NodeId| match program.syntax(child) {
            Syntax::Type(ty @ Type::Path(_)) => std::ptr::eq(ty, &*block.self_ty),
            _ => false,
        };
        if let Some(ty) = program.index.children(node).find(is_self_type)
            && let Some(subject) = subject(program, node, program.extent(ty).start)
        {
            respell(program, &subject, edits);
        }
    }
}

/// The type after `impl`.
struct Subject {
    block: NodeId,
    symbol: SymbolId,
    token: usize,
}

fn subject(program: &Program<'_>, block: NodeId, token: usize) -> Option<Subject> {
    let symbol = program.own(token)?;
    let is_plain_type = matches!(
        program.role(symbol),
        Role::Struct | Role::Constructor | Role::Enum
    ) && program.text(token + 1) != ":";
    // In `impl<T> Stack<T>`, a bare `Stack` would leave `T` to inference.
    let declared = program.resolution.symbols[symbol].token;
    let is_generic = program.text(declared + 1) == "<" || program.text(token + 1) == "<";
    // An item inside a method may hide the name, and has a `Self` of its own or none.
    let mut inside = program.index.subtree(block).skip(1);
    let may_be_hidden = program.locals_named(block, &program.token(token).name()) > 0
        || inside.any(|inner| matches!(program.syntax(inner), Syntax::Item(_) | Syntax::Opaque));
    (is_plain_type && !is_generic && !may_be_hidden).then_some(Subject {
        block,
        symbol,
        token,
    })
}

fn respell(program: &Program<'_>, subject: &Subject, edits: &mut Edits) {
    let name = subject.token..subject.token + 1;
    let is_name_shorter = program.width(subject.token) < "Self".len();
    for at in name.end..program.extent(subject.block).end {
        let code = if is_name_shorter && program.text(at) == "Self" {
            Code::copy_of(program, name.clone())
        } else if !is_name_shorter && can_become_self(program, subject, at) {
            Code::new("Self")
        } else {
            continue;
        };
        if means_the_same(program, subject, at) {
            edits.offer(program, Edit::replacing(at..at + 1, code));
        }
    }
}

fn can_become_self(program: &Program<'_>, subject: &Subject, at: usize) -> bool {
    let needed = match (
        program.role(subject.symbol),
        program.syntax(program.node_at(at)),
    ) {
        (_, Syntax::Type(_)) => None,
        (Role::Enum, _) => Some(versions::VARIANTS_THROUGH_ALIASES),
        _ => Some(versions::SELF_CONSTRUCTORS),
    };
    program.own(at) == Some(subject.symbol)
        && needed.is_none_or(|minor| program.settings.has_rust(minor))
}

/// Whether `Self` and the name mean the same at the token `at`.
fn means_the_same(program: &Program<'_>, subject: &Subject, at: usize) -> bool {
    let node = program.node_at(at);
    let is_path = matches!(
        program.syntax(node),
        Syntax::Type(_)
            | Syntax::Expr(_)
            | Syntax::Pat(Pat::Path(_) | Pat::Struct(_) | Pat::TupleStruct(_))
    );
    let holder = program
        .index
        .ancestors(node)
        .find(|&outer| program.index.nodes[outer].is_item());
    let is_in_header = holder == Some(subject.block);
    is_path
        && program.is_editable(node)
        && program.extent(node).start == at
        && !is_in_header
        && !may_lead_to_associated_type(program, subject, at)
        && !may_be_another_value(program, subject, at)
        && !receivers::decides_elision(program, node)
        && !is_in_array(program, subject, node)
}

/// `Self::Item` finds the trait's associated type, which `Name::Item` does not.
fn may_lead_to_associated_type(program: &Program<'_>, subject: &Subject, at: usize) -> bool {
    let all = &program.resolution.scopes;
    let is_variant = |token: usize| {
        let members = all.entries[subject.symbol].members;
        members.is_some_and(|members| {
            let name = program.token(token).name();
            all.scopes[members].names.contains_key(&name)
        })
    };
    if program.text(at + 1) != ":" {
        return program.tree.text_before(at) == "<" && program.tree.reads(at + 1, &[">", ":", ":"]);
    }
    matches!(program.syntax(program.node_at(at)), Syntax::Type(_))
        || program.text(at + 4) == ":"
        || (program.text(at + 4) == "{" && !is_variant(at + 3))
}

/// Beside `struct Point { .. }` there may be a `fn Point`, which is no constructor.
fn may_be_another_value(program: &Program<'_>, subject: &Subject, at: usize) -> bool {
    let is_value = !matches!(program.syntax(program.node_at(at)), Syntax::Type(_))
        && !matches!(program.text(at + 1), ":" | "{");
    let declared = &program.resolution.symbols[subject.symbol];
    let all = &program.resolution.scopes;
    let is_declared_here = all.entries[subject.symbol].scope
        == scoping::scope_of(program, subject.block)
        && declared.name == program.token(subject.token).name();
    let is_only_one =
        is_declared_here || program.items_named(&program.token(subject.token).name()) <= 1;
    is_value && !(declared.role == Role::Constructor && is_only_one)
}

/// Where an impl has generics, `[0; Self::SIZE]` is an error.
fn is_in_array(program: &Program<'_>, subject: &Subject, node: NodeId) -> bool {
    let around = program.index.ancestors(node).skip(1);
    around
        .take_while(|&outer| outer != subject.block)
        .any(|outer| {
            matches!(
                program.syntax(outer),
                Syntax::Type(Type::Array(_)) | Syntax::Expr(Expr::Repeat(_))
            )
        })
}
