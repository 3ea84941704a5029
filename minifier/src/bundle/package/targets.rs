//! A package's targets, found as cargo finds them, and the choice of one.

use super::manifest::{Manifest, strings};
use crate::api::error::Error;
use crate::api::options::{Edition, Options};
use crate::bundle::refuse;
use std::path::{Path, PathBuf};
use toml::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::bundle) enum TargetKind {
    Library,
    ProcMacro,
    Binary,
    /// An example, test or benchmark, which also sees the dev-dependencies.
    Development,
}

pub(in crate::bundle) struct Target {
    pub kind: TargetKind,
    pub name: String,
    pub path: PathBuf,
    pub edition: Edition,
    pub required_features: Vec<String>,
}

impl Target {
    pub fn is_library(&self) -> bool {
        matches!(self.kind, TargetKind::Library | TargetKind::ProcMacro)
    }

    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

pub(in crate::bundle) fn library(manifest: &Manifest) -> Result<Option<Target>, Error> {
    let table = manifest.table.get("lib");
    let get = |key: &str| table.and_then(|table| table.get(key));
    let path = get("path").and_then(Value::as_str).unwrap_or("src/lib.rs");
    let path = manifest.folder.join(path);
    if table.is_none() && !(path.is_file() && discovers(manifest, "autolib")) {
        return Ok(None);
    }
    let is_proc_macro = get("proc-macro").or(get("proc_macro")) == Some(&Value::Boolean(true));
    let name = get("name").and_then(Value::as_str);
    Ok(Some(Target {
        kind: if is_proc_macro {
            TargetKind::ProcMacro
        } else {
            TargetKind::Library
        },
        name: name.unwrap_or(&manifest.name).to_owned(),
        path,
        edition: manifest.edition(table)?,
        required_features: Vec::new(),
    }))
}

/// The target that the options ask for, or else the only natural one.
pub(super) fn choose(manifest: &Manifest, options: &Options) -> Result<Target, Error> {
    let package = &manifest.name;
    let mut binaries = programs(manifest, "bin", "src/bin")?;
    if options.bin.is_none() && (options.lib || binaries.is_empty()) {
        let missing = if options.lib {
            "no library"
        } else {
            "neither a binary nor a library"
        };
        return library(manifest)?.ok_or_else(|| refuse(format!("`{package}` has {missing}")));
    }
    let default = manifest.field("default-run").and_then(Value::as_str);
    let wanted = options.bin.as_deref().or(default);
    let position = match wanted {
        Some(wanted) => binaries.iter().position(|binary| binary.name == wanted),
        None => (binaries.len() == 1).then_some(0),
    };
    if let Some(position) = position {
        return Ok(binaries.swap_remove(position));
    }
    let mut names: Vec<&str> = binaries.iter().map(|binary| &*binary.name).collect();
    names.sort_unstable();
    let names = names.join(", ");
    Err(refuse(match wanted {
        Some(_) if names.is_empty() => format!("`{package}` has no binaries"),
        Some(wanted) => format!("`{package}` has no binary named `{wanted}`; it has {names}"),
        None => format!("`{package}` has several binaries; pick one with --bin: {names}"),
    }))
}

/// The target whose root is `real_path`, which has its links followed.
pub(super) fn rooted_at(manifest: &Manifest, real_path: &Path) -> Result<Option<Target>, Error> {
    let mut targets = programs(manifest, "bin", "src/bin")?;
    targets.extend(library(manifest)?);
    for (key, folder) in [
        ("example", "examples"),
        ("test", "tests"),
        ("bench", "benches"),
    ] {
        targets.extend(programs(manifest, key, folder)?);
    }
    Ok(targets.into_iter().find(|target| {
        target.path.file_name() == real_path.file_name()
            && target
                .path
                .canonicalize()
                .is_ok_and(|path| path == real_path)
    }))
}

/// The targets in the manifest's array `key`, and those found in `folder`.
fn programs(manifest: &Manifest, key: &str, folder: &str) -> Result<Vec<Target>, Error> {
    let is_binary = key == "bin";
    let mut found = discover(&manifest.folder.join(folder));
    let main = manifest.folder.join("src/main.rs");
    if is_binary && main.is_file() {
        found.push((manifest.name.clone(), main.clone()));
    }
    let target = |name: &str, path: PathBuf, table: Option<&Value>| -> Result<Target, Error> {
        let required = strings(table.and_then(|table| table.get("required-features")));
        Ok(Target {
            kind: if is_binary {
                TargetKind::Binary
            } else {
                TargetKind::Development
            },
            name: name.to_owned(),
            path,
            edition: manifest.edition(table)?,
            required_features: required.map(str::to_owned).collect(),
        })
    };
    let mut targets: Vec<Target> = Vec::new();
    let listed = manifest.table.get(key).and_then(Value::as_array);
    for table in listed.into_iter().flatten() {
        let get = |key: &str| table.get(key).and_then(Value::as_str);
        let name = get("name").unwrap_or(&manifest.name);
        let path = match (get("path"), found.iter().find(|(found, _)| found == name)) {
            (Some(path), _) => manifest.folder.join(path),
            (None, Some((_, path))) => path.clone(),
            (None, None) if is_binary && main.is_file() => main.clone(),
            (None, None) => manifest.folder.join(format!("{folder}/{name}.rs")),
        };
        targets.push(target(name, path, Some(table))?);
    }
    let switch = format!("auto{}", if is_binary { "bins" } else { folder });
    // In edition 2015, listing one target of a kind turns the search off by default.
    let is_off_by_default = listed.is_some() && manifest.edition(None)? == Edition::E2015;
    if discovers(manifest, &switch) && !(is_off_by_default && manifest.field(&switch).is_none()) {
        found.retain(|(name, path)| {
            targets
                .iter()
                .all(|it| it.name != *name && it.path != *path)
        });
        for (name, path) in found {
            targets.push(target(&name, path, None)?);
        }
    }
    Ok(targets)
}

fn discovers(manifest: &Manifest, switch: &str) -> bool {
    manifest.field(switch) != Some(&Value::Boolean(false))
}

fn discover(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<(String, PathBuf)> = entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let (name, path) = match name.strip_suffix(".rs") {
                Some(stem) => (stem.to_owned(), entry.path()),
                None => (name, entry.path().join("main.rs")),
            };
            (!name.starts_with('.') && path.is_file()).then_some((name, path))
        })
        .collect();
    found.sort();
    found
}
