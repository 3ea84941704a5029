//! A crate's modules pasted into one text, as the peers need it. It goes by lines, which is
//! enough for the crates measured here and keeps the peers' input independent of halfkilo.

use crate::workspace;
use anyhow::Result;
use std::path::Path;

pub fn library(package: &Path) -> Result<String> {
    let folder = package.join("src");
    paste_modules(&folder.join("lib.rs"), &folder)
}

/// The library as a module of another crate.
pub fn as_module(name: &str, library: &str) -> String {
    let body = library.replace("crate::", &format!("crate::{name}::"));
    format!("pub mod {name} {{\n{body}}}\n")
}

fn paste_modules(file: &Path, folder: &Path) -> Result<String> {
    let mut text = String::new();
    for line in workspace::read(file)?.lines() {
        match declared_module(line) {
            Some((declaration, name)) => {
                let inner = folder.join(name);
                // syn keeps its generated modules in a folder of their own.
                let generated = folder.join(format!("gen/{name}.rs"));
                let candidates = [inner.with_extension("rs"), inner.join("mod.rs"), generated];
                let body = match candidates.iter().find(|file| file.exists()) {
                    Some(file) => paste_modules(file, &inner)?,
                    None => String::new(),
                };
                text += &format!("{declaration} {{\n{body}}}\n");
            }
            None => text += &format!("{line}\n"),
        }
    }
    Ok(text)
}

/// For a line such as `pub mod name;`, the text before the semicolon and the name.
fn declared_module(line: &str) -> Option<(&str, &str)> {
    let (declaration, _) = line.split_once(';')?;
    let (visibility, name) = declaration.trim_start().split_once("mod ")?;
    let is_name = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_');
    (is_name && (visibility.is_empty() || visibility.starts_with("pub")))
        .then_some((declaration, name))
}
