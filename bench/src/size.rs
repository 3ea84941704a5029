//! `size`: the examples' sizes against the better peer, and the committed snapshot of them.

use crate::examples::{BOOKS, Example};
use crate::markdown::{Table, grouped, percent};
use crate::minifier::Level;
use crate::peers::Peers;
use crate::{Request, process, workspace};
use anyhow::Result;

const SNAPSHOT: &str = "bench/sizes.txt";

pub fn run(request: &Request) -> Result<bool> {
    let peers = Peers::install()?;
    let levels = request.levels_or(&Level::ALL);
    let mut table = Table::new(
        "Size of the examples, in bytes",
        [
            "Corpus",
            "Level",
            "Examples",
            "Source",
            "Better peer",
            "halfkilo",
            "Of the peer",
        ],
    );
    let flags = levels.iter().map(|level| level.flag());
    let mut snapshot = line(
        ["source", "peer"].into_iter().chain(flags),
        "bytes; written by scripts/bench size",
    );
    for book in BOOKS {
        let examples = book.examples(&request.only)?;
        eprintln!("minifying {}", book.title);
        let rows =
            process::in_parallel(&examples, |example| sizes(example, &peers, request, levels));
        let mut totals = vec![0; 2 + levels.len()];
        for (example, row) in examples.iter().zip(rows) {
            let row = row?;
            snapshot += &line(row.iter(), &example.name);
            totals
                .iter_mut()
                .zip(row)
                .for_each(|(total, size)| *total += size);
        }
        snapshot += &line(totals.iter(), &format!("TOTAL of {}", book.title));
        for (level, &total) in levels.iter().zip(&totals[2..]) {
            table.row([
                book.title.to_owned(),
                level.flag().to_owned(),
                examples.len().to_string(),
                grouped(totals[0]),
                grouped(totals[1]),
                grouped(total),
                percent(total, totals[1]),
            ]);
        }
    }
    table.print();
    // A run over part of the examples or levels must not replace the whole snapshot.
    let file = if levels == Level::ALL && request.only.is_empty() {
        workspace::repository().join(SNAPSHOT)
    } else {
        workspace::path("sizes.txt")
    };
    workspace::write(&file, &snapshot)?;
    eprintln!("the size of each example is in {}", file.display());
    Ok(true)
}

/// The size of the source, of the better peer's output, and at each level.
fn sizes(
    example: &Example,
    peers: &Peers,
    request: &Request,
    levels: &[Level],
) -> Result<Vec<usize>> {
    let mut sizes = vec![example.source.len(), peers.better_size(&example.file())?];
    for &level in levels {
        sizes.push(request.minifier.minify_example(example, level)?.len());
    }
    Ok(sizes)
}

fn line(cells: impl Iterator<Item = impl std::fmt::Display>, name: &str) -> String {
    let cells: String = cells.map(|cell| format!("{cell:>7}")).collect();
    format!("{cells}  {name}\n")
}
