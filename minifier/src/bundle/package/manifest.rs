//! A package's manifest, with what it inherits from its workspace.

use super::files::{MANIFEST, ManifestFile, ManifestFiles, absolute, entries, normalized};
use crate::api::error::Error;
use crate::api::version::RustVersion;
use crate::bundle::refuse;
use cargo_toml::{DependencyDetail, DepsSet, Edition, Resolver};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use toml::{Table, Value};

pub(in crate::bundle) struct Manifest {
    pub name: String,
    /// As the user would write it, for messages.
    pub folder: PathBuf,
    pub content: cargo_toml::Manifest,
    pub file: Rc<ManifestFile>,
    /// The root of the workspace, which may be the package's own manifest.
    pub workspace: Rc<ManifestFile>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::bundle) enum DependencyKind {
    Normal,
    Development,
    Build,
}

#[derive(Clone)]
pub(in crate::bundle) struct Dependency {
    pub key: String,
    pub kind: DependencyKind,
    /// The key of the `[target]` table that it stands in.
    pub platform: Option<String>,
    pub detail: DependencyDetail,
    /// The folder of a path dependency.
    pub folder: Option<PathBuf>,
}

impl Manifest {
    pub fn read(folder: &Path, files: &mut ManifestFiles) -> Result<Self, Error> {
        let file = files.read(folder)?;
        let workspace = files.workspace_of(&file);
        Self::complete(folder, file, workspace)
    }

    /// A manifest that stands in no workspace: a published one, or a script's.
    pub fn alone(folder: &Path, file: Rc<ManifestFile>) -> Result<Self, Error> {
        Self::complete(folder, Rc::clone(&file), file)
    }

    fn complete(
        folder: &Path,
        file: Rc<ManifestFile>,
        workspace: Rc<ManifestFile>,
    ) -> Result<Self, Error> {
        let path = folder.join(MANIFEST);
        let mut content = file.content.clone();
        let Some(package) = &mut content.package else {
            let problem = match content.workspace {
                Some(_) => "is a workspace, not a package; give the folder of one of its members",
                None => "names no package",
            };
            return Err(refuse(format!("{} {problem}", path.display())));
        };
        let name = package.name.clone();
        // Only the search gives a listed target its path. `targets` drops what else it finds.
        (package.autobins, package.autoexamples) = (true, true);
        (package.autotests, package.autobenches) = (true, true);
        let root = (&workspace.content, &*workspace.folder);
        (content.complete_from_path_and_workspace(&path, Some(root))).map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            refuse(format!("{}: {cause}", path.display()))
        })?;
        Ok(Self {
            name,
            folder: folder.to_owned(),
            content,
            file,
            workspace,
        })
    }

    pub fn package(&self) -> &cargo_toml::Package {
        self.content.package()
    }

    pub fn rust_version(&self) -> Option<RustVersion> {
        RustVersion::parse(self.package().rust_version()?)
    }

    pub fn build_script(&self) -> Option<PathBuf> {
        let path = self.folder.join(self.package().build.as_ref()?.as_path()?);
        path.is_file().then_some(path)
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        let all = &self.content;
        let common = [
            &all.dependencies,
            &all.dev_dependencies,
            &all.build_dependencies,
        ];
        let limited = all.target.iter().map(|(platform, it)| {
            let sets = [
                &it.dependencies,
                &it.dev_dependencies,
                &it.build_dependencies,
            ];
            (Some(platform), sets)
        });
        let kinds = [
            DependencyKind::Normal,
            DependencyKind::Development,
            DependencyKind::Build,
        ];
        let mut dependencies: Vec<Dependency> = Vec::new();
        for (platform, sets) in std::iter::once((None, common)).chain(limited) {
            for (kind, set) in kinds.into_iter().zip::<[&DepsSet; 3]>(sets) {
                dependencies.extend(set.iter().map(|(key, declared)| {
                    let detail = declared.clone().detail_mut().clone();
                    let path = detail.path.as_ref();
                    let mut dependency = Dependency {
                        key: key.clone(),
                        kind,
                        platform: platform.cloned(),
                        folder: path.map(|path| normalized(&self.folder.join(path))),
                        detail,
                    };
                    dependency.add_features(&[]);
                    dependency
                }));
            }
        }
        dependencies
    }

    pub fn resolver(&self) -> Resolver {
        let root = &self.workspace.content;
        let package = root.package.as_ref();
        let workspace = root.workspace.as_ref();
        let shared_edition = || workspace?.package.as_ref()?.edition;
        let edition = package.and_then(|it| it.edition.get().ok().copied().or_else(shared_edition));
        let chosen = (workspace.and_then(|it| it.resolver)).or(package.and_then(|it| it.resolver));
        chosen.unwrap_or(match edition {
            None | Some(Edition::E2015 | Edition::E2018) => Resolver::V1,
            Some(Edition::E2021) => Resolver::V2,
            Some(_) => Resolver::V3,
        })
    }

    pub fn lockfile(&self) -> PathBuf {
        self.workspace.folder.join("Cargo.lock")
    }

    /// The workspace's `[patch]` and `[replace]` tables, with absolute paths.
    pub fn overrides(&self) -> Table {
        let anchored = |overrides: Option<&Value>| -> Value {
            let anchor = |(key, value): (&String, &Value)| {
                let mut value = value.clone();
                if let Some(Value::String(path)) = value.get_mut("path") {
                    *path = self.workspace.folder.join(&*path).display().to_string();
                }
                (key.clone(), value)
            };
            entries(overrides).map(anchor).collect::<Table>().into()
        };
        let table = &self.workspace.table;
        let patches: Table = entries(table.get("patch"))
            .map(|(source, patches)| (source.clone(), anchored(Some(patches))))
            .collect();
        let mut overrides = Table::new();
        overrides.insert("patch".to_owned(), patches.into());
        overrides.insert("replace".to_owned(), anchored(table.get("replace")));
        overrides.retain(|_, value| entries(Some(value)).next().is_some());
        overrides
    }

    /// The variables that cargo sets for each of the package's crates.
    pub fn environment(&self) -> Vec<(String, String)> {
        let package = self.package();
        let (version, folder) = (package.version(), &self.file.folder);
        let text = |value: Option<&str>| value.unwrap_or_default().to_owned();
        let path = |value: Option<&Path>| text(value.and_then(Path::to_str));
        let variables = [
            ("PKG_NAME", self.name.clone()),
            ("PKG_VERSION", version.to_string()),
            ("PKG_VERSION_MAJOR", version.major.to_string()),
            ("PKG_VERSION_MINOR", version.minor.to_string()),
            ("PKG_VERSION_PATCH", version.patch.to_string()),
            ("PKG_VERSION_PRE", version.pre.to_string()),
            ("PKG_AUTHORS", package.authors().join(":")),
            ("PKG_DESCRIPTION", text(package.description())),
            ("PKG_HOMEPAGE", text(package.homepage())),
            ("PKG_REPOSITORY", text(package.repository())),
            ("PKG_LICENSE", text(package.license())),
            ("PKG_LICENSE_FILE", path(package.license_file())),
            ("PKG_RUST_VERSION", text(package.rust_version())),
            ("PKG_README", path(package.readme().as_path())),
            ("MANIFEST_DIR", path(Some(folder))),
            ("MANIFEST_PATH", path(Some(&folder.join(MANIFEST)))),
        ];
        (variables.map(|(key, value)| (format!("CARGO_{key}"), value))).to_vec()
    }
}

