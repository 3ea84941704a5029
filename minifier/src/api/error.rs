//! What can go wrong.

use std::fmt;
use std::path::PathBuf;

/// Why a program was not minified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file is neither UTF-8 nor UTF-16 with a byte order mark.
    #[error("cannot decode {file}: {problem}; save it as UTF-8")]
    #[non_exhaustive]
    Encoding {
        /// The file's name.
        file: String,
        /// What is wrong with its bytes.
        problem: String,
    },
    /// The source, over all its files, is larger than the limit.
    #[error("the input is larger than the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    TooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// The source nests or chains too deeply to be parsed safely.
    #[error("the code is nested or chained more than {limit} levels deep")]
    #[non_exhaustive]
    TooDeep {
        /// The limit in levels.
        limit: usize,
        /// Where the limit is passed.
        place: Place,
    },
    /// The source is not valid Rust.
    #[error("{message}")]
    #[non_exhaustive]
    Syntax {
        /// What the lexer or parser expected.
        message: String,
        /// Where it stopped.
        place: Place,
    },
    /// A package, module or included file cannot be put into one file.
    #[error("{message}")]
    #[non_exhaustive]
    Bundle {
        /// The cause.
        message: String,
        /// The code that asks for it, if any does.
        place: Option<Place>,
    },
    /// The work needs cargo or rustc, which cannot be run.
    #[error("{message}")]
    #[non_exhaustive]
    Toolchain {
        /// Which program failed, and how.
        message: String,
    },
    /// [`Level::Typed`](crate::Level::Typed) was given a program that rustc rejects.
    #[error("the input does not compile")]
    #[non_exhaustive]
    DoesNotCompile {
        /// The compiler's errors, as text.
        diagnostics: String,
    },
    /// [`Options::check`](crate::Options::check) is set, and rustc rejects the result.
    #[error("the result does not compile")]
    #[non_exhaustive]
    CheckFailed {
        /// The compiler's errors, as text.
        diagnostics: String,
    },
    /// [`Level::Searched`](crate::Level::Searched) cannot start: the cases are bad, the original
    /// fails one, or the program has effects that are not allowed.
    #[error("{message}")]
    #[non_exhaustive]
    Cases {
        /// The cause.
        message: String,
    },
    /// The run was stopped before it had a result.
    #[error("interrupted")]
    Interrupted,
    /// [`Options::skip`](crate::Options::skip) holds a name that [`passes`](crate::passes) does not list.
    #[error("there is no pass named `{name}`")]
    #[non_exhaustive]
    UnknownPass {
        /// The name given.
        name: String,
    },
    /// The minifier's check of its own work failed. This is a bug in the minifier.
    #[error("verification failed, so there is no output: {message}")]
    #[non_exhaustive]
    Verification {
        /// What the check found.
        message: String,
    },
}

impl Error {
    /// The place in the source that the error is about, if it has one.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::TooDeep { place, .. } | Self::Syntax { place, .. } => Some(place),
            Self::Bundle { place, .. } => place.as_ref(),
            _ => None,
        }
    }
}

/// A position in a source file. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's path, or `<stdin>` for source given as text.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The text of that line.
    pub source_line: String,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}
