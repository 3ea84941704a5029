//! A Rust source minifier. It shortens names, removes dead code, and never changes what a
//! program does.
//!
//! ```
//! let source = r#"fn main() { let mut total = 6; total *= 7; println!("{}", total); }"#;
//! let minified = halfkilo::minify(source, &halfkilo::Options::default())?;
//! assert_eq!(minified.text, r#"fn main(){let mut a=6;a*=7;println!("{a}")}"#);
//! # Ok::<(), halfkilo::Error>(())
//! ```
#![warn(missing_docs)]

mod attributes;
mod bundle;
mod cfg;
mod comments;
mod details;
mod edit;
mod emit;
mod error;
mod facts;
mod lexer;
mod license;
mod literal;
mod macros;
mod members;
mod names;
mod number;
mod options;
mod outline;
mod pin;
mod pipeline;
mod program;
mod raw_controls;
mod report;
mod resolve;
mod rewrite;
mod rounds;
mod rustc;
mod settings;
mod source;
mod standard_library;
mod survey;
mod syntax;
mod token;
mod typed;
mod union_find;

pub use error::{Error, Place};
pub use options::{Edition, Level, Options, Unit};
pub use report::{Kept, Minified, Renamed, Report, Saving, Share};

use bundle::Input;
use std::path::Path;

/// Minifies one file's source: UTF-8, or UTF-16 with a byte order mark.
pub fn minify(source: impl AsRef<[u8]>, options: &Options) -> Result<Minified, Error> {
    pipeline::run(&Input::Bytes(source.as_ref()), options)
}

/// Bundles a root `.rs` file or a package folder into one file, and minifies that.
pub fn minify_path(path: impl AsRef<Path>, options: &Options) -> Result<Minified, Error> {
    pipeline::run(&Input::Path(path.as_ref()), options)
}

/// The names that [`Options::skip`] takes, each with the lowest level that runs it.
pub fn passes() -> impl Iterator<Item = (&'static str, Level)> {
    let syntactic = rewrite::REWRITES
        .iter()
        .map(|rewrite| rewrite.name)
        .chain(["names", "shorthand"]);
    syntactic
        .map(|name| (name, Level::Syntax))
        .chain(typed::PASSES.map(|name| (name, Level::Typed)))
}
