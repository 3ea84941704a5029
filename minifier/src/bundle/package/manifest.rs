//! Reads a `Cargo.toml`, with what it inherits from its workspace.

use crate::api::error::Error;
use crate::api::options::Edition;
use crate::bundle::refuse;
use crate::text::source::read_limited;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub(in crate::bundle) const MANIFEST: &str = "Cargo.toml";

pub(in crate::bundle) struct Manifest {
    pub name: String,
    /// As the user would write it, for messages.
    pub folder: PathBuf,
    /// Absolute, with links followed.
    pub real_folder: PathBuf,
    pub table: Table,
    /// The folder and manifest of the workspace, which may be the package's own.
    workspace: (PathBuf, Table),
}

#[derive(Clone)]
pub(in crate::bundle) struct Dependency {
    pub key: String,
    /// The key of the `[target]` table that it stands in.
    pub platform: Option<String>,
    /// In table form, with nothing left to inherit.
    pub specification: Table,
    /// The folder of a path dependency.
    pub folder: Option<PathBuf>,
    pub is_development: bool,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(MANIFEST);
        let table = read_table(&path)?;
        let Some(name) = text(&table, &["package", "name"]).map(str::to_owned) else {
            let problem = if table.contains_key("workspace") {
                "is a workspace, not a package; give the folder of one of its members"
            } else {
                "names no package"
            };
            return Err(refuse(format!("{} {problem}", path.display())));
        };
        let real_folder = folder.join(".").canonicalize();
        let real_folder = real_folder.map_err(|source| Error::Read { path, source })?;
        Ok(Self {
            name,
            folder: folder.to_owned(),
            workspace: find_workspace(&real_folder, &table),
            real_folder,
            table,
        })
    }

    /// A key of `[package]`.
    pub fn field(&self, key: &str) -> Option<&Value> {
        let value = find(&self.table, &["package", key])?;
        match value.get("workspace") {
            Some(_) => find(&self.workspace.1, &["workspace", "package", key]),
            None => Some(value),
        }
    }

    /// The edition of a target, given its table.
    pub fn edition(&self, target: Option<&Value>) -> Result<Edition, Error> {
        let own = target.and_then(|target| target.get("edition"));
        let year = own.or(self.field("edition")).and_then(Value::as_str);
        let year = year.unwrap_or("2015");
        Edition::from_year(year)
            .ok_or_else(|| refuse(format!("`{}` has the unknown edition {year}", self.name)))
    }

    pub fn dependencies(&self, with_development: bool) -> Vec<Dependency> {
        let kinds = ["dependencies", "dev-dependencies", "dev_dependencies"];
        let kinds = &kinds[..if with_development { 3 } else { 1 }];
        let platforms = entries(self.table.get("target"))
            .filter_map(|(platform, value)| Some((Some(platform), value.as_table()?)));
        let mut dependencies = Vec::new();
        for (platform, table) in std::iter::once((None, &self.table)).chain(platforms) {
            for &kind in kinds {
                dependencies.extend(entries(table.get(kind)).map(|(key, value)| Dependency {
                    platform: platform.cloned(),
                    is_development: kind != "dependencies",
                    ..self.dependency(key, value)
                }));
            }
        }
        dependencies
    }

    fn dependency(&self, key: &str, value: &Value) -> Dependency {
        let mut specification = in_table_form(value);
        let mut base = &self.folder;
        if specification.remove("workspace").is_some()
            && let Some(shared) = find(&self.workspace.1, &["workspace", "dependencies", key])
        {
            let own = std::mem::replace(&mut specification, in_table_form(shared));
            merge_features(&mut specification, &own, false);
            specification.extend(own.into_iter().filter(|(key, _)| key == "optional"));
            base = &self.workspace.0;
        }
        Dependency {
            key: key.to_owned(),
            platform: None,
            is_development: false,
            folder: text(&specification, &["path"]).map(|path| base.join(path)),
            specification,
        }
    }

    pub fn lockfile(&self) -> PathBuf {
        self.workspace.0.join("Cargo.lock")
    }

    /// The workspace's `[patch]` table, with absolute paths.
    pub fn patches(&self) -> Table {
        let (folder, workspace) = &self.workspace;
        let absolute = |(key, patch): (&String, &Value)| {
            let mut patch = in_table_form(patch);
            if let Some(Value::String(path)) = patch.get_mut("path") {
                *path = folder.join(&*path).display().to_string();
            }
            (key.clone(), Value::Table(patch))
        };
        entries(workspace.get("patch"))
            .map(|(source, patches)| {
                let patches: Table = entries(Some(patches)).map(absolute).collect();
                (source.clone(), Value::Table(patches))
            })
            .collect()
    }

    /// The rustc lints that `[lints]` sets to `allow` or `warn`.
    pub fn relaxed_lints(&self) -> impl Iterator<Item = &str> {
        let lints = match find(&self.table, &["lints", "workspace"]) {
            Some(_) => find(&self.workspace.1, &["workspace", "lints", "rust"]),
            None => find(&self.table, &["lints", "rust"]),
        };
        entries(lints).filter_map(|(lint, setting)| {
            let level = setting.get("level").unwrap_or(setting).as_str()?;
            matches!(level, "allow" | "warn").then_some(lint.as_str())
        })
    }

    /// The variables that cargo sets for each of the package's crates.
    pub fn environment(&self) -> Vec<(String, String)> {
        let field = |key: &str| self.field(key).and_then(Value::as_str);
        let version = field("version").unwrap_or("0.0.0");
        let without_build = version.split('+').next().unwrap_or_default();
        let (numbers, pre) = without_build.split_once('-').unwrap_or((without_build, ""));
        let authors: Vec<&str> = strings(self.field("authors")).collect();
        let authors = authors.join(":");
        let found_readme = ["README.md", "README.txt", "README"]
            .into_iter()
            .find(|name| self.folder.join(name).is_file());
        let readme = match self.field("readme") {
            Some(Value::Boolean(true)) => Some("README.md"),
            Some(value) => value.as_str(),
            None => found_readme,
        };
        let plain = [
            "name",
            "description",
            "homepage",
            "repository",
            "license",
            "license-file",
            "rust-version",
        ];
        let parts = ["version-major", "version-minor", "version-patch"];
        let folder = &self.real_folder;
        let paths = [("DIR", folder.clone()), ("PATH", folder.join(MANIFEST))];
        (plain
            .map(|key| (key, field(key).unwrap_or_default()))
            .into_iter())
        .chain(parts.into_iter().zip(numbers.split('.')))
        .chain([("version", version), ("version-pre", pre)])
        .chain([
            ("authors", &*authors),
            ("readme", readme.unwrap_or_default()),
        ])
        .map(|(key, value)| {
            let key = key.to_uppercase().replace('-', "_");
            (format!("CARGO_PKG_{key}"), value.to_owned())
        })
        .chain(
            paths.map(|(key, path)| (format!("CARGO_MANIFEST_{key}"), path.display().to_string())),
        )
        .collect()
    }
}

