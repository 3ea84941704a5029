//! Gives a much used import a short name with `as`, and writes a seldom used one out in full.

use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::edit::imports::{self, Leaf};
use crate::edit::paths;
use crate::edit::{Code, Edit, Edits};
use crate::resolve::pin::Reason;
use crate::resolve::{Role, SymbolId};
use crate::scan::standard_library;
use crate::syntax::Syntax;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for symbol in (0..program.resolution.scopes.entries.len())
        .filter(|&symbol| is_plain_foreign_import(program, symbol))
    {
        let options = [renamed(program, symbol), written_out(program, symbol)];
        edits.offer_all(
            program,
            options
                .into_iter()
                .flatten()
                .max_by_key(|edit| edit.saving(program)),
        );
    }
}

/// Whether an import keeps its name only because that is the foreign thing's, and each of its uses
/// is a token that can change.
fn is_plain_foreign_import(program: &Program<'_>, symbol: SymbolId) -> bool {
    let is_changeable = |token: usize| {
        let node = program.node_at(token);
        let is_in_path = !matches!(
            program.syntax(node),
            Syntax::Item(syn::Item::Use(_)) | Syntax::Pat(syn::Pat::Ident(_))
        );
        program.is_editable(node)
            && is_in_path
            && program.foreign(token).is_some()
            && program.shorthand_at(token).is_none()
            && !program.pins.is_spelled_out[token]
    };
    let declared = &program.resolution.symbols[symbol];
    program.role(symbol) == Role::Import
        && !program.calls_unknown_macro()
        && program.pins.reason(symbol) == Some(Reason::Foreign)
        && program.is_editable(declared.node)
        && program.is_only_of_its_class(symbol)
        && !standard_library::is_primitive(&declared.name)
        && !program.uses(symbol).is_empty()
        && program.uses(symbol).iter().all(|occurrence| {
            !occurrence.is_capture
                && is_changeable(occurrence.token)
                && program.text(occurrence.token + 1) != "!"
        })
        && !program.index.nodes[declared.node].is_conditional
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

fn written_out(program: &Program<'_>, symbol: SymbolId) -> Option<Edit> {
    let (node, leaf) = (
        program.resolution.symbols[symbol].node,
        Leaf::of(program, symbol)?,
    );
    let full = program
        .resolution
        .import_targets
        .get(&symbol)?
        .foreign
        .first()?;
    (!standard_library::may_be_trait(full) && !leaf.is_global).then_some(())?;
    let removal = imports::retaining(program, node, |other| other != symbol)?;
    program
        .uses(symbol)
        .iter()
        .try_fold(removal, |edit, occurrence| {
            let (token, place) = (occurrence.token, program.node_at(occurrence.token));
            let is_first_segment = !paths::continues_path(program, token);
            (is_first_segment
                && paths::can_name_crate(
                    program,
                    place,
                    scoping::scope_of(program, place),
                    &full[0],
                ))
            .then(|| edit.replace(token..token + 1, Code::new(&full.join("::"))))
        })
}
