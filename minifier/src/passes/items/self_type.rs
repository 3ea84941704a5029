//! Writes `Self` or the type's name, whichever is shorter.

use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::Role;
use crate::syntax::{NodeId, Syntax};
use syn::{Item, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        let Syntax::Item(Item::Impl(block)) = syntax else {
            continue;
        };
        let is_self_type = |&child: &NodeId| match program.syntax(child) {
            Syntax::Type(ty @ Type::Path(_)) => std::ptr::eq(ty, &*block.self_ty),
            _ => false,
        };
        if let Some(ty) = program.index.children(node).find(is_self_type) {
            respell(program, node, program.extent(ty).start, edits);
        }
    }
}

fn respell(program: &Program<'_>, block: NodeId, name: usize, edits: &mut Edits) -> Option<()> {
    let symbol = program.own(name).filter(|&symbol| {
        matches!(
            program.role(symbol),
            Role::Struct | Role::Constructor | Role::Enum
        )
    })?;
    let (spelling, declared) = (
        program.token(name).name(),
        &program.resolution.symbols[symbol],
    );
    // With generics the name alone would leave their arguments to inference.
    (program.text(declared.token + 1) != "<" && !matches!(program.text(name + 1), ":" | "<"))
        .then_some(())?;
    let is_shorter = program.width(name) < "Self".len();
    let is_unhidden = program.locals_named(block, &spelling) == 0
        && !program
            .index
            .subtree(block)
            .skip(1)
            .any(|inner| matches!(program.syntax(inner), Syntax::Item(_) | Syntax::Opaque));
    is_unhidden.then_some(())?;
    let variants = program.resolution.scopes.entries[symbol]
        .members
        .map(|members| &program.resolution.scopes.scopes[members].names);
    let is_variant = |at: usize| {
        variants.is_some_and(|variants| variants.contains_key(&program.token(at).name()))
    };
    for at in name + 1..program.extent(block).end {
        let is_candidate = if is_shorter {
            program.text(at) == "Self"
        } else {
            program.own(at) == Some(symbol) && program.tree.text_before(at) != ":"
                || program.own(at) == Some(symbol) && !program.token(at - 2).joined
        };
        if !is_candidate {
            continue;
        }
        let node = program.node_at(at);
        let is_path = matches!(
            program.syntax(node),
            Syntax::Type(_)
                | Syntax::Expr(_)
                | Syntax::Pat(syn::Pat::Path(_) | syn::Pat::Struct(_) | syn::Pat::TupleStruct(_))
        );
        // `Self::Item` finds the trait's associated type, which `Name::Item` does not.
        let is_associated_type = program.tree.reads(at + 1, &[">", ":", ":"])
            && program.tree.text_before(at) == "<"
            || program.text(at + 1) == ":"
                && (matches!(program.syntax(node), Syntax::Type(_))
                    || program.text(at + 4) == ":"
                    || (program.text(at + 4) == "{" && !is_variant(at + 3)));
        let is_receiver_type = program.tree.text_before(at) != ">"
            && (at - 4..at).any(|before| program.tree.reads(before, &["self", ":"]));
        let is_in_header = program
            .index
            .ancestors(node)
            .find(|&outer| program.index.nodes[outer].is_item())
            == Some(block);
        let is_in_length = program
            .index
            .ancestors(node)
            .skip(1)
            .take_while(|&outer| outer != block)
            .any(|outer| {
                matches!(
                    program.syntax(outer),
                    Syntax::Type(Type::Array(_)) | Syntax::Expr(syn::Expr::Repeat(_))
                )
            });
        let is_lone_value = !matches!(program.syntax(node), Syntax::Type(_))
            && !matches!(program.text(at + 1), ":" | "{")
            && (declared.role != Role::Constructor || program.items_named(&spelling) > 1);
        if is_path
            && program.is_editable(node)
            && program.extent(node).start == at
            && !is_associated_type
            && !is_receiver_type
            && !is_in_header
            && !is_in_length
            && !is_lone_value
        {
            let code = if is_shorter {
                Code::copy_of(program, name..name + 1)
            } else {
                Code::new("Self")
            };
            edits.offer(program, Edit::replacing(at..at + 1, code));
        }
    }
    Some(())
}
