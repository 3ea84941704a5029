//! A file that holds its own manifest, for `cargo -Zscript` or rust-script.

use super::files::{ManifestFile, absolute};
use super::manifest::{Manifest, subtable};
use crate::api::error::Error;
use crate::bundle::refuse;
use std::path::Path;
use toml::Table;

pub(in crate::bundle) struct Script {
    manifest: String,
    /// The comment that holds the manifest, which the output needs too. Frontmatter stays anyway.
    pub comment: String,
    default_edition: &'static str,
}

impl Script {
    /// `header` is the shebang and frontmatter at the start of `text`.
    pub fn find(header: &str, text: &str) -> Option<Self> {
        let is_fence = |line: &&str| line.starts_with("---");
        let mut fenced = header.lines().skip_while(|line| !is_fence(line));
        if fenced.next().is_some() {
            let lines: Vec<&str> = fenced.take_while(|line| !is_fence(line)).collect();
            return Some(Self {
                manifest: lines.join("\n"),
                comment: String::new(),
                default_edition: "2024",
            });
        }
        let (manifest, comment) = rust_script_manifest(text[header.len()..].trim_start())?;
        Some(Self {
            manifest,
            comment,
            default_edition: "2021",
        })
    }

    /// The manifest of the script at `path`, as that of a package with no other targets.
    pub fn manifest(&self, path: &Path) -> Result<Manifest, Error> {
        let invalid = |error: toml::de::Error| {
            let (path, problem) = (path.display(), error.message());
            refuse(format!("the manifest in {path} is not valid: {problem}"))
        };
        let mut table: Table = self.manifest.parse().map_err(invalid)?;
        table.retain(|key, value| key != "package" || value.is_table());
        let package = subtable(&mut table, "package");
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        package.entry("name").or_insert((*name).into());
        (package.entry("edition")).or_insert(self.default_edition.into());
        package.entry("build").or_insert(false.into());
        package.insert("autolib".to_owned(), false.into());
        let folder = path.parent().unwrap_or(Path::new(""));
        let file = ManifestFile::from_table(table, absolute(folder)).map_err(invalid)?;
        Manifest::alone(folder, file.into())
    }
}

/// The manifest in the first comment, and a comment that holds nothing else.
fn rust_script_manifest(text: &str) -> Option<(String, String)> {
    let first = text.lines().next()?;
    if let Some(list) = first.strip_prefix("// cargo-deps:") {
        let declare = |entry: &str| match entry.contains('=') {
            true => format!("{entry}\n"),
            false => format!("{entry} = \"*\"\n"),
        };
        let entries: String = list.split(',').map(declare).collect();
        return Some((format!("[dependencies]\n{entries}"), format!("{first}\n")));
    }
    let lines: Vec<&str> = match text.strip_prefix("/*!") {
        Some(rest) => (rest.split_once("*/")?.0.lines())
            .map(|line| line.trim_start().trim_start_matches('*').trim())
            .collect(),
        None => (text.lines())
            .map_while(|line| Some(line.trim_start().strip_prefix("//!")?.trim()))
            .collect(),
    };
    let start = lines.iter().position(|line| *line == "```cargo")?;
    let length = lines[start..].iter().position(|line| *line == "```")?;
    let block = &lines[start..=start + length];
    let comment = block.iter().map(|line| format!("//! {line}\n")).collect();
    Some((block[1..length].join("\n"), comment))
}
