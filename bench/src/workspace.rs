//! The files under `target/bench`, where everything downloaded, built or remembered is kept.

use anyhow::{Context, Result};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package)
}

pub fn path(name: impl AsRef<Path>) -> PathBuf {
    repository().join("target/bench").join(name)
}

pub fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// An unchanged file keeps its date, so cargo does not rebuild, and no one sees half a file.
pub fn write(file: &Path, text: &str) -> Result<()> {
    if read(file).is_ok_and(|old| old == text) {
        return Ok(());
    }
    let folder = file.parent().context("a file has a folder")?;
    fs::create_dir_all(folder)?;
    let mut fresh: NamedTempFile =
        tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    fresh.write_all(text.as_bytes())?;
    fresh.persist(file)?;
    Ok(())
}

/// Writes the manifest of a package that is no part of the surrounding workspace.
pub fn write_manifest(folder: &Path, name: &str, edition: &str, dependencies: &str) -> Result<()> {
    let manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"{edition}\"\n\n\
         [workspace]\n\n[dependencies]\n{dependencies}\n"
    );
    write(&folder.join("Cargo.toml"), &manifest)
}

pub fn digest(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

/// The file that remembers the result of the work that `key` describes.
pub fn cache_entry(key: impl Hash) -> PathBuf {
    path(format!("cache/{:016x}", digest(key)))
}

/// Does the work only if it has not yet been done with this key.
pub fn remember(key: impl Hash, work: impl FnOnce() -> Result<String>) -> Result<String> {
    let entry = cache_entry(key);
    read(&entry).or_else(|_| {
        let result = work()?;
        write(&entry, &result)?;
        Ok(result)
    })
}
