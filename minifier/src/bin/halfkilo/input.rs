//! Where the source comes from.

use crate::failure::Failure;
use halfkilo::{Error, Minified, Options};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// One byte past the library's limit, so that the library sees the excess and words the refusal.
const READ_LIMIT: u64 = (64 << 20) + 1;

/// A source that can be minified more than once.
pub enum Input<'a> {
    Path(&'a Path),
    /// What standard input or another pipe held.
    Bytes(Vec<u8>),
}

impl<'a> Input<'a> {
    pub fn open(path: Option<&'a Path>) -> Result<Self, Failure> {
        match path.filter(|&path| path != Path::new("-")) {
            None => Self::drain(io::stdin().lock())
                .map_err(|error| Failure::io("read", "standard input", &error)),
            Some(path) if is_stream(path) => File::open(path)
                .and_then(Self::drain)
                .map_err(|error| Failure::io("read", path.display(), &error)),
            Some(path) => Ok(Self::Path(path)),
        }
    }

    fn drain(stream: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        stream.take(READ_LIMIT).read_to_end(&mut bytes)?;
        Ok(Self::Bytes(bytes))
    }

    pub fn minify(&self, options: &Options) -> Result<Minified, Error> {
        match self {
            Self::Path(path) => halfkilo::minify_path(path, options),
            Self::Bytes(bytes) => halfkilo::minify(bytes, options),
        }
    }
}

fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}