impl Dependency {
    pub fn package(&self) -> &str {
        text(&self.specification, &["package"]).unwrap_or(&self.key)
    }

    pub fn is_renamed(&self) -> bool {
        self.specification.contains_key("package")
    }

    pub fn is_optional(&self) -> bool {
        self.specification.get("optional") == Some(&Value::Boolean(true))
    }

    pub fn has_default_features(&self) -> bool {
        self.specification.get("default-features") != Some(&Value::Boolean(false))
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        strings(self.specification.get("features"))
    }

    pub fn add_feature(&mut self, feature: &str) {
        let features = Table::from_iter([("features".to_owned(), vec![feature].into())]);
        merge_features(&mut self.specification, &features, false);
    }

    /// Turns on the features that another use of the same crate asks for.
    pub fn unify(&mut self, other: &Self) {
        merge_features(&mut self.specification, &other.specification, true);
    }
}

fn merge_features(specification: &mut Table, other: &Table, defaults_if_unsaid: bool) {
    let defaults = other.get("default-features").and_then(Value::as_bool);
    if defaults.unwrap_or(defaults_if_unsaid) {
        specification.remove("default-features");
    }
    let mut features: Vec<&str> = strings(specification.get("features")).collect();
    features.extend(strings(other.get("features")));
    features.sort_unstable();
    features.dedup();
    let features = Value::from(features);
    specification.insert("features".to_owned(), features);
}

fn in_table_form(dependency: &Value) -> Table {
    match dependency {
        Value::Table(table) => table
            .iter()
            .map(|(key, value)| (key.replace('_', "-"), value.clone()))
            .collect(),
        version => Table::from_iter([("version".to_owned(), version.clone())]),
    }
}

fn find_workspace(folder: &Path, table: &Table) -> (PathBuf, Table) {
    let named = text(table, &["package", "workspace"]).map(|path| folder.join(path));
    let above = folder.ancestors().skip(1).map(Path::to_owned);
    let mut candidates = named.into_iter().chain(above).filter_map(|root| {
        let workspace = read_table(&root.join(MANIFEST)).ok()?;
        let is_excluded = strings(workspace.get("workspace")?.get("exclude"))
            .any(|excluded| folder.starts_with(root.join(excluded)));
        (!is_excluded).then_some((root, workspace))
    });
    let outer = (!table.contains_key("workspace")).then(|| candidates.next());
    outer
        .flatten()
        .unwrap_or_else(|| (folder.to_owned(), table.clone()))
}

pub(super) fn read_table(path: &Path) -> Result<Table, Error> {
    let bytes = read_limited(path)?;
    let text = String::from_utf8_lossy(&bytes);
    text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let (path, problem) = (path.display(), error.message());
        refuse(format!("{path}:{line} is not valid TOML: {problem}"))
    })
}

pub(super) fn find<'t>(table: &'t Table, keys: &[&str]) -> Option<&'t Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}

pub(super) fn text<'t>(table: &'t Table, keys: &[&str]) -> Option<&'t str> {
    find(table, keys)?.as_str()
}

pub(super) fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

pub(super) fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    let elements = array.and_then(Value::as_array).into_iter().flatten();
    elements.filter_map(Value::as_str)
}
