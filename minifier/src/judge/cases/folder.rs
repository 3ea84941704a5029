//! Reads the user's folder of cases.

use super::refusal;
use crate::api::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) struct Case {
    /// The `.out` file.
    pub path: PathBuf,
    /// The `.in` file, if there is one.
    pub input: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub expected: Vec<u8>,
}

/// The cases in the order of their names. Files of other kinds are ignored.
pub(super) fn read(folder: &Path) -> Result<Vec<Case>, Error> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<PathBuf>, _>>()
    });
    let mut files: Vec<PathBuf> = entries.map_err(|source| unreadable(folder, source))?;
    // macOS puts `._1.out` beside `1.out` in archives.
    let is_hidden = |file: &Path| {
        file.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| !is_hidden(file));
    files.sort();

    let mut cases: Vec<Case> = Vec::new();
    for file in &files {
        let output: PathBuf = file.with_extension("out");
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("out") => cases.push(Case::read(output)?),
            // Ignoring it would let the search break a case that the user counts on.
            Some("in" | "args") if !output.exists() => {
                return Err(refusal(format!(
                    "{} has no {} with the output that is expected",
                    file.display(),
                    output.display()
                )));
            }
            _ => {}
        }
    }
    if cases.is_empty() {
        return Err(refusal(format!(
            "{} holds no case; a case is NAME.out, with NAME.in and NAME.args where needed",
            folder.display()
        )));
    }
    Ok(cases)
}

impl Case {
    fn read(path: PathBuf) -> Result<Self, Error> {
        let beside =
            |extension: &str| Some(path.with_extension(extension)).filter(|it| it.exists());
        let arguments: Vec<String> = match beside("args") {
            Some(file) => {
                let text = fs::read_to_string(&file).map_err(|source| unreadable(&file, source))?;
                let lines = text.trim_start_matches('\u{feff}').lines();
                lines.map(str::to_owned).collect()
            }
            None => Vec::new(),
        };
        Ok(Self {
            input: beside("in"),
            arguments,
            expected: fs::read(&path).map_err(|source| unreadable(&path, source))?,
            path,
        })
    }

    /// The first line on which `output` is wrong. What an editor changes as it saves does not
    /// count: a byte order mark, CRLF, and blank space at the ends of lines and of the file.
    pub fn difference(&self, output: &[u8]) -> Option<String> {
        let (expected, printed) = (lines(&self.expected), lines(output));
        let line: usize = (0..expected.len().max(printed.len()))
            .find(|&line| expected.get(line) != printed.get(line))?;
        let show = |text: Option<&&[u8]>| match text {
            Some(text) => format!(
                "{:?}",
                String::from_utf8_lossy(&text[..text.len().min(200)])
            ),
            None => "nothing".to_owned(),
        };
        Some(format!(
            "line {} should be {}, and it prints {}",
            line + 1,
            show(expected.get(line)),
            show(printed.get(line))
        ))
    }

    /// Something about the way its files were saved that may be why it fails.
    pub fn likely_cause(&self) -> Option<String> {
        let is_utf16 = |bytes: &[u8]| matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if is_utf16(&self.expected) {
            return Some(format!(
                "{} is UTF-16; save it as UTF-8",
                self.path.display()
            ));
        }
        let file: &Path = self.input.as_deref()?;
        let input: Vec<u8> = fs::read(file).ok()?;
        let trouble: &str = match &input {
            input if is_utf16(input) => "is UTF-16",
            input if input.starts_with(BYTE_ORDER_MARK) => "starts with a byte order mark",
            input if input.contains(&b'\r') => "has CRLF line ends",
            _ => return None,
        };
        Some(format!(
            "{} {trouble}, and the program gets its bytes as they are",
            file.display()
        ))
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    let text: &[u8] = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    text.trim_ascii_end()
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
        .collect()
}

pub(super) fn unreadable(path: &Path, source: std::io::Error) -> Error {
    Error::Read {
        path: path.to_owned(),
        source,
    }
}
