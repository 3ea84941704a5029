//! Published crates, fetched by cargo.

use crate::{process, workspace};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Hash)]
pub struct Published {
    pub name: &'static str,
    pub version: &'static str,
}

impl Published {
    pub const fn new(name: &'static str, version: &'static str) -> Self {
        Self { name, version }
    }

    /// The folder of the crate's untouched source.
    pub fn fetch(self) -> Result<PathBuf> {
        let Self { name, version } = self;
        let package = workspace::path("downloads").join(name);
        let source = package.join(format!("vendor/{name}-{version}"));
        if !source.exists() {
            eprintln!("downloading {name} {version}");
            let dependency = format!("{name} = \"={version}\"");
            workspace::write_manifest(&package, "download", "2021", &dependency)?;
            workspace::write(&package.join("src/lib.rs"), "")?;
            process::output(process::cargo(&package).args(["vendor", "--versioned-dirs"]))?;
        }
        Ok(source)
    }

    /// Makes `folder` a fresh copy of the crate that cargo can build in place.
    pub fn copy_to(self, folder: &Path) -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        copy_folder(&self.fetch()?, folder)?;
        let manifest = folder.join("Cargo.toml");
        workspace::write(
            &manifest,
            &(workspace::read(&manifest)? + "\n[workspace]\n"),
        )
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else {
            // Written anew, as cargo tells a changed file by its date.
            fs::write(copy, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
