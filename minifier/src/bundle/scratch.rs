//! An empty package outside the user's, in which cargo can resolve and build dependencies.

use super::build::Build;
use crate::api::error::Error;
use crate::process::{Scratch, toolchain};
use cargo_metadata::{Message, Metadata, MetadataCommand};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub(super) struct ScratchPackage {
    pub host: String,
    rustc: PathBuf,
    directory: Option<PathBuf>,
    prefers_compatible: bool,
    folder: PathBuf,
    target: PathBuf,
}

impl ScratchPackage {
    /// It goes into `temporary` if there is no cache to write to.
    pub fn new(build: &Build, rustc: &Path, temporary: &Path) -> Result<Self, Error> {
        let (version, host) = toolchain::version_and_host(rustc)?;
        let write = |home: PathBuf| Ok((write_package(build, &version, &home)?, home));
        let written: io::Result<(PathBuf, PathBuf)> = match cache_folder().map(write) {
            Some(Ok(cached)) => Ok(cached),
            _ => write(temporary.to_owned()),
        };
        let (folder, home) = written.map_err(unusable_folder)?;
        Ok(Self {
            host,
            rustc: rustc.to_owned(),
            directory: build.directory.clone(),
            prefers_compatible: build.prefers_compatible,
            folder,
            target: home.join("target"),
        })
    }

    /// Where the program's own dependencies are built, as opposed to those of macros and scripts.
    pub fn product_folder(&self) -> PathBuf {
        self.target.join(&self.host)
    }

    /// The standard output of a cargo command, which reads the user's configuration.
    pub fn cargo(&self, arguments: &[&str]) -> Result<String, Error> {
        let mut command = toolchain::cargo(&self.rustc);
        command
            .args(arguments)
            .args(["--quiet", "--color=never", "--manifest-path"])
            .arg(self.folder.join("Cargo.toml"))
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_BUILD_BUILD_DIR", &self.target);
        if self.prefers_compatible {
            command.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
        }
        toolchain::output("cargo", &mut command, self.directory.as_deref())
    }

    pub fn metadata(&self) -> Result<Metadata, Error> {
        let arguments = [
            "metadata",
            "--format-version=1",
            "--filter-platform",
            &self.host,
        ];
        MetadataCommand::parse(self.cargo(&arguments)?).map_err(|error| Error::Toolchain {
            message: format!("cannot read the output of `cargo metadata`: {error}"),
        })
    }

    /// The messages of `cargo build` or `cargo check`.
    pub fn build(&self, arguments: &[&str]) -> Result<Vec<Message>, Error> {
        let format = ["--message-format=json-render-diagnostics"];
        let output = self.cargo(&[arguments, &format].concat())?;
        Ok(Message::parse_stream(output.as_bytes()).flatten().collect())
    }
}

/// Writes the package under `home`, unless it is there already. Reusing it keeps the versions that
/// cargo chose, so a later run needs no network. Each toolchain has its own, since an older cargo
/// cannot read a newer one's lock file.
fn write_package(build: &Build, toolchain: &str, home: &Path) -> io::Result<PathBuf> {
    let manifest = build.manifest.to_string();
    let lock = (build.lockfile.as_ref()).and_then(|path| fs::read_to_string(path).ok());
    let key = (&manifest, &lock, toolchain, &build.directory);
    let hash = rustc_hash::FxBuildHasher.hash_one((key, build.prefers_compatible));
    let packages = home.join("packages");
    let package = packages.join(format!("{hash:016x}"));
    fs::create_dir_all(&packages)?;
    // Another run may be writing the same package, so it appears whole or not at all.
    let draft = Scratch::inside(&packages)?;
    fs::write(draft.path().join("Cargo.toml"), manifest)?;
    fs::write(draft.path().join("lib.rs"), "")?;
    if let Some(lock) = lock {
        // A judge's cargo before 1.78 refuses format 4, which differs only in escaping git URLs.
        let lock = match lock.contains('%') {
            true => lock,
            false => (lock.replace("\r\n", "\n")).replacen("\nversion = 4\n", "\nversion = 3\n", 1),
        };
        fs::write(draft.path().join("Cargo.lock"), lock)?;
    }
    match fs::rename(draft.path(), &package) {
        Err(error) if !package.is_dir() => Err(error),
        _ => Ok(package),
    }
}

pub(super) fn unusable_folder(error: io::Error) -> Error {
    Error::Toolchain {
        message: format!("cannot use a scratch folder for cargo: {error}"),
    }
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
