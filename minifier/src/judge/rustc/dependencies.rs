//! Has cargo build the registry dependencies once, outside the user's package.

use super::{scratch_error, toolchain};
use crate::api::error::Error;
use crate::bundle::Build;
use serde_json::Value;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use toml::Table;

/// The arguments with which `rustc` finds the dependencies. They are built, not just checked,
/// because rustc prints MIR only if the crates it loads hold theirs.
pub(super) fn prepare(build: &Build, rustc: &Path, scratch: &Path) -> Result<Vec<OsString>, Error> {
    let cached = cache_folder().and_then(|cache| Some((write_package(build, &cache).ok()?, cache)));
    let (package, home) = match cached {
        Some(cached) => cached,
        None => {
            let package = write_package(build, scratch).map_err(scratch_error)?;
            (package, scratch.to_owned())
        }
    };
    let host = toolchain::host(rustc)?;
    let target = home.join("target");
    let cargo = |arguments: &[&str]| {
        let mut command = toolchain::cargo(rustc);
        command
            .args(arguments)
            .args(["--quiet", "--color=never", "--manifest-path"])
            .arg(package.join("Cargo.toml"))
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target);
        toolchain::output("cargo", &mut command, build.directory.as_deref())
    };
    let format = "--message-format=json-render-diagnostics";
    let messages = cargo(&["build", format, "--target", &host])?;
    let metadata = cargo(&["metadata", "--format-version=1", "--filter-platform", &host])?;
    let metadata: Value = serde_json::from_str(&metadata).map_err(|error| Error::Toolchain {
        message: format!("cannot read the output of `cargo metadata`: {error}"),
    })?;
    Ok(arguments(&messages, &metadata, &target.join(host)))
}

fn arguments(messages: &str, metadata: &Value, target_folder: &Path) -> Vec<OsString> {
    let resolve = &metadata["resolve"];
    let root = elements(&resolve["nodes"]).find(|node| node["id"] == resolve["root"]);
    let direct: Vec<&Value> = elements(&root.unwrap_or(&Value::Null)["deps"]).collect();
    let mut arguments: BTreeSet<String> = BTreeSet::new();
    for line in messages.lines() {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        let has_kind = |wanted: &str| elements(&message["target"]["kind"]).any(|it| it == wanted);
        if has_kind("custom-build") || message["package_id"] == resolve["root"] {
            continue;
        }
        for file in elements(&message["filenames"]).filter_map(Value::as_str) {
            let folder = Path::new(file).parent().unwrap_or(target_folder);
            arguments.insert(format!("-Ldependency={}", folder.display()));
            // A crate that a procedural macro uses too is built twice.
            let is_loadable = if has_kind("proc-macro") {
                file.ends_with(env::consts::DLL_SUFFIX)
            } else {
                folder.starts_with(target_folder)
                    && (file.ends_with(".rlib") || file.ends_with(".rmeta"))
            };
            let names = direct
                .iter()
                .filter(|dependency| is_loadable && dependency["pkg"] == message["package_id"])
                .filter_map(|dependency| dependency["name"].as_str());
            arguments.extend(names.map(|name| format!("--extern={name}={file}")));
        }
    }
    arguments.into_iter().map(OsString::from).collect()
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// Writes an empty package with the dependencies under `home`, unless it is there already.
/// Reusing it keeps the versions that cargo chose, so a later run needs no network.
fn write_package(build: &Build, home: &Path) -> io::Result<PathBuf> {
    let manifest = manifest(build).to_string();
    let lock = build.lockfile.as_ref().and_then(|path| fs::read(path).ok());
    let hash = rustc_hash::FxBuildHasher.hash_one((&manifest, &lock));
    let packages = home.join("packages");
    let package = packages.join(format!("{hash:016x}"));
    fs::create_dir_all(&packages)?;
    // Another run may be writing the same package, so it appears whole or not at all.
    let draft = tempfile::tempdir_in(&packages)?;
    fs::write(draft.path().join("Cargo.toml"), manifest)?;
    fs::write(draft.path().join("lib.rs"), "")?;
    if let Some(lock) = lock {
        fs::write(draft.path().join("Cargo.lock"), lock)?;
    }
    match fs::rename(draft.path(), &package) {
        Err(error) if !package.is_dir() => Err(error),
        _ => Ok(package),
    }
}

fn manifest(build: &Build) -> Table {
    let mut manifest: Table = toml::toml! {
        package = { name = "halfkilo-dependencies", version = "0.0.0", edition = "2021" }
        lib = { path = "lib.rs" }
        profile = { dev = { debug = false, incremental = false } }
        [workspace]
    };
    manifest.insert("patch".to_owned(), build.patches.clone().into());
    for dependency in &build.dependencies {
        let mut table = &mut manifest;
        if let Some(platform) = &dependency.platform {
            table = subtable(subtable(table, "target"), platform);
        }
        let specification = dependency.specification.clone().into();
        subtable(table, "dependencies").insert(dependency.key.clone(), specification);
    }
    manifest
}

fn subtable<'t>(table: &'t mut Table, key: &str) -> &'t mut Table {
    let value = table.entry(key).or_insert_with(|| Table::new().into());
    value.as_table_mut().expect("only tables are put here")
}

fn cache_folder() -> Option<PathBuf> {
    let folder = |variable: &str| {
        let path = env::var_os(variable).map(PathBuf::from);
        path.filter(|path| path.is_absolute())
    };
    let system_cache = || match env::consts::OS {
        "windows" => folder("LOCALAPPDATA"),
        "macos" => Some(folder("HOME")?.join("Library/Caches")),
        _ => Some(folder("HOME")?.join(".cache")),
    };
    let cache = folder("XDG_CACHE_HOME").or_else(system_cache)?;
    Some(cache.join("halfkilo"))
}
