//! `crates`: published libraries, each made one file, still pass their own tests.

use crate::downloads::Published;
use crate::markdown::{Table, grouped, percent};
use crate::minifier::Level;
use crate::peers::Peers;
use crate::{Request, one_file, process, workspace};
use anyhow::Result;
use std::path::{Path, PathBuf};

const CRATES: [Published; 8] = [
    Published::new("adler2", "2.0.1"),
    Published::new("heck", "0.5.0"),
    Published::new("shlex", "1.3.0"),
    Published::new("lexopt", "0.3.1"),
    Published::new("json", "0.12.4"),
    Published::new("smallvec", "1.15.1"),
    Published::new("fixedbitset", "0.5.7"),
    Published::new("strsim", "0.11.1"),
];

#[derive(Default)]
struct Outcome {
    source_size: usize,
    peer_size: usize,
    size: usize,
    tests_before: usize,
    tests_after: usize,
}

pub fn run(request: &Request) -> Result<bool> {
    let peers = Peers::install()?;
    let mut passed = true;
    for &level in request.levels_or(&[Level::O2]) {
        let mut table = Table::new(
            &format!("Crates with --lib --keep-tests {}, in bytes", level.flag()),
            [
                "Crate",
                "Source",
                "Better peer",
                "halfkilo",
                "Of the peer",
                "Tests passed before",
                "After",
            ],
        );
        let mut total = Outcome::default();
        for published in CRATES
            .into_iter()
            .filter(|it| it.name.contains(&request.only))
        {
            let name = format!("{} {}", published.name, published.version);
            eprintln!("testing {name} at {}", level.flag());
            match examine(published, level, request, &peers) {
                Ok(outcome) => {
                    passed &= outcome.holds();
                    table.row(outcome.row(name));
                    total.add(&outcome);
                }
                Err(error) => {
                    passed = false;
                    eprintln!("FAILED {name}: {error:#}");
                }
            }
        }
        table.row(total.row("Together".to_owned()));
        table.print();
    }
    Ok(passed)
}

fn examine(
    published: Published,
    level: Level,
    request: &Request,
    peers: &Peers,
) -> Result<Outcome> {
    let original = workspace::path("crates").join(published.name);
    published.copy_to(&original)?;
    let pasted = one_file::library(&original)?;
    let pasted_file = original.with_extension("rs");
    workspace::write(&pasted_file, &pasted)?;
    let (tests_before, log_before) = test(published, &original, None)?;

    let minified = request
        .minifier
        .minify(&original, level, &["--lib", "--keep-tests"])?;
    let rebuilt = level.folder().join("crates").join(published.name);
    published.copy_to(&rebuilt)?;
    std::fs::remove_dir_all(rebuilt.join("src"))?;
    workspace::write(&rebuilt.join("src/lib.rs"), &minified)?;
    let (tests_after, log_after) = test(published, &rebuilt, Some(&minified))?;

    let outcome = Outcome {
        source_size: pasted.len(),
        peer_size: peers.better_size(&pasted_file)?,
        size: minified.len(),
        tests_before,
        tests_after,
    };
    if !outcome.holds() {
        eprintln!(
            "FAILED {}: {tests_before} tests passed before, {tests_after} after\n  \
             source:   {}\n  minified: {}\n  logs:     {} {}",
            published.name,
            original.display(),
            rebuilt.display(),
            log_before.display(),
            log_after.display(),
        );
    }
    Ok(outcome)
}

/// How many tests pass, doctests aside, and where cargo's log is.
fn test(published: Published, package: &Path, minified: Option<&str>) -> Result<(usize, PathBuf)> {
    let key = (&*process::RUSTC_VERSION, published, minified);
    let log = workspace::remember(key, || {
        // A failed download must not be remembered as failed tests.
        process::output(process::cargo(package).arg("fetch"))?;
        let output = process::cargo(package)
            .args([
                "test",
                "--tests",
                "--no-fail-fast",
                "--message-format=short",
            ])
            .env("CARGO_TARGET_DIR", workspace::path("crates/target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
            .output()?;
        Ok(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned())
    })?;
    let passed = log.lines().filter_map(|line| {
        let (before, _) = line.strip_prefix("test result: ")?.split_once(" passed")?;
        before.rsplit(' ').next()?.parse::<usize>().ok()
    });
    Ok((passed.sum(), workspace::cache_entry(key)))
}

impl Outcome {
    fn holds(&self) -> bool {
        self.tests_before > 0 && self.tests_after == self.tests_before
    }

    fn add(&mut self, other: &Self) {
        self.source_size += other.source_size;
        self.peer_size += other.peer_size;
        self.size += other.size;
        self.tests_before += other.tests_before;
        self.tests_after += other.tests_after;
    }

    fn row(&self, name: String) -> [String; 7] {
        [
            name,
            grouped(self.source_size),
            grouped(self.peer_size),
            grouped(self.size),
            percent(self.size, self.peer_size),
            self.tests_before.to_string(),
            self.tests_after.to_string(),
        ]
    }
}
