//! What a compiler needs, besides the tokens, to build a bundle as cargo would.

use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct Build {
    /// Where cargo and rustup look for their configuration. `None` is the current folder.
    pub directory: Option<PathBuf>,
    pub dependencies: Vec<RegistryDependency>,
    pub lockfile: Option<PathBuf>,
    /// The workspace's `[patch]` table, with absolute paths.
    pub patches: toml::Table,
    /// The variables that cargo sets, which procedural macros may read.
    pub environment: Vec<(String, String)>,
    pub is_proc_macro: bool,
    /// Each crate that changed edition, which can be why the bundle does not compile.
    pub migrations: Vec<String>,
}

/// A dependency that stays a reference.
pub(crate) struct RegistryDependency {
    /// Its key in a manifest.
    pub key: String,
    /// The platform that it is limited to, as the key of a `[target]` table.
    pub platform: Option<String>,
    /// Its value in a manifest, with features merged and nothing left to inherit.
    pub specification: toml::Table,
}
