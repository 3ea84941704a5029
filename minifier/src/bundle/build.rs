//! What a compiler needs, besides the tokens, to build a bundle as cargo would.

use super::package::manifest::Manifest;
use crate::api::options::Options;
use cargo_toml::Resolver;
use std::path::PathBuf;
use toml::Table;

#[derive(Default)]
pub(crate) struct Build {
    /// Where cargo and rustup look for their configuration. `None` is the current folder.
    pub directory: Option<PathBuf>,
    /// The keys of the dependencies that stay references.
    pub dependencies: Vec<String>,
    /// The manifest of an empty package that has them.
    pub manifest: Table,
    pub lockfile: Option<PathBuf>,
    /// Without a lock file, cargo is to choose versions that the manifest's `rust-version` takes.
    pub prefers_compatible: bool,
    /// The variables that cargo sets, which procedural macros may read.
    pub environment: Vec<(String, String)>,
    /// The flags of cargo's build without which the bundle may not compile.
    pub flags: Vec<String>,
    pub is_proc_macro: bool,
    /// Each crate that changed edition, which can be why the bundle does not compile.
    pub migrations: Vec<String>,
}

impl Build {
    /// A build that chooses versions and features as one of `root` does, with no dependencies yet.
    pub(super) fn within(root: &Manifest, options: &Options) -> Self {
        let mut package: Table = toml::toml! {
            name = "halfkilo-dependencies"
            version = "0.0.0"
            edition = "2018"
        };
        let asked = options.rust_version.map(|version| version.to_string());
        if let Some(version) = asked.as_deref().or(root.package().rust_version()) {
            package.insert("rust-version".to_owned(), version.into());
        }
        if root.resolver() != Resolver::V1 {
            let resolver = (root.resolver() as u8).to_string();
            package.insert("resolver".to_owned(), resolver.into());
        }
        let mut manifest: Table = toml::toml! {
            package = package
            lib = { path = "lib.rs" }
            profile = { dev = { debug = false, incremental = false } }
            [workspace]
        };
        manifest.extend(root.overrides());
        Self {
            directory: Some(root.file.folder.clone()),
            manifest,
            lockfile: Some(root.lockfile()),
            prefers_compatible: asked.is_some(),
            ..Self::default()
        }
    }
}
