//! Has cargo build the registry dependencies once, outside the user's package.

use super::build::Build;
use super::scratch::ScratchPackage;
use crate::api::error::Error;
use cargo_metadata::{Message, Metadata, NodeDep};
use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::Path;

/// The arguments with which `rustc` compiles the bundle as cargo would. The dependencies are built,
/// not just checked, because rustc prints MIR only if the crates it loads hold theirs.
pub(crate) fn arguments(
    build: &Build,
    rustc: &Path,
    scratch: &Path,
) -> Result<Vec<OsString>, Error> {
    let mut arguments: Vec<OsString> = build.flags.iter().map(OsString::from).collect();
    if !build.dependencies.is_empty() {
        let package = ScratchPackage::new(build, rustc, scratch)?;
        let messages = package.build(&["build", "--target", &package.host])?;
        arguments.extend(externs(
            &messages,
            &package.metadata()?,
            &package.product_folder(),
        ));
    }
    Ok(arguments)
}

fn externs(messages: &[Message], metadata: &Metadata, product_folder: &Path) -> Vec<OsString> {
    let root = &metadata.workspace_members[0];
    let direct: &[NodeDep] = metadata.resolve.as_ref().map_or(&[], |it| &it[root].deps);
    let mut arguments: BTreeSet<String> = BTreeSet::new();
    for message in messages {
        let Message::CompilerArtifact(artifact) = message else {
            continue;
        };
        if artifact.target.is_custom_build() || artifact.package_id == *root {
            continue;
        }
        for file in &artifact.filenames {
            arguments.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
            // A crate that a procedural macro uses too is built twice.
            let is_loadable = if artifact.target.is_proc_macro() {
                file.as_str().ends_with(env::consts::DLL_SUFFIX)
            } else {
                file.starts_with(product_folder)
                    && matches!(file.extension(), Some("rlib" | "rmeta"))
            };
            let uses = (direct.iter()).filter(|it| is_loadable && it.pkg == artifact.package_id);
            arguments.extend(uses.map(|it| format!("--extern={}={file}", it.name)));
        }
    }
    arguments.into_iter().map(OsString::from).collect()
}
