//! Running other programs.

use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Part of the key of every remembered result that the compiler had a hand in.
pub static RUSTC_VERSION: LazyLock<String> =
    LazyLock::new(|| output(Command::new("rustc").arg("--version")).unwrap_or_default());

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{command:?}: {}\n{stderr}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Cargo in a package's folder, building into that package's own `target`.
pub fn cargo(package: &Path) -> Command {
    let mut command = Command::new("cargo");
    command
        .current_dir(package)
        .env("CARGO_TARGET_DIR", package.join("target"));
    command
}

/// Maps on every core, and keeps the order.
pub fn in_parallel<T: Sync, R: Send>(jobs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || -> Vec<(usize, R)> {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .map_while(|index| Some((index, work(jobs.get(index)?))))
            .collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        (workers.into_iter())
            .flat_map(|worker| worker.join().expect("a worker panicked"))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
