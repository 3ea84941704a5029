//! Moves variables and literals from a format macro's arguments into its string.

use crate::analysis::program::Program;
use crate::analysis::{kinds, scoping, types, values};
use crate::api::options::Edition;
use crate::edit::{Code, Edit, Edits};
use crate::scan::known_macros::{self, MacroInput};
use crate::syntax::{NodeId, Syntax};
use crate::text::format::{Argument, Format, Piece};
use crate::text::literal::{self, Flavor};
use crate::text::token::Name;
use syn::Expr;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program
        .editable()
        .filter(|_| !program.survey.imports_unnamed_macros)
    {
        if matches!(syntax, Syntax::Call(_)) {
            edits.offer_all(program, shorten(program, node));
        }
    }
}

fn shorten(program: &Program<'_>, node: NodeId) -> Option<Edit> {
    let call = program.call(node)?;
    let (name, MacroInput::Format(position), _) = call.standard()? else {
        return None;
    };
    let operands: Vec<NodeId> = program.operands(node).skip(position).collect();
    let (&string, arguments) = operands.split_first().filter(|(string, _)| {
        program.is_editable(**string) && program.extent(**string).len() == 1
    })?;
    let token = program.extent(string).start;
    if arguments.is_empty() {
        let is_blank_line = name.ends_with("ln") && program.text(token) == "\"\"";
        return is_blank_line.then(|| Edit::deleting(token - position..call.input.end));
    }
    // At compile time, only `"{}"` with one argument can be formatted.
    let mut format = program
        .format_at(token)
        .filter(|_| !kinds::is_const_context(program, node))?;
    let old_excess = excess(&mut format, |name| {
        program.captured_by(token).any(|symbol| {
            program.resolution.symbols[symbol].name == *name
                && program.pins.reason(symbol).is_none()
        })
    });
    let values = number_arguments(program, &mut format, arguments)?;

    // Whatever can be named or spelled in the string goes there; the rest is numbered anew.
    let mut kept: Vec<NodeId> = Vec::new();
    let mut new_excess = old_excess;
    for (index, &value) in values.iter().enumerate() {
        let reference = Argument::Position(index);
        let extent = program.extent(value);
        let is_name = matches!(program.expr(value), Some(Expr::Path(_)))
            && extent.len() == 1
            && !program.text(extent.start).contains('#')
            && program.token(extent.start).is_name();
        let uses = format
            .arguments_mut()
            .filter(|argument| **argument == reference)
            .count();
        let width = program.width(extent.start);
        // A constant is made anew, and would be made and dropped in another order.
        let keeps_order =
            !program.survey.implements_drop || types::variable(program, value).is_some();
        if is_name
            && keeps_order
            && uses * width < width + 1 + uses * usize::from(uses > 1)
            && values[index + 1..]
                .iter()
                .all(|&later| !scoping::holds_opaque(program, later))
        {
            let name = program.token(extent.start).name();
            new_excess += (uses * (name.len().saturating_sub(width))) as isize;
            format
                .arguments_mut()
                .filter(|argument| **argument == reference)
                .for_each(|argument| *argument = Argument::Named(name.clone()));
        } else if !(uses == 1 && merge_text(program, &mut format, &reference, value, string)) {
            kept.push(value);
        }
    }
    (!kept.is_empty()
        || !known_macros::formats_by_edition(name)
        || program.settings.is_at_least(Edition::E2021))
    .then_some(())?;
    renumber(&mut format, |index| {
        kept.iter().position(|&value| value == values[index])
    });

    let spelled = literal::respell(Flavor::Str, &format.value(), program.text(token));
    let mut edit =
        Edit::replacing(token..token + 1, Code::new(&spelled)).bonus(new_excess - old_excess);
    for (&argument, &value) in arguments.iter().zip(&values) {
        let (whole, value_extent) = (program.extent(argument), program.extent(value));
        if !kept.contains(&value) {
            edit = edit.delete(whole.start - 1..whole.end);
        } else if value != argument {
            edit = edit.delete(whole.start..value_extent.start);
        }
    }
    Some(edit)
}

/// The letters of the names that will shrink to one.
fn excess(format: &mut Format, shrinks: impl Fn(&Name) -> bool) -> isize {
    format
        .names()
        .filter(|name| shrinks(name))
        .map(|name| name.len() as isize - 1)
        .sum()
}

/// Makes every reference to an argument a position, and gives the arguments' values.
fn number_arguments(
    program: &Program<'_>,
    format: &mut Format,
    arguments: &[NodeId],
) -> Option<Vec<NodeId>> {
    let name_of = |argument: NodeId| {
        matches!(program.expr(argument), Some(Expr::Assign(_)))
            .then(|| program.token(program.extent(argument).start).name())
    };
    let names: Vec<Option<Name>> = arguments
        .iter()
        .map(|&argument| name_of(argument))
        .collect();
    let mut next = 0..;
    for argument in format.arguments_mut() {
        let position = match argument {
            Argument::Next => next.next(),
            Argument::Position(position) => Some(*position),
            Argument::Named(name) => names.iter().position(|known| known.as_ref() == Some(name)),
        };
        if let Some(position) = position {
            *argument =
                Argument::Position(Some(position).filter(|&position| position < arguments.len())?);
        }
    }
    let value = |(&argument, name): (&NodeId, &Option<Name>)| match name {
        Some(_) => program
            .operands(argument)
            .last()
            .filter(|&value| !matches!(program.expr(value), Some(Expr::Assign(_)))),
        None => Some(argument),
    };
    (arguments.len() <= 64).then(|| arguments.iter().zip(&names).map(value).collect())?
}

/// Puts the text of a literal in the place of its plain `{}`.
fn merge_text(
    program: &Program<'_>,
    format: &mut Format,
    reference: &Argument,
    value: NodeId,
    string: NodeId,
) -> bool {
    let text = values::constant(program, value)
        .and_then(|constant| constant.displayed(program))
        .filter(|_| program.may_merge_format_pieces(string));
    let hole = format
        .pieces
        .iter_mut()
        .find(|piece| piece.displays(reference));
    text.zip(hole)
        .map(|(text, hole)| *hole = Piece::literal(&text))
        .is_some()
}

/// Gives positions their new numbers, and leaves out those that counting gives anyway.
fn renumber(format: &mut Format, new_position: impl Fn(usize) -> Option<usize>) {
    for argument in format.arguments_mut() {
        if let Argument::Position(position) = argument {
            *position = new_position(*position).unwrap_or(*position);
        }
    }
    let mut next = 0;
    for piece in &mut format.pieces {
        if let Piece::Placeholder(hole) = piece
            && hole.value == Argument::Position(next)
        {
            hole.value = Argument::Next;
            next += 1;
        }
    }
}
