//! Whether a package can do without its build script, which a single file does not have.

use super::manifest::{Manifest, entries};
use crate::bundle::refuse;
use crate::error::Error;
use crate::source::read_limited;
use toml::Value;

/// Refuses a script that shapes the code, and gives a warning for any other.
pub(in crate::bundle) fn check(
    manifest: &Manifest,
    is_root: bool,
) -> Result<Option<String>, Error> {
    let path = match manifest.field("build") {
        Some(Value::String(path)) => manifest.folder.join(path),
        Some(Value::Boolean(false)) => return Ok(None),
        _ => manifest.folder.join("build.rs"),
    };
    if !path.is_file() {
        return Ok(None);
    }
    let script = read_limited(&path)?;
    let script = String::from_utf8_lossy(&script);
    let has_helpers = entries(manifest.table.get("build-dependencies")).count() > 0;
    let effects = [
        (script.contains("rustc-cfg"), "sets cfg options"),
        (script.contains("rustc-env"), "sets variables"),
        (!is_root && script.contains("rustc-link"), "links libraries"),
        (!is_root && has_helpers, "runs other crates"),
    ];
    let (name, path) = (&manifest.name, path.display());
    match effects.iter().find(|(is_present, _)| *is_present) {
        Some((_, effect)) => Err(refuse(format!(
            "cannot bundle `{name}`: its build script {path} {effect}"
        ))),
        None => Ok(Some(format!(
            "the output does without the build script {path}"
        ))),
    }
}
