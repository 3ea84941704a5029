//! Keeps what `-o` replaces, where that may be the only copy of someone's work.

use crate::input::Input;
use halfkilo::Minified;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Whether writing `minified` to `file` would lose a source or a manifest, or leave nothing.
pub fn is_needed(file: &Path, minified: &Minified, input: &Input<'_>) -> bool {
    let (Ok(real_path), true) = (file.canonicalize(), file.is_file()) else {
        return false;
    };
    let holds = |bytes: &[u8]| {
        let has_length = file
            .metadata()
            .is_ok_and(|it| it.len() == bytes.len() as u64);
        has_length && fs::read(file).is_ok_and(|old| old == bytes)
    };
    let was_read = match input {
        // As in `cat main.rs | halfkilo -o main.rs`.
        Input::Bytes(bytes) => holds(bytes),
        Input::Path(_) => (minified.report.files.iter())
            .any(|read| read.canonicalize().is_ok_and(|read| read == real_path)),
    };
    let is_precious =
        was_read || real_path.ends_with("Cargo.toml") || minified.text.trim().is_empty();
    is_precious && !holds(minified.text.as_bytes()) && !holds(b"")
}

/// A new, empty file beside `file`: `main.rs.bak`, or else `main.rs.bak2` and so on. The name does
/// not end in `.rs`, which in `src/bin` would make it a target.
pub fn create(file: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 1;
    loop {
        let mut path = file.as_os_str().to_owned();
        path.push(".bak");
        if number > 1 {
            path.push(number.to_string());
        }
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path.into(), created?)),
        }
    }
}
