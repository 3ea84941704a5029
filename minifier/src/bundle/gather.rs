//! Loads a package's target and the crates on disk that it uses.

use super::build::Build;
use super::crates::{Configuration, Crate, ROOT};
use super::mentions::Mentions;
use super::package::build_script::BuildScript;
use super::package::features::{self, Package};
use super::package::manifest::Manifest;
use super::package::registry::Registry;
use super::package::targets::{self, Target, TargetKind};
use super::{Notes, modules, refuse};
use crate::api::error::Error;
use crate::api::options::Options;
use crate::text::lexer::snippet;
use crate::text::source::Sources;
use crate::text::token::Name;

/// Lints that stop a build unless they are relaxed, and that working programs run into.
const DENIED_BY_DEFAULT: [&str; 10] = [
    "arithmetic_overflow",
    "bindings_with_variant_name",
    "dangerous_implicit_autorefs",
    "invalid_reference_casting",
    "let_underscore_lock",
    "long_running_const_eval",
    "mutable_transmutes",
    "overflowing_literals",
    "static_mut_refs",
    "unconditional_panic",
];

pub(super) struct Gathered {
    pub header: String,
    /// The root first.
    pub crates: Vec<Crate>,
    pub registry_crates: Vec<String>,
    pub build: Build,
}

pub(super) fn gather(
    manifest: Manifest,
    target: &Target,
    options: &Options,
    sources: &mut Sources,
    notes: &mut Notes,
) -> Result<Gathered, Error> {
    let packages = features::resolve(manifest, target, options.keep_tests)?;
    let libraries = packages.iter().map(|it| targets::library(&it.manifest));
    let libraries: Vec<Option<Target>> = libraries.collect::<Result<_, Error>>()?;
    let mut gatherer = Gatherer {
        packages: &packages,
        libraries: &libraries,
        has_own_library: !target.is_library(),
        options,
        sources,
        notes,
        mentions: Mentions::default(),
        crates: Vec::new(),
        homes: Vec::new(),
        scripts: Vec::new(),
    };
    let header = gatherer.load(0, target)?;
    // One crate's macro can name a dependency of another, so any mention counts.
    while gatherer.load_mentioned()? {}
    gatherer.check_scripts()?;
    gatherer.limit_to_platforms()?;
    let registry = gatherer.registry()?;
    let Gatherer { crates, notes, .. } = gatherer;
    let build = Build {
        environment: crates[ROOT].environment.clone(),
        is_proc_macro: target.kind == TargetKind::ProcMacro,
        ..registry.build(&packages[0].manifest)
    };
    notes.general.extend(registry.warnings);
    Ok(Gathered {
        header,
        crates,
        registry_crates: registry.names,
        build,
    })
}

/// A crate's way to a library on disk.
struct Link<'a> {
    name: Name,
    package: usize,
    library: &'a Target,
    platform: Option<&'a str>,
}

struct Gatherer<'a> {
    packages: &'a [Package],
    libraries: &'a [Option<Target>],
    has_own_library: bool,
    options: &'a Options,
    sources: &'a mut Sources,
    notes: &'a mut Notes,
    mentions: Mentions,
    crates: Vec<Crate>,
    /// The package of each crate.
    homes: Vec<usize>,
    scripts: Vec<BuildScript>,
}

impl<'a> Gatherer<'a> {
    fn load(&mut self, home: usize, target: &Target) -> Result<String, Error> {
        let Package {
            manifest,
            features,
            edges,
        } = &self.packages[home];
        if !self.homes.contains(&home) {
            self.scripts.extend(BuildScript::find(manifest, home == 0)?);
        }
        let mut environment = manifest.environment();
        environment.push(("CARGO_CRATE_NAME".to_owned(), target.crate_name()));
        if !target.is_library() {
            environment.push(("CARGO_BIN_NAME".to_owned(), target.name.clone()));
        }
        let chosen_edition = self.options.edition.filter(|_| home == 0);
        let mut loaded = Crate {
            name: target.crate_name(),
            edition: chosen_edition.or(Some(target.edition)),
            configuration: Configuration {
                features: Some(features.clone()),
                is_dependency: !self.crates.is_empty(),
            },
            environment,
            ..Crate::default()
        };
        let header = modules::load(&mut loaded, &target.path, self.sources, self.notes)?;
        for lint in manifest
            .relaxed_lints()
            .filter(|it| DENIED_BY_DEFAULT.contains(it))
        {
            let origin = loaded.tokens.first().map_or(0, |token| token.origin);
            loaded
                .tokens
                .splice(..0, snippet(&format!("#![allow({lint})]"), origin));
        }
        if !edges.is_empty() || (self.has_own_library && self.libraries[0].is_some()) || home > 0 {
            self.mentions.add(&loaded.tokens);
        }
        self.crates.push(loaded);
        self.homes.push(home);
        Ok(header)
    }

