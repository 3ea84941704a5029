//! The published minifiers. Both are libraries, so each gets the smallest possible command.

use crate::measure::{self, Cost};
use crate::{process, workspace};
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

const DEPENDENCIES: &str = r#"rustminify = "=0.2.0"
rust_minify = "=0.2.0"
syn = { version = "1", features = ["full"] }"#;

/// Each peer's name, and the expression that minifies `source` as far as it can.
const CALLS: [(&str, &str); 2] = [
    (
        "rustminify",
        "rustminify::minify_file(&rustminify::remove_docs(syn::parse_file(&source).unwrap()))",
    ),
    ("rust_minify", "rust_minify::minify(&source).unwrap()"),
];

pub struct Peer {
    binary: PathBuf,
}

pub struct Peers(pub [Peer; 2]);

impl Peer {
    pub fn command(&self, file: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(file);
        command
    }
}

impl Peers {
    pub fn install() -> Result<Self> {
        let package = workspace::path("peers");
        workspace::write_manifest(&package, "peers", "2021", DEPENDENCIES)?;
        for (name, call) in CALLS {
            let program = format!(
                "fn main() {{
                    let file = std::env::args_os().nth(1).unwrap();
                    let source = std::fs::read_to_string(file).unwrap();
                    print!(\"{{}}\", {call});
                }}"
            );
            workspace::write(&package.join(format!("src/bin/{name}.rs")), &program)?;
        }
        if !package.join("target").exists() {
            eprintln!("installing the peers");
        }
        process::output(process::cargo(&package).args(["build", "--release"]))?;
        Ok(Self(CALLS.map(|(name, _)| Peer {
            binary: package.join(format!("target/release/{name}{EXE_SUFFIX}")),
        })))
    }

    /// The cost of the peer that takes less CPU time.
    pub fn faster_cost(&self, file: &Path, runs: usize) -> Result<Cost> {
        (self.0.iter())
            .filter_map(|peer| measure::best_of(runs, || Ok(peer.command(file))).ok())
            .min_by(|first, second| first.cpu_seconds.total_cmp(&second.cpu_seconds))
            .with_context(|| format!("neither peer takes {}", file.display()))
    }

    /// The size of the smaller output, whether or not it is correct.
    pub fn better_size(&self, file: &Path) -> Result<usize> {
        (self.0.iter())
            .filter_map(|peer| Some(process::output(&mut peer.command(file)).ok()?.len()))
            .min()
            .with_context(|| format!("neither peer takes {}", file.display()))
    }
}
