//! Gives a much used import a short name with `as`, and writes a seldom used one out in full.

use super::foreign_imports::ForeignImports;
use crate::analysis::program::Program;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let imports = ForeignImports::new(program);
    let symbols = 0..program.resolution.scopes.entries.len();
    for symbol in symbols.filter(|&symbol| imports.can_change(symbol)) {
        let options = [renamed(program, symbol), imports.written_out(&[symbol])];
        let best = options
            .into_iter()
            .flatten()
            .max_by_key(|edit| edit.saving(program));
        edits.offer_all(program, best);
    }
}

fn renamed(program: &Program<'_>, symbol: SymbolId) -> Option<Edit> {
    let leaf = program.resolution.scopes.entries[symbol]
        .import
        .as_ref()?
        .leaf
        .clone();
    let name = program.placeholder('A', leaf.start)?;
    let declaration = Edit::replacing(
        leaf.clone(),
        Code::copy_of(program, leaf).text("as").name(&name),
    );
    Some(
        program
            .uses(symbol)
            .iter()
            .fold(declaration, |edit, occurrence| {
                edit.replace(
                    occurrence.token..occurrence.token + 1,
                    Code::default().name(&name),
                )
            }),
    )
}
