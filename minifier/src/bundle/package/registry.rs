//! The dependencies that stay references.

use super::manifest::{Dependency, Manifest, text};
use crate::api::error::Error;
use crate::bundle::build::{Build, RegistryDependency};
use crate::bundle::mentions::Mentions;
use crate::bundle::refuse;

/// The registry dependencies of all the bundled packages, as if one manifest held them.
#[derive(Default)]
pub(in crate::bundle) struct Registry {
    dependencies: Vec<Dependency>,
    /// What the code calls those that it mentions.
    pub names: Vec<String>,
    pub warnings: Vec<String>,
}

impl Registry {
    /// From the dependencies that the bundled packages declare.
    pub fn declared(declared: Vec<&Dependency>, mentions: &mut Mentions) -> Result<Self, Error> {
        for dependency in &declared {
            if let Some(name) = name_in_code(dependency, mentions) {
                mentions.explain(&name);
            }
        }
        let mut registry = Self::default();
        let has_unknown_crate = mentions.has_unknown_crate();
        for dependency in declared {
            // Contest templates list dozens of crates, and building the idle ones takes minutes.
            // One may still be there for its features, or under a library name of its own.
            let may_matter = has_unknown_crate || dependency.features().next().is_some();
            if name_in_code(dependency, mentions).is_some()
                || (may_matter && !dependency.is_development)
            {
                registry.add(dependency, mentions)?;
            }
        }
        Ok(registry)
    }

    /// Takes from a nearby package what a file that is none of its targets mentions.
    pub fn borrowed(manifest: &Manifest, mentions: &Mentions) -> Result<Self, Error> {
        let mut registry = Self::default();
        for dependency in manifest.dependencies(true) {
            if dependency.folder.is_none() && name_in_code(&dependency, mentions).is_some() {
                registry.add(&dependency, mentions)?;
            }
        }
        Ok(registry)
    }

    fn add(&mut self, dependency: &Dependency, mentions: &Mentions) -> Result<(), Error> {
        let name = name_in_code(dependency, mentions);
        let mut namesakes = (self.dependencies.iter_mut()).filter(|it| it.key == dependency.key);
        match namesakes.find(|known| known.platform == dependency.platform) {
            Some(known) if can_be_one_crate(known, dependency) => known.unify(dependency),
            Some(_) if name.is_none() => {}
            Some(known) => {
                let [first, second] =
                    [&*known, dependency].map(|it| format!("{} {}", it.package(), requirement(it)));
                return Err(refuse(format!(
                    "one file cannot use both {first} and {second} under the name `{}`",
                    dependency.key
                )));
            }
            None => self.dependencies.push(dependency.clone()),
        }
        if let Some(name) = name.filter(|name| !self.names.contains(name)) {
            let package = dependency.package();
            if package != dependency.key {
                let warning =
                    format!("the output calls the crate `{package}` by the name `{name}`");
                self.warnings.push(warning);
            }
            self.names.push(name);
        }
        Ok(())
    }

    /// How to build with these dependencies in the workspace of `manifest`.
    pub fn build(&self, manifest: &Manifest) -> Build {
        let required = |dependency: &Dependency| {
            let mut specification = dependency.specification.clone();
            specification.remove("optional");
            RegistryDependency {
                key: dependency.key.clone(),
                platform: dependency.platform.clone(),
                specification,
            }
        };
        Build {
            directory: Some(manifest.real_folder.clone()),
            dependencies: self.dependencies.iter().map(required).collect(),
            lockfile: Some(manifest.lockfile()),
            patches: manifest.patches(),
            ..Build::default()
        }
    }
}

/// Only a crate's own manifest gives its library's name, so the customary forms are tried:
/// `ac-library-rs` is `ac_library`, and `md-5` is `md5`.
fn name_in_code(dependency: &Dependency, mentions: &Mentions) -> Option<String> {
    let key = dependency.key.replace('-', "_");
    if mentions.contains(&key) {
        return Some(key);
    }
    let joined = key.replace('_', "");
    let forms = [
        key.strip_suffix("_rs"),
        key.strip_suffix("_rust"),
        key.strip_prefix("rust_"),
        Some(&joined),
    ];
    let form = forms.into_iter().flatten().find(|it| mentions.contains(it));
    form.filter(|_| !dependency.is_renamed()).map(str::to_owned)
}

fn requirement(dependency: &Dependency) -> &str {
    text(&dependency.specification, &["version"]).unwrap_or("*")
}

fn can_be_one_crate(first: &Dependency, second: &Dependency) -> bool {
    // The numbers up to the first that is not zero; a range gives none.
    let series = |dependency: &Dependency| {
        let numbers = requirement(dependency).trim_start_matches(['^', '=', '~', ' ']);
        let mut numbers: Vec<u64> = numbers.split('.').map_while(|it| it.parse().ok()).collect();
        numbers.truncate(numbers.iter().take_while(|&&number| number == 0).count() + 1);
        numbers
    };
    first.package() == second.package()
        && std::iter::zip(series(first), series(second)).all(|(first, second)| first == second)
}
