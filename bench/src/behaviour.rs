//! What a program does, found by compiling and running it.

use crate::{process, workspace};
use anyhow::Result;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUN_TIME_LIMIT: Duration = Duration::from_secs(20);
const OUTPUT_LIMIT: u64 = 1 << 20;

/// Runs are repeated to see whether the output varies, but not for longer than this.
const REPEAT_TIME_LIMIT: Duration = Duration::from_secs(3);
const ORIGINAL_RUNS: usize = 30;
const THOROUGH_RUNS: usize = 500;

const REJECTED: &str = "does not compile\n";
const VARIES: &str = "varies between runs\n";

/// The exit status, the output and the files written, as text.
pub struct Behaviour {
    pub account: String,
    /// Where the account is kept.
    pub file: PathBuf,
}

impl Behaviour {
    pub fn of_original(source: &str, edition: &str) -> Result<Self> {
        Self::observe(source, edition, ORIGINAL_RUNS)
    }

    pub fn of_minified(source: &str, edition: &str) -> Result<Self> {
        Self::observe(source, edition, 1)
    }

    /// Threads can keep one order for dozens of runs and then change it.
    pub fn ever_varies(source: &str, edition: &str) -> Result<bool> {
        Ok(Self::observe(source, edition, THOROUGH_RUNS)?.varies())
    }

    pub fn compiles(&self) -> bool {
        !self.account.starts_with(REJECTED)
    }

    pub fn varies(&self) -> bool {
        self.account.ends_with(VARIES)
    }

    pub fn exit_status(&self) -> &str {
        self.account.lines().next().unwrap_or_default()
    }

    fn observe(source: &str, edition: &str, runs: usize) -> Result<Self> {
        let key = (&*process::RUSTC_VERSION, source, edition, runs);
        Ok(Self {
            account: workspace::remember(key, || compile_and_run(source, edition, runs))?,
            file: workspace::cache_entry(key),
        })
    }
}

fn compile_and_run(source: &str, edition: &str, runs: usize) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    fs::write(folder.join("case.rs"), source)?;
    let compiled = Command::new("rustc")
        .args([
            "case.rs",
            "--edition",
            edition,
            "-Ccodegen-units=1",
            "-Cstrip=symbols",
        ])
        .args(["--crate-type=bin", "-o", "case", "--error-format=short"])
        .current_dir(folder)
        .output()?;
    if !compiled.status.success() {
        // A compiler that was killed has given no verdict to remember.
        anyhow::ensure!(
            compiled.status.code().is_some(),
            "rustc: {}",
            compiled.status
        );
        return Ok(format!(
            "{REJECTED}{}",
            String::from_utf8_lossy(&compiled.stderr)
        ));
    }
    let start = Instant::now();
    let account = run(folder)?;
    for _ in (1..runs).take_while(|_| start.elapsed() < REPEAT_TIME_LIMIT) {
        if run(folder)? != account {
            return Ok(account + VARIES);
        }
    }
    Ok(account)
}

fn run(folder: &Path) -> Result<String> {
    let [stdout, stderr, home] = ["stdout", "stderr", "home"].map(|name| folder.join(name));
    fs::create_dir(&home)?;
    let mut command = Command::new(folder.join("case"));
    // Programs print their own name, and the scratch folder's differs.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "case");
    let mut child = command
        .current_dir(&home)
        .env_remove("RUST_BACKTRACE")
        .stdin(Stdio::null())
        .stdout(File::create(&stdout)?)
        .stderr(File::create(&stderr)?)
        .spawn()?;
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let written = stdout.metadata()?.len() + stderr.metadata()?.len();
        if start.elapsed() > RUN_TIME_LIMIT || written > OUTPUT_LIMIT {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let text =
        |file: &Path| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let mut account = format!(
        "{status}\n--- stdout\n{}\n--- stderr\n{}\n",
        text(&stdout),
        without_positions(&text(&stderr))
    );
    let mut files: Vec<PathBuf> = fs::read_dir(&home)?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.sort();
    for file in files {
        account += &format!(
            "--- file {}\n{}\n",
            file.strip_prefix(&home)?.display(),
            text(&file)
        );
    }
    fs::remove_dir_all(&home)?;
    Ok(account)
}

/// Standard error less what may change: source positions, and the text of a panic.
fn without_positions(stderr: &str) -> String {
    let mut kept = String::new();
    let mut in_panic = false;
    for line in stderr.lines() {
        if line.starts_with("thread '") && line.contains(" panicked at ") {
            in_panic = true;
            kept += "a panic\n";
        } else if in_panic {
            in_panic = !line.starts_with("note: run with `RUST_BACKTRACE");
        } else {
            let after_position = line
                .strip_prefix("[case.rs:")
                .and_then(|rest| rest.split_once(']'));
            kept += after_position.map_or(line, |(_, rest)| rest);
            kept += "\n";
        }
    }
    kept
}
