//! What cargo knows about a package, worked out from manifests alone, so that it needs neither
//! cargo nor a network.

pub(super) mod build_script;
pub(super) mod features;
pub(super) mod manifest;
pub(super) mod registry;
pub(super) mod targets;

use super::refuse;
use crate::api::error::Error;
use crate::api::options::Options;
use manifest::{MANIFEST, Manifest};
use std::path::Path;
use targets::Target;

pub(super) const BIN_IS_IGNORED: &str = "--bin is ignored, since the input is no package's folder";

pub(super) enum Location {
    Target(Manifest, Target),
    /// A file in a package's folder that is none of its targets.
    Near(Manifest),
    Alone,
}

/// What `path` is to cargo.
pub(super) fn locate(
    path: &Path,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Location, Error> {
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent().filter(|_| path.ends_with(MANIFEST))
    };
    let Some(folder) = folder else {
        warnings.extend(options.bin.as_ref().map(|_| BIN_IS_IGNORED.to_owned()));
        return Ok(locate_file(path).unwrap_or_else(|error| {
            warnings.push(format!("the package around the file is ignored: {error}"));
            Location::Alone
        }));
    };
    if !folder.join(MANIFEST).exists() && path.is_dir() {
        return Err(refuse(format!(
            "{} has no {MANIFEST}; give a package's folder or a .rs file",
            folder.display()
        )));
    }
    let manifest = Manifest::read(folder)?;
    let target = targets::choose(&manifest, options)?;
    Ok(Location::Target(manifest, target))
}

fn locate_file(path: &Path) -> Result<Location, Error> {
    let Ok(real_path) = path.canonicalize() else {
        return Ok(Location::Alone);
    };
    let mut folders = real_path.ancestors().skip(1);
    let Some(real_folder) = folders.find(|folder| folder.join(MANIFEST).is_file()) else {
        return Ok(Location::Alone);
    };
    if !manifest::read_table(&real_folder.join(MANIFEST))?.contains_key("package") {
        return Ok(Location::Alone);
    }
    let is_same =
        |folder: &&Path| (folder.join(".").canonicalize()).is_ok_and(|it| it == real_folder);
    let as_written = path.ancestors().skip(1).find(is_same);
    let manifest = Manifest::read(as_written.unwrap_or(real_folder))?;
    Ok(match targets::rooted_at(&manifest, &real_path)? {
        Some(mut target) => {
            path.clone_into(&mut target.path);
            Location::Target(manifest, target)
        }
        None => Location::Near(manifest),
    })
}