impl Dependency {
    pub fn package(&self) -> &str {
        self.detail.package.as_deref().unwrap_or(&self.key)
    }

    pub fn is_renamed(&self) -> bool {
        self.detail.package.is_some()
    }

    pub fn add_features(&mut self, more: &[String]) {
        let features = &mut self.detail.features;
        features.extend_from_slice(more);
        features.sort_unstable();
        features.dedup();
        self.detail.default_features |= features.iter().any(|it| it == "default");
        features.retain(|it| it != "default");
    }

    /// Turns on what another use of the same crate asks for.
    pub fn unify(&mut self, other: &Self) {
        self.add_features(&other.detail.features);
        self.detail.default_features |= other.detail.default_features;
        self.detail.optional &= other.detail.optional;
    }

    /// Adds it to the manifest of a package that stands elsewhere.
    pub fn write_into(&self, manifest: &mut Table) {
        let mut detail = self.detail.clone();
        detail.path = (self.folder.as_ref()).map(|it| absolute(it).display().to_string());
        let mut table = manifest;
        if let Some(platform) = &self.platform {
            table = subtable(subtable(table, "target"), platform);
        }
        let kind = match self.kind {
            DependencyKind::Normal => "dependencies",
            DependencyKind::Development => "dev-dependencies",
            DependencyKind::Build => "build-dependencies",
        };
        let detail = Value::try_from(detail).expect("it was read from TOML");
        subtable(table, kind).insert(self.key.clone(), detail);
    }
}

pub(super) fn subtable<'t>(table: &'t mut Table, key: &str) -> &'t mut Table {
    let value = table.entry(key).or_insert_with(|| Table::new().into());
    value.as_table_mut().expect("only tables are put here")
}
