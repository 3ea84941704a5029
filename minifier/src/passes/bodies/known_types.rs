//! Removes the annotation of a `let` whose value has that type anyway.

use crate::analysis::expected;
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::edit::{Edit, Edits};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable() {
        if let Some(Let {
            ty: Some(ty),
            value,
            ..
        }) = Let::at(program, node)
            && expected::has_type_anyway(program, value, ty)
        {
            // The value must not meanwhile become one that counts on the annotation.
            let annotation = program.extent(ty).start - 1..program.extent(ty).end;
            let edit = Edit::deleting(annotation).guard(program.extent(value));
            edits.offer(program, edit);
        }
    }
}
