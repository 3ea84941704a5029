//! Modules, includes and dependencies into one token list. Nothing here parses, so it works at
//! every level and in every edition.

mod build;
mod calls;

mod configure;
mod crates;
mod editions;
mod edits;
mod embed;
mod gather;
mod imports;
mod items;
mod layout;
mod link;
mod literals;
mod mentions;
mod modules;
mod package;

pub(crate) use build::Build;

use crate::api::error::Error;
use crate::api::options::{Edition, Level, Options};
use crate::api::report::Bundled;
use crate::api::version::RustVersion;
use crate::text::source::Sources;
use crate::text::token::Token;
use crates::{Crate, ROOT};
use gather::Gathered;
use mentions::Mentions;
use package::Location;
use package::manifest::Manifest;
use package::registry::Registry;
use std::path::{Path, PathBuf};

pub(crate) enum Input<'a> {
    Bytes(&'a [u8]),
    Path(&'a Path),
}

pub(crate) struct Bundle {
    /// The root file's shebang and frontmatter.
    pub header: String,
    pub tokens: Vec<Token>,
    pub edition: Option<Edition>,
    pub rust_version: Option<RustVersion>,
    /// The first source, as it stands, means what `tokens` mean: bundling settled nothing.
    pub is_verbatim: bool,
    pub files: Vec<PathBuf>,
    pub bundled: Vec<Bundled>,
    pub is_library: bool,
    /// The registry dependencies, under the names that code uses for them.
    pub registry_crates: Vec<String>,
    pub warnings: Vec<String>,
    pub build: Build,
    /// The size, in the options' unit, of the files that went in as literals. They are input
    /// too, but not among the sources.
    pub embedded_size: usize,
}

pub(crate) fn bundle(
    input: &Input<'_>,
    options: &Options,
    sources: &mut Sources,
) -> Result<Bundle, Error> {
    let mut notes = Notes::default();
    let mut bundle = match input {
        Input::Bytes(bytes) => bundle_text(bytes, options, sources, &mut notes)?,
        Input::Path(path) => bundle_path(path, options, sources, &mut notes)?,
    };
    let placed =
        (notes.placed.iter()).map(|it| format!("{}: {}", sources.place(it.origin), it.message));
    bundle.warnings = notes.general.into_iter().chain(placed).collect();
    Ok(bundle)
}

fn bundle_text(
    bytes: &[u8],
    options: &Options,
    sources: &mut Sources,
    notes: &mut Notes,
) -> Result<Bundle, Error> {
    let root = sources.add("<stdin>", bytes)?;
    embed::warn_of_files(&root.tokens, notes);
    if options.bin.is_some() {
        notes.general.push(package::BIN_IS_IGNORED.to_owned());
    }
    Ok(Bundle {
        header: root.header,
        tokens: root.tokens,
        edition: options.edition,
        rust_version: options.rust_version,
        is_verbatim: true,
        files: Vec::new(),
        bundled: Vec::new(),
        is_library: options.lib,
        registry_crates: Vec::new(),
        warnings: Vec::new(),
        build: Build::default(),
        embedded_size: 0,
    })
}

fn bundle_path(
    path: &Path,
    options: &Options,
    sources: &mut Sources,
    notes: &mut Notes,
) -> Result<Bundle, Error> {
    let mut is_library = options.lib;
    let mut gathered = match package::locate(path, options, &mut notes.general)? {
        Location::Target(manifest, target) => {
            is_library |= target.is_library();
            gather::gather(manifest, &target, options, sources, notes)?
        }
        Location::Near(manifest) => gather_file(path, Some(&manifest), options, sources, notes)?,
        Location::Alone => gather_file(path, None, options, sources, notes)?,
    };
    let embedded_size = merge(&mut gathered, is_library, options, notes)
        .map_err(|problem| problem.into_error(sources))?;
    let root = gathered.crates.swap_remove(ROOT);
    Ok(Bundle {
        header: gathered.header,
        tokens: root.tokens,
        edition: root.edition,
        rust_version: options.rust_version,
        is_verbatim: sources.texts().count() == 1 && embedded_size == 0,
        files: Vec::new(),
        bundled: Vec::new(),
        is_library,
        registry_crates: gathered.registry_crates,
        warnings: Vec::new(),
        build: gathered.build,
        embedded_size,
    })
}

/// Loads a file that is no package's target.
fn gather_file(
    path: &Path,
    nearby: Option<&Manifest>,
    options: &Options,
    sources: &mut Sources,
    notes: &mut Notes,
) -> Result<Gathered, Error> {
    let mut root = Crate {
        edition: options.edition,
        ..Crate::default()
    };
    let header = modules::load(&mut root, path, sources, notes)?;
    let (mut build, mut registry_crates) = (Build::default(), Vec::new());
    if let Some(manifest) = nearby.filter(|_| options.level >= Level::Typed) {
        let mut mentions = Mentions::default();
        mentions.add(&root.tokens);
        let registry = Registry::borrowed(manifest, &mentions)?;
        build = registry.build(manifest);
        registry_crates = registry.names;
    }
    Ok(Gathered {
        header,
        crates: vec![root],
        registry_crates,
        build,
    })
}

/// Leaves the whole program in the root crate, and gives the size of the embedded files.
fn merge(
    gathered: &mut Gathered,
    is_library: bool,
    options: &Options,
    notes: &mut Notes,
) -> Result<usize, Problem> {
    let crates = &mut gathered.crates;
    if crates[ROOT].configuration.features.is_some() {
        configure::settle_predicates(crates, options.keep_tests)?;
    }
    let embedded_size = embed::embed(crates, options.unit, notes)?;
    if crates.len() > 1 {
        gathered.build.migrations = editions::align(crates)?;
        if options.level < Level::Typed {
            let warning = |it: &String| format!("bundled {it}; only -O2 checks that this compiles");
            notes
                .general
                .extend(gathered.build.migrations.iter().map(warning));
        }
        link::link(crates, &gathered.registry_crates, is_library, notes)?;
    }
    Ok(embedded_size)
}

/// Something to say about a token.
struct Problem {
    origin: u32,
    message: String,
}

impl Problem {
    fn new(origin: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { origin, message }
    }

    fn into_error(self, sources: &Sources) -> Error {
        Error::Bundle {
            message: self.message,
            place: Some(sources.place(self.origin)),
        }
    }
}

/// The warnings so far.
#[derive(Default)]
struct Notes {
    general: Vec<String>,
    placed: Vec<Problem>,
}

impl Notes {
    fn warn(&mut self, origin: u32, message: impl Into<String>) {
        self.placed.push(Problem::new(origin, message));
    }
}

/// An error that no token is to blame for.
fn refuse(message: String) -> Error {
    Error::Bundle {
        message,
        place: None,
    }
}
