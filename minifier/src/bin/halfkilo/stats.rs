//! `--stats`: where the bytes went, and where the rest are.

use crate::arguments::{Arguments, Unit};
use crate::table::{self, Column, grouped};
use crate::terminal::{BAD, GOOD, STRONG};
use halfkilo::{Report, Share};

const BAR_WIDTH: usize = 40;
const SHARES_SHOWN: usize = 12;

/// The totals come last, where they stay on the screen.
pub fn render(report: &Report, arguments: &Arguments) -> String {
    let unit = arguments.unit;
    let mut text = passes(report);
    text += &shares("Item", &report.items, report.size_after, unit);
    text += &shares("Kind", &report.kinds, report.size_after, unit);
    text += &format!(
        "{STRONG}Size{STRONG:#}    {} before, {} after ({})\n",
        unit.amount(report.size_before),
        unit.amount(report.size_after),
        percent(report.size_after, report.size_before),
    );
    if let Some(budget) = arguments.budget {
        text += &budget_bar(report.size_after, budget, unit);
    }
    text
}

fn passes(report: &Report) -> String {
    let rows = report
        .passes
        .iter()
        .filter(|pass| pass.saved != 0)
        .map(|pass| {
            let sign = if pass.saved < 0 { "-" } else { "" };
            let saved = pass.saved.unsigned_abs();
            [
                pass.pass.to_owned(),
                format!("{sign}{}", grouped(saved)),
                format!("{sign}{}", percent(saved, report.size_before)),
            ]
        });
    let columns = [
        Column::Text("Pass"),
        Column::Number("saved"),
        Column::Number("of source"),
    ];
    table::render(columns, rows)
}

fn shares(heading: &str, shares: &[Share], total: usize, unit: Unit) -> String {
    let (shown, rest) = shares.split_at(shares.len().min(SHARES_SHOWN));
    let others = (!rest.is_empty()).then(|| {
        let size: usize = rest.iter().map(|share| share.size).sum();
        (format!("{} more", grouped(rest.len())), size)
    });
    let rows = (shown.iter().map(|share| (share.name.clone(), share.size)))
        .chain(others)
        .map(|(name, size)| [name, grouped(size), percent(size, total)]);
    let columns = [
        Column::Text(heading),
        Column::Number(unit.name()),
        Column::Number("of result"),
    ];
    table::render(columns, rows)
}

fn budget_bar(size: usize, budget: usize, unit: Unit) -> String {
    let (style, mark, verdict) = if size > budget {
        (BAD, "!", "over")
    } else {
        (GOOD, ".", "to spare")
    };
    let filled = size.min(budget) * BAR_WIDTH / size.max(budget).max(1);
    format!(
        "{STRONG}Budget{STRONG:#}  [{style}{}{}{style:#}] {} of {}, {} {verdict}\n",
        "#".repeat(filled),
        mark.repeat(BAR_WIDTH - filled),
        grouped(size),
        grouped(budget),
        unit.amount(size.abs_diff(budget)),
    )
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}
