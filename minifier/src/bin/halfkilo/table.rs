//! Aligned columns and readable numbers.

use crate::terminal::{STRONG, visible};
use unicode_width::UnicodeWidthStr;

/// One long cell should not push every other row off the screen.
const MAX_PADDED_WIDTH: usize = 48;

#[derive(Clone, Copy)]
pub enum Column<'a> {
    Text(&'a str),
    Number(&'a str),
}

/// The rows under their headings, then a blank line. No rows give no table.
pub fn render<const N: usize>(
    columns: [Column<'_>; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: Vec<[String; N]> = rows
        .map(|row| row.map(|cell| visible(&cell).into_owned()))
        .collect();
    if rows.is_empty() {
        return String::new();
    }
    let headings = columns.map(|(Column::Text(name) | Column::Number(name))| name.to_owned());
    let widths: [usize; N] = std::array::from_fn(|index| {
        let cells = rows.iter().chain([&headings]).map(|row| width(&row[index]));
        cells.max().unwrap_or(0).min(MAX_PADDED_WIDTH)
    });
    let line = |row: &[String; N]| {
        let cells: [String; N] = std::array::from_fn(|index| {
            let cell = &row[index];
            let padding = " ".repeat(widths[index].saturating_sub(width(cell)));
            match columns[index] {
                Column::Text(_) => format!("{cell}{padding}"),
                Column::Number(_) => format!("{padding}{cell}"),
            }
        });
        cells.join("  ").trim_end().to_owned()
    };
    let body: String = rows.iter().map(|row| line(row) + "\n").collect();
    format!("{STRONG}{}{STRONG:#}\n{body}\n", line(&headings))
}

/// How many terminal cells the text takes.
pub fn width(text: &str) -> usize {
    text.width()
}

/// A number with commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
