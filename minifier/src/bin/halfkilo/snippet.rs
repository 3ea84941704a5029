//! A source line with a mark under one column.

use crate::table::width;
use crate::terminal::{BAD, MARGIN, visible};
use halfkilo::Place;

/// How many characters of a long line are shown, and how many of them come before the mark.
const WINDOW: usize = 100;
const LEAD: usize = 60;

pub fn margin_width(place: &Place) -> usize {
    place.line.to_string().len()
}

pub fn render(place: &Place) -> String {
    let (before, after) = window(&place.source_line, place.column.saturating_sub(1));
    let blank = " ".repeat(margin_width(place));
    let indent = " ".repeat(width(&before));
    let (position, line) = (place.to_string(), place.line);
    format!(
        "{blank}{MARGIN}-->{MARGIN:#} {}\n\
         {blank} {MARGIN}|{MARGIN:#}\n\
         {MARGIN}{line} |{MARGIN:#} {before}{after}\n\
         {blank} {MARGIN}|{MARGIN:#} {indent}{BAD}^{BAD:#}\n",
        visible(&position)
    )
}

/// The text to show before the marked character, and from it on.
fn window(line: &str, mark: usize) -> (String, String) {
    let length = line.chars().count();
    let start = mark.saturating_sub(LEAD).min(length.saturating_sub(WINDOW));
    let end = start + WINDOW;
    let part = |from: usize, to: usize| {
        let text: String = line.chars().take(to).skip(from).collect();
        visible(&text.replace('\t', "    ")).into_owned()
    };
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    (
        dots(start > 0).to_owned() + &part(start, mark),
        part(mark, end) + dots(end < length),
    )
}
