//! The halfkilo binary under measurement.

use crate::examples::Example;
use crate::{process, workspace};
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Level {
    O0,
    O1,
    O2,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::O0, Self::O1, Self::O2];

    pub fn flag(self) -> &'static str {
        ["-O0", "-O1", "-O2"][self as usize]
    }

    /// Where this level's outputs are kept to be looked at.
    pub fn folder(self) -> PathBuf {
        workspace::path(self.flag().trim_start_matches('-'))
    }
}

pub struct Minifier {
    binary: PathBuf,
    digest: u64,
}

impl Minifier {
    pub fn find() -> Result<Self> {
        let binary = match std::env::var_os("HALFKILO") {
            Some(binary) => std::path::absolute(binary)?,
            None => build()?,
        };
        let content =
            std::fs::read(&binary).with_context(|| format!("cannot read {}", binary.display()))?;
        Ok(Self {
            binary,
            digest: workspace::digest(content),
        })
    }

    pub fn command(&self, level: Level) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(level.flag());
        command
    }

    /// Minifies a file or package. Warnings are passed on, since one can mean a fallback.
    pub fn minify(&self, input: &Path, level: Level, flags: &[&str]) -> Result<String> {
        let output = self.command(level).arg(input).args(flags).output()?;
        let messages = String::from_utf8_lossy(&output.stderr);
        let run = format!(
            "halfkilo {} {} {}",
            level.flag(),
            flags.join(" "),
            input.display()
        );
        anyhow::ensure!(
            output.status.success(),
            "{run}: {}\n{messages}",
            output.status
        );
        if !messages.is_empty() {
            eprint!("{run}\n{messages}");
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn minify_example(&self, example: &Example, level: Level) -> Result<String> {
        let key = (
            self.digest,
            &*process::RUSTC_VERSION,
            level,
            &example.edition,
            &example.source,
        );
        let text = workspace::remember(key, || {
            self.minify(&example.file(), level, &["--edition", &example.edition])
        })?;
        workspace::write(&example.minified_file(level), &text)?;
        Ok(text)
    }
}

fn build() -> Result<PathBuf> {
    eprintln!("building halfkilo");
    let repository = workspace::repository();
    process::output(process::cargo(repository).args(["build", "--release", "-p", "halfkilo"]))?;
    Ok(repository.join(format!("target/release/halfkilo{EXE_SUFFIX}")))
}
