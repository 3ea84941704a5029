//! Which path dependencies and features cargo would turn on.

use super::manifest::{Dependency, Manifest, entries, find, strings};
use super::targets::{Target, TargetKind};
use crate::api::error::Error;
use std::collections::BTreeSet;

/// A package that is read from disk.
pub(in crate::bundle) struct Package {
    pub manifest: Manifest,
    pub features: BTreeSet<String>,
    pub edges: Vec<Edge>,
}

pub(in crate::bundle) struct Edge {
    pub dependency: Dependency,
    pub is_active: bool,
    /// The index of the package of an active path dependency.
    pub package: Option<usize>,
}

/// The package of `target`, first, and all that it reaches by path.
pub(in crate::bundle) fn resolve(
    manifest: Manifest,
    target: &Target,
    keep_tests: bool,
) -> Result<Vec<Package>, Error> {
    let mut resolver = Resolver::default();
    resolver.add(
        manifest,
        keep_tests || target.kind == TargetKind::Development,
    );
    resolver.request(0, "default");
    for feature in &target.required_features {
        resolver.request(0, feature);
    }
    while let Some(step) = resolver.steps.pop() {
        match step {
            Step::Feature(package, feature) => resolver.enable(package, &feature),
            Step::Activate(package, edge) => resolver.activate(package, edge)?,
        }
    }
    Ok(resolver.packages)
}

enum Step {
    Feature(usize, String),
    Activate(usize, usize),
}

#[derive(Default)]
struct Resolver {
    packages: Vec<Package>,
    steps: Vec<Step>,
}

impl Resolver {
    fn add(&mut self, manifest: Manifest, with_development: bool) -> usize {
        let package = self.packages.len();
        let mut edges: Vec<Edge> = Vec::new();
        for dependency in manifest.dependencies(with_development) {
            if !dependency.is_optional() {
                self.steps.push(Step::Activate(package, edges.len()));
            }
            edges.push(Edge {
                dependency,
                is_active: false,
                package: None,
            });
        }
        self.packages.push(Package {
            manifest,
            features: BTreeSet::new(),
            edges,
        });
        package
    }

    fn request(&mut self, package: usize, feature: &str) {
        self.steps.push(Step::Feature(package, feature.to_owned()));
    }

    fn activate(&mut self, package: usize, position: usize) -> Result<(), Error> {
        let edge = &mut self.packages[package].edges[position];
        if std::mem::replace(&mut edge.is_active, true) {
            return Ok(());
        }
        let dependency = edge.dependency.clone();
        let Some(folder) = &dependency.folder else {
            return Ok(());
        };
        let real_folder = folder.canonicalize().ok();
        let known = (self.packages.iter())
            .position(|known| Some(&known.manifest.real_folder) == real_folder.as_ref());
        let reached = match known {
            Some(known) => known,
            None => self.add(Manifest::read(folder)?, false),
        };
        self.packages[package].edges[position].package = Some(reached);
        let default = dependency.has_default_features().then_some("default");
        for feature in dependency.features().chain(default) {
            self.request(reached, feature);
        }
        Ok(())
    }

    fn enable(&mut self, index: usize, feature: &str) {
        if let Some(key) = feature.strip_prefix("dep:") {
            return self.activate_key(index, key);
        }
        if let Some((key, feature)) = feature.split_once('/') {
            return self.enable_in_dependency(index, key, feature);
        }
        let package = &mut self.packages[index];
        let listed = find(&package.manifest.table, &["features", feature]);
        let is_implicit = listed.is_none() && has_implicit_feature(package, feature);
        if (listed.is_some() || is_implicit) && package.features.insert(feature.to_owned()) {
            let implied = strings(listed).map(|it| Step::Feature(index, it.to_owned()));
            self.steps.extend(implied);
            if is_implicit {
                self.activate_key(index, feature);
            }
        }
    }

    fn enable_in_dependency(&mut self, index: usize, key: &str, feature: &str) {
        let weak_key = key.strip_suffix('?');
        let package = &mut self.packages[index];
        let mut is_optional = false;
        for edge in &mut package.edges {
            if edge.dependency.key == weak_key.unwrap_or(key) {
                is_optional |= edge.dependency.is_optional();
                // An edge that becomes active later passes the feature on then.
                edge.dependency.add_feature(feature);
                let request = |reached: usize| Step::Feature(reached, feature.to_owned());
                self.steps.extend(edge.package.map(request));
            }
        }
        if weak_key.is_none() && is_optional {
            self.activate_key(index, key);
            self.request(index, key);
        }
    }

    fn activate_key(&mut self, package: usize, key: &str) {
        for (position, edge) in self.packages[package].edges.iter().enumerate() {
            if edge.dependency.key == key {
                self.steps.push(Step::Activate(package, position));
            }
        }
    }
}

/// An optional dependency is a feature too, unless some feature names it with `dep:`.
fn has_implicit_feature(package: &Package, key: &str) -> bool {
    let mut dependencies = package.edges.iter().map(|edge| &edge.dependency);
    dependencies.any(|dependency| dependency.key == key && dependency.is_optional())
        && !entries(package.manifest.table.get("features"))
            .flat_map(|(_, implied)| strings(Some(implied)))
            .any(|implied| implied.strip_prefix("dep:") == Some(key))
}
