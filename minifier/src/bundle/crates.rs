//! One crate on its way into the bundle.

use crate::api::options::Edition;
use crate::text::token::{Name, Token};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The index of the crate that the others are bundled into.
pub(super) const ROOT: usize = 0;

#[derive(Default)]
pub(super) struct Crate {
    /// Empty for a file that belongs to no package.
    pub name: String,
    pub edition: Option<Edition>,
    pub tokens: Vec<Token>,
    /// The origin of each file's first token, in rising order, and the file's folder.
    pub folders: Vec<(u32, PathBuf)>,
    pub configuration: Configuration,
    pub environment: Vec<(String, String)>,
    /// The bundled crates that it depends on, under its names for them.
    pub dependencies: Vec<(Name, usize)>,
    /// The `cfg` predicate of the platforms that it is limited to.
    pub platform: Option<String>,
}

/// The `cfg` options that cargo decides for a crate.
#[derive(Default)]
pub(super) struct Configuration {
    /// `None` for a file that belongs to no package.
    pub features: Option<BTreeSet<String>>,
    pub is_dependency: bool,
}

impl Crate {
    /// The folder of the file that a token came from.
    pub fn folder_of(&self, origin: u32) -> &Path {
        let after = self.folders.partition_point(|(first, _)| *first <= origin);
        &self.folders[after.saturating_sub(1)].1
    }

    pub fn dependency(&self, name: &str) -> Option<usize> {
        let (_, index) = self.dependencies.iter().find(|(known, _)| known == name)?;
        Some(*index)
    }
}

impl Configuration {
    pub fn option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        match (name, value) {
            ("feature", Some(feature)) => Some(self.features.as_ref()?.contains(feature)),
            ("test" | "doc" | "doctest" | "docsrs", None) if self.is_dependency => Some(false),
            _ => None,
        }
    }
}
