//! Modules, includes and dependencies into one token list.

mod build;

pub(crate) use build::Build;

use crate::error::Error;
use crate::options::{Edition, Options};
use crate::source::Sources;
use crate::token::Token;
use std::path::Path;

pub(crate) enum Input<'a> {
    Bytes(&'a [u8]),
    Path(&'a Path),
}

pub(crate) struct Bundle {
    /// The root file's shebang and frontmatter.
    pub header: String,
    pub tokens: Vec<Token>,
    pub edition: Option<Edition>,
    pub is_library: bool,
    /// The registry dependencies, under the names that code uses for them.
    pub registry_crates: Vec<String>,
    pub warnings: Vec<String>,
    pub build: Build,
}

pub(crate) fn bundle(
    input: &Input<'_>,
    options: &Options,
    sources: &mut Sources,
) -> Result<Bundle, Error> {
    let root = match input {
        Input::Bytes(bytes) => sources.add("<stdin>", bytes)?,
        Input::Path(path) => sources.read(path)?,
    };
    Ok(Bundle {
        header: root.header,
        tokens: root.tokens,
        edition: options.edition,
        is_library: options.lib,
        registry_crates: Vec::new(),
        warnings: Vec::new(),
        build: Build::default(),
    })
}
