//! What `.cargo/config.toml` files and `RUSTFLAGS` add to a build.

use super::files::entries;
use crate::bundle::Notes;
use std::path::{Path, PathBuf};
use toml::Table;

/// The code generation options that change what a program does, or whether it compiles.
const MEANINGFUL: [&str; 5] = [
    "debug-assertions",
    "overflow-checks",
    "panic",
    "target-cpu",
    "target-feature",
];

#[derive(Default)]
pub(in crate::bundle) struct Config {
    pub files: Vec<PathBuf>,
    /// The nearest first.
    pub tables: Vec<Table>,
    pub environment: Vec<(String, String)>,
    /// Each `--cfg` among the flags.
    pub cfg: Vec<String>,
    /// Such as `target-feature=+popcnt`.
    pub codegen: Vec<String>,
    pub relaxed_lints: Vec<String>,
}

impl Config {
    pub fn load(folder: &Path, notes: &mut Notes) -> Self {
        let files: Vec<PathBuf> = cargo_config2::Walk::new(folder).collect();
        let table = |path: &PathBuf| std::fs::read_to_string(path).ok()?.parse::<Table>().ok();
        let mut config = Self {
            tables: files.iter().filter_map(table).collect(),
            files,
            ..Self::default()
        };
        match cargo_config2::Config::load_with_cwd(folder) {
            Ok(loaded) => config.take(&loaded),
            Err(error) => (notes.general).push(format!("cargo's settings are ignored: {error}")),
        }
        config
    }

    pub fn overrides_packages(&self) -> bool {
        (self.tables.iter()).any(|it| it.contains_key("paths") || it.contains_key("patch"))
    }

    fn take(&mut self, loaded: &cargo_config2::Config) {
        for (name, setting) in &loaded.env {
            let outer = std::env::var(name).ok().filter(|_| !setting.force);
            let value = outer.unwrap_or_else(|| setting.value.to_string_lossy().into_owned());
            self.environment.push((name.clone(), value));
        }
        // Only rustc knows which `[target]` tables hold here, so it is asked only if they matter.
        let mut targets = self.tables.iter().flat_map(|it| entries(it.get("target")));
        let depends_on_target = targets.any(|(_, target)| target.get("rustflags").is_some());
        let for_host = || loaded.rustflags(loaded.host_triple().ok()?).ok()?;
        let flags = (depends_on_target.then(for_host).flatten()).or(loaded.build.rustflags.clone());
        let mut flags = flags.into_iter().flat_map(|it| it.flags);
        while let Some(flag) = flags.next() {
            let (name, attached) = match flag.starts_with("--") {
                true => flag.split_once('=').unwrap_or((&flag, "")),
                false => flag.split_at_checked(2).unwrap_or_default(),
            };
            let list = match name {
                "--cfg" => &mut self.cfg,
                "-C" | "--codegen" => &mut self.codegen,
                "-A" | "--allow" | "-W" | "--warn" => &mut self.relaxed_lints,
                _ => continue,
            };
            list.extend(match attached {
                "" => flags.next(),
                value => Some(value.to_owned()),
            });
        }
        self.codegen.retain(|option| {
            let name = option.split('=').next().unwrap_or_default();
            MEANINGFUL.contains(&&*name.replace('_', "-"))
        });
    }
}
