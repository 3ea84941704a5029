//! `speed`: time and memory beside the peers, and how they grow with the input.

use crate::downloads::Published;
use crate::markdown::{Table, grouped};
use crate::measure::{self, Cost};
use crate::minifier::Level;
use crate::peers::Peers;
use crate::{Request, one_file, workspace};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Versions old enough for rustminify's parser.
const REAL_SOURCE: [Published; 4] = [
    Published::new("itertools", "0.10.5"),
    Published::new("rayon", "1.5.3"),
    Published::new("regex", "1.7.3"),
    Published::new("serde_json", "1.0.85"),
];
const HUGE_FUNCTION_STEPS: usize = 2_000;
const RUNS: usize = 5;
const SCALING_RUNS: usize = 3;

pub fn run(request: &Request) -> Result<bool> {
    let real = [real_source(1)?, real_source(10)?];
    beside_peers(request, &real[0])?;
    let function = [huge_function(1)?, huge_function(10)?];
    scaling(request, [("Real source", real), ("One function", function)])?;
    Ok(true)
}

fn levels(request: &Request) -> impl Iterator<Item = Level> {
    let levels = request.levels_or(&Level::ALL).iter().copied();
    levels.filter(|&level| level != Level::O2)
}

fn own_cost(request: &Request, level: Level, file: &Path, runs: usize) -> Result<Cost> {
    measure::best_of(runs, || {
        let mut command = request.minifier.command(level);
        // As a library the source is not dead code.
        command.arg(file).args(["--lib", "--edition", "2018"]);
        Ok(command)
    })
}

fn beside_peers(request: &Request, file: &Path) -> Result<()> {
    let mut costs: Vec<(String, Cost)> = Vec::new();
    for peer in Peers::install()?.0 {
        costs.push((
            peer.name.to_owned(),
            measure::best_of(RUNS, || Ok(peer.command(file)))?,
        ));
    }
    let faster_peer = costs[0].1.cpu_seconds.min(costs[1].1.cpu_seconds);
    for level in levels(request) {
        costs.push((
            format!("halfkilo {}", level.flag()),
            own_cost(request, level, file, RUNS)?,
        ));
    }
    let mut table = Table::new(
        &format!("Speed on {} bytes of real source", size_of(file)?),
        [
            "Tool",
            "Wall time",
            "CPU time",
            "Of the faster peer's",
            "Peak memory",
        ],
    );
    for (name, cost) in costs {
        table.row([
            name,
            format!("{:.3} s", cost.wall_seconds),
            format!("{:.3} s", cost.cpu_seconds),
            format!("{:.2}×", cost.cpu_seconds / faster_peer),
            format!("{:.0} MiB", cost.peak_mib),
        ]);
    }
    table.print();
    Ok(())
}

fn scaling(request: &Request, inputs: [(&str, [PathBuf; 2]); 2]) -> Result<()> {
    let mut table = Table::new(
        "Ten times the input",
        [
            "Input",
            "Level",
            "Bytes",
            "CPU time",
            "Growth",
            "Peak memory",
            "Growth",
        ],
    );
    for (name, [small_file, large_file]) in inputs {
        for level in levels(request) {
            let small = own_cost(request, level, &small_file, SCALING_RUNS)?;
            let large = own_cost(request, level, &large_file, SCALING_RUNS)?;
            table.row([
                name.to_owned(),
                level.flag().to_owned(),
                format!("{} → {}", size_of(&small_file)?, size_of(&large_file)?),
                format!("{:.3} → {:.3} s", small.cpu_seconds, large.cpu_seconds),
                format!("{:.1}×", large.cpu_seconds / small.cpu_seconds),
                format!("{:.0} → {:.0} MiB", small.peak_mib, large.peak_mib),
                format!("{:.1}×", large.peak_mib / small.peak_mib),
            ]);
        }
    }
    table.print();
    Ok(())
}

fn real_source(copies: usize) -> Result<PathBuf> {
    let mut text = String::new();
    for published in REAL_SOURCE {
        let library = one_file::library(&published.fetch()?)?;
        for copy in 0..copies {
            text += &one_file::as_module(&format!("{}_{copy}", published.name), &library);
        }
    }
    save(&format!("real-{copies}"), &text)
}

/// One body in which thousands of locals are alive at once, shadowed, captured and printed.
fn huge_function(scale: usize) -> Result<PathBuf> {
    let mut text = "pub fn huge(value_0: u64) -> u64 {\n    let mut total = 0u64;\n".to_owned();
    for step in 1..=HUGE_FUNCTION_STEPS * scale {
        let (previous, distant) = (step - 1, step / 2);
        text += &format!(
            "    let value_{step} = value_{previous}.wrapping_mul({step}) ^ (value_{distant} >> 3);
    let scaled = |factor: u64| factor.wrapping_add(value_{step});
    for index in 0..3 {{
        total ^= scaled(index);
    }}
    if total % 1000 == 0 {{
        println!(\"{{}} {{}}\", total, value_{step});
    }}\n"
        );
    }
    save(
        &format!("function-{scale}"),
        &(text + "    return total;\n}\n"),
    )
}

fn save(name: &str, text: &str) -> Result<PathBuf> {
    let file = workspace::path(format!("speed/{name}.rs"));
    workspace::write(&file, text)?;
    Ok(file)
}

fn size_of(file: &Path) -> Result<String> {
    Ok(grouped(file.metadata()?.len() as usize))
}