    fn links(&self, from: usize) -> Vec<Link<'a>> {
        let link = |package: usize, key: Option<&str>, platform: Option<&'a str>| {
            let library = self.libraries[package].as_ref()?;
            let name = key.unwrap_or(&library.name).replace('-', "_").into();
            Some(Link {
                name,
                package,
                library,
                platform,
            })
        };
        let home = self.homes[from];
        let own = link(0, None, None).filter(|_| from == ROOT && self.has_own_library);
        let declared = self.packages[home].edges.iter().filter_map(|edge| {
            let dependency = &edge.dependency;
            let key = dependency.is_renamed().then_some(&*dependency.key);
            let is_visible = from == ROOT || !dependency.is_development;
            link(edge.package?, key, dependency.platform.as_deref()).filter(|_| is_visible)
        });
        own.into_iter().chain(declared).collect()
    }

    /// Says whether it found any crate to load.
    fn load_mentioned(&mut self) -> Result<bool, Error> {
        let count = self.crates.len();
        for from in 0..count {
            for link in self.links(from) {
                let is_linked = self.crates[from].dependency(&link.name).is_some();
                if is_linked || !self.mentions.contains(&link.name) {
                    continue;
                }
                if link.library.kind == TargetKind::ProcMacro {
                    return Err(refuse(format!(
                        "cannot bundle `{}`: a procedural macro must be a crate of its own",
                        link.name
                    )));
                }
                let known = (1..self.crates.len()).find(|&it| self.homes[it] == link.package);
                let index = known.unwrap_or(self.crates.len());
                if known.is_none() {
                    self.load(link.package, link.library)?;
                }
                self.mentions.explain(&link.name);
                self.crates[from].dependencies.push((link.name, index));
            }
        }
        Ok(self.crates.len() > count)
    }

    fn check_scripts(&mut self) -> Result<(), Error> {
        for script in &self.scripts {
            // A macro tests the options of the crate that calls it, so every crate counts.
            for loaded in &self.crates {
                script.check(&loaded.tokens)?;
            }
            self.notes.general.push(script.warning());
        }
        Ok(())
    }

    /// Works out, users first, on which platforms each crate is used at all.
    fn limit_to_platforms(&mut self) -> Result<(), Error> {
        let mut waiting: Vec<usize> = (0..self.crates.len()).collect();
        let mut uses: Vec<Vec<Option<String>>> = vec![Vec::new(); self.crates.len()];
        while let Some(&first) = waiting.first() {
            let is_used = |index: usize| {
                let mut dependencies = waiting.iter().flat_map(|&it| &self.crates[it].dependencies);
                dependencies.any(|(_, used)| *used == index)
            };
            let Some(position) = waiting.iter().position(|&index| !is_used(index)) else {
                let name = &self.crates[first].name;
                return Err(refuse(format!(
                    "the dependencies around `{name}` form a cycle"
                )));
            };
            let from = waiting.remove(position);
            let limits: Option<Vec<String>> = uses[from].drain(..).collect();
            let limit =
                (limits.filter(|_| from != ROOT)).map(|it| format!("any({})", it.join(",")));
            for link in self.links(from) {
                let own = link
                    .platform
                    .and_then(|it| it.strip_prefix("cfg(")?.strip_suffix(')'));
                let own = own.filter(|own| crate::text::lexer::lex(own, 0, 0).is_ok());
                let both: Vec<&str> = own.into_iter().chain(limit.as_deref()).collect();
                if let Some(used) = self.crates[from].dependency(&link.name) {
                    uses[used].push((!both.is_empty()).then(|| format!("all({})", both.join(","))));
                }
            }
            self.crates[from].platform = limit;
        }
        Ok(())
    }

    fn registry(&mut self) -> Result<Registry, Error> {
        let edges = self
            .homes
            .iter()
            .flat_map(|&home| &self.packages[home].edges);
        let references = edges.filter(|edge| edge.is_active && edge.package.is_none());
        Registry::declared(
            references.map(|edge| &edge.dependency).collect(),
            &mut self.mentions,
        )
    }
}
