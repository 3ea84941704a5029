//! The crates that are dependencies only on some platforms.

use super::configuration;
use super::crates::{Crate, ROOT};
use super::{Notes, refuse};
use crate::api::error::Error;
use crate::process::toolchain;
use crate::text::lexer::lex;
use std::path::Path;

/// The options that tell one target from another, in all versions of Rust.
const TRIPLE: [&str; 4] = ["target_arch", "target_env", "target_os", "target_vendor"];

/// One crate's dependency on another.
pub(super) struct Use {
    pub user: usize,
    pub used: usize,
    /// The `cfg` predicate that it is limited to.
    pub platform: Option<String>,
}

/// Asks the rustc of a package's folder about platforms.
pub(super) struct Platforms<'a> {
    folder: &'a Path,
}

impl<'a> Platforms<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder }
    }

    /// The `cfg` predicate that the key of a `[target]` table stands for, if that can be told.
    pub fn predicate(&self, key: &str) -> Option<String> {
        if let Some(inside) = key.strip_prefix("cfg(").and_then(|it| it.strip_suffix(')')) {
            return lex(inside, 0, 0).is_ok().then(|| inside.to_owned());
        }
        let options = toolchain::platform_options(self.folder, Some(key)).ok()?;
        let telling = (options.lines()).filter(|it| TRIPLE.iter().any(|name| it.starts_with(name)));
        Some(format!("all({})", Vec::from_iter(telling).join(",")))
    }

    /// Settles the crate's target options as they are on this machine.
    pub fn tie_to_host(&self, tied: &mut Crate, notes: &mut Notes) -> Result<(), Error> {
        let options = toolchain::platform_options(self.folder, None)?;
        let of_platform = options
            .lines()
            .filter_map(configuration::parse)
            .filter(|(name, _)| {
                matches!(name.as_str(), "unix" | "windows")
                    || (name.starts_with("target_") && name != "target_feature")
            });
        tied.configuration.set.extend(of_platform);
        tied.configuration.has_platform = true;
        let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
        let sentence = format!("the output is for {arch} {os} only, since it holds {{}}");
        notes.list(&sentence, format!("`{}`", tied.name));
        Ok(())
    }
}

/// Works out, users first, on which platforms each crate is used at all.
pub(super) fn limit(crates: &mut [Crate], uses: &[Use]) -> Result<(), Error> {
    let mut waiting_users: Vec<usize> = vec![0; crates.len()];
    let mut by_user: Vec<Vec<&Use>> = vec![Vec::new(); crates.len()];
    for one in uses {
        waiting_users[one.used] += 1;
        by_user[one.user].push(one);
    }
    let mut limits: Vec<Vec<Option<String>>> = vec![Vec::new(); crates.len()];
    let mut ready: Vec<usize> = vec![ROOT];
    while let Some(user) = ready.pop() {
        let own: Option<Vec<String>> = limits[user].drain(..).collect();
        let limit = own.and_then(|it| combined("any", it));
        for one in &by_user[user] {
            let both: Vec<String> = one.platform.iter().chain(&limit).cloned().collect();
            limits[one.used].push(combined("all", both));
            waiting_users[one.used] -= 1;
            ready.extend((waiting_users[one.used] == 0).then_some(one.used));
        }
        crates[user].platform = limit;
    }
    match waiting_users.iter().position(|&count| count > 0) {
        Some(index) => Err(refuse(format!(
            "the dependencies around `{}` form a cycle",
            crates[index].name
        ))),
        None => Ok(()),
    }
}

fn combined(operator: &str, mut predicates: Vec<String>) -> Option<String> {
    predicates.sort();
    predicates.dedup();
    match predicates.len() {
        0 | 1 => predicates.pop(),
        _ => Some(format!("{operator}({})", predicates.join(","))),
    }
}
