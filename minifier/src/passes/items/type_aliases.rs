//! Puts the type of a seldom used alias in the place of its name.

use super::receivers;
use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::{NodeId, Syntax};
use syn::{Item, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        if let Syntax::Item(Item::Type(alias)) = syntax
            && alias.attrs.is_empty()
            && alias.generics.lt_token.is_none()
        {
            edits.offer_all(program, inline(program, node));
        }
    }
}

fn inline(program: &Program<'_>, item: NodeId) -> Option<Edit> {
    let &symbol = program
        .resolution
        .scopes
        .declared_by(item)
        .first()
        .filter(|&&symbol| program.is_alone(symbol))?;
    let ty = program.index.last_child(item)?;
    // With `type Text = &'static str` written out, `fn f(a: Text, b: &str) -> &str` has two
    // lifetimes to choose from.
    let is_self_contained = matches!(
        program.syntax(ty),
        Syntax::Type(Type::Path(_) | Type::Tuple(_) | Type::Array(_))
    ) && !program.extent(ty).any(|at| {
        program.text(at).starts_with(['\'', '&']) || matches!(program.text(at), "dyn" | "fn")
    });
    is_self_contained.then_some(())?;
    program.uses(symbol).iter().try_fold(
        Edit::deleting(program.extent(item)),
        |edit, occurrence| {
            let place = program.node_at(occurrence.token);
            let is_whole_type = matches!(program.syntax(place), Syntax::Type(_))
                && program.extent(place).len() == 1
                && program.is_editable(place)
                && !receivers::decides_elision(program, place);
            (is_whole_type && scoping::can_move(program, ty, place)).then(|| {
                edit.replace(
                    program.extent(place),
                    Code::copy_of(program, program.extent(ty)),
                )
            })
        },
    )
}
