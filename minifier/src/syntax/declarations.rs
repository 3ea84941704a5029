//! The input of proconio's `input!`, read as the `let`s that it stands for.
//!
//! `n: usize, mut a: [Chars; n]` becomes the statements below. They show each name's scope, and the
//! empty call keeps all else unknown: the variables' types, and what reading them does.
//!
//! ```text
//! let n = input!()(0 as usize,); let mut a = input!()(0 as Chars, || n,);
//! ```

use super::table::Table;
use crate::text::lexer;
use crate::text::token::{Extent, Kind, Tree};

enum Piece {
    Code(&'static str),
    Copy(Extent),
}

/// Appends the statements for the input that opens at `open`, unless it has a form not known here.
pub(super) fn append(table: &mut Table, open: usize) -> Option<Extent> {
    let pieces: Vec<Piece> = statements(&table.tree(), open)?;
    let start: usize = table.len();
    for piece in pieces {
        match piece {
            Piece::Copy(extent) => table.push_copies(extent),
            Piece::Code(code) => lexer::snippet(code, 0)
                .into_iter()
                .for_each(|token| table.push(token, open, 0)),
        }
    }
    Some(start..table.len())
}

fn statements(tree: &Tree<'_>, open: usize) -> Option<Vec<Piece>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (index, entry) in tree
        .split_at_commas(tree.inside(open))
        .into_iter()
        .enumerate()
    {
        let is_source =
            index == 0 && tree.text(entry.start) == "from" && tree.text(entry.start + 1) != ":";
        if is_source {
            pieces.push(Piece::Code("input!()("));
            pieces.push(Piece::Copy(entry.start + 1..entry.end));
        } else {
            let colon: usize =
                tree.skip(entry.start + usize::from(tree.text(entry.start) == "mut"));
            (colon < entry.end && tree.text(colon) == ":").then_some(())?;
            pieces.push(Piece::Code("let"));
            pieces.push(Piece::Copy(entry.start..colon));
            pieces.push(Piece::Code("=input!()("));
            kind(tree, colon + 1..entry.end, &mut pieces)?;
        }
        pieces.push(Piece::Code(");"));
    }
    (!pieces.is_empty()).then_some(pieces)
}

/// A type, `(kind, kind)`, `[kind]` or `[kind; length]`.
fn kind(tree: &Tree<'_>, extent: Extent, pieces: &mut Vec<Piece>) -> Option<()> {
    (!extent.is_empty()).then_some(())?;
    let first: usize = extent.start;
    let is_group = tree.kind(first) == Some(Kind::Open) && tree.skip(first) == extent.end;
    match tree.text(first) {
        "with" => return None,
        "(" if is_group => {
            for part in tree.split_at_commas(tree.inside(first)) {
                kind(tree, part, pieces)?;
            }
        }
        "[" if is_group => {
            let inside: Extent = tree.inside(first);
            let semicolon = tree
                .children(inside.clone())
                .find(|&at| tree.text(at) == ";");
            kind(tree, inside.start..semicolon.unwrap_or(inside.end), pieces)?;
            // In a nested array, the length is evaluated any number of times.
            if let Some(semicolon) = semicolon {
                let length = Piece::Copy(semicolon + 1..inside.end);
                pieces.extend([Piece::Code("||"), length, Piece::Code(",")]);
            }
        }
        _ => pieces.extend([Piece::Code("0 as"), Piece::Copy(extent), Piece::Code(",")]),
    }
    Some(())
}
