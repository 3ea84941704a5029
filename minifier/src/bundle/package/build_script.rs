//! Whether a package can do without its build script, which a single file does not have.

use super::manifest::{Manifest, entries};
use crate::api::error::Error;
use crate::bundle::layout::{Layout, Zone};
use crate::bundle::refuse;
use crate::text::source::read_limited;
use crate::text::token::{Kind, Token};
use std::path::PathBuf;
use toml::Value;

/// The words of a `cfg` predicate that rustc or cargo gives a meaning, besides `target_…`.
const BUILT_IN: &str = "all any not true false feature test doc doctest docsrs debug_assertions \
    overflow_checks panic proc_macro unix windows miri clippy rustfmt";

pub(in crate::bundle) struct BuildScript {
    package: String,
    path: PathBuf,
    options: Vec<SetOption>,
}

/// The name of a `cfg` option that a script may set.
enum SetOption {
    Named(String),
    /// The script computes the rest of the name.
    StartingWith(String),
}

impl BuildScript {
    /// Finds the package's script, and refuses one that shapes the code by other means than `cfg`.
    pub fn find(manifest: &Manifest, is_root: bool) -> Result<Option<Self>, Error> {
        let path = match manifest.field("build") {
            Some(Value::String(path)) => manifest.folder.join(path),
            Some(Value::Boolean(false)) => return Ok(None),
            _ => manifest.folder.join("build.rs"),
        };
        if !path.is_file() {
            return Ok(None);
        }
        let text = read_limited(&path)?;
        let text = String::from_utf8_lossy(&text);
        let has_helpers = entries(manifest.table.get("build-dependencies")).count() > 0;
        let mut options: Vec<SetOption> = (text.split("rustc-cfg").skip(1))
            .map(SetOption::read)
            .collect();
        options.extend(has_helpers.then(|| SetOption::StartingWith(String::new())));
        // Features are settled as the files load, so no test of one is left to find.
        let sets_features = text.contains("rustc-cfg") && text.contains("feature=");
        let effects = [
            (sets_features, "sets features"),
            (text.contains("rustc-env"), "sets variables"),
            (!is_root && text.contains("rustc-link"), "links libraries"),
            (!is_root && has_helpers, "runs other crates"),
        ];
        let script = Self {
            package: manifest.name.clone(),
            path,
            options,
        };
        match effects.iter().find(|(is_present, _)| *is_present) {
            Some((_, effect)) => Err(script.refusal(effect)),
            None => Ok(Some(script)),
        }
    }

    /// Refuses code that tests an option which the script may set.
    pub fn check(&self, tokens: &[Token]) -> Result<(), Error> {
        if self.options.is_empty() {
            return Ok(());
        }
        let layout = Layout::new(tokens);
        let tested = (0..tokens.len()).filter(|&at| is_in_predicate(&layout, at));
        let takes_predicates = tested.clone().any(|at| layout.text(at) == "$");
        let given =
            (0..tokens.len()).filter(|&at| takes_predicates && layout.zone(at) != Zone::Code);
        let is_set = |name: &str| self.options.iter().any(|it| it.may_be(name));
        let name = (tested.chain(given))
            .filter(|&at| tokens[at].kind == Kind::Ident)
            .map(|at| tokens[at].name())
            .find(|name| is_set(name));
        match name {
            Some(name) => {
                Err(self.refusal(&format!("may set `cfg({name})`, which the code tests")))
            }
            None => Ok(()),
        }
    }

    pub fn warning(&self) -> String {
        let path = self.path.display();
        format!("the output does without the build script {path}")
    }

    fn refusal(&self, effect: &str) -> Error {
        let (name, path) = (&self.package, self.path.display());
        refuse(format!(
            "cannot bundle `{name}`: its build script {path} {effect}"
        ))
    }
}

impl SetOption {
    /// Reads the script's text after `rustc-cfg`.
    fn read(text: &str) -> Self {
        let text = text.strip_prefix('=').unwrap_or_default();
        let rest = text.trim_start_matches(unicode_ident::is_xid_continue);
        let name = text[..text.len() - rest.len()].to_owned();
        if !name.is_empty() && rest.starts_with(['"', '=']) {
            Self::Named(name)
        } else {
            Self::StartingWith(name)
        }
    }

    fn may_be(&self, name: &str) -> bool {
        let is_built_in =
            || name.starts_with("target_") || BUILT_IN.split(' ').any(|it| it == name);
        match self {
            Self::Named(own) => own == name,
            Self::StartingWith(start) => name.starts_with(start) && !is_built_in(),
        }
    }
}

fn is_in_predicate(layout: &Layout, index: usize) -> bool {
    let mut child = index;
    for open in layout.ancestors(index) {
        let is_inside = match layout
            .called_macro(open)
            .unwrap_or(layout.text_before(open))
        {
            "cfg" => true,
            "cfg_attr" => !layout
                .children(open + 1..child)
                .any(|at| layout.text(at) == ","),
            "cfg_select" => layout.text(child) != "{" && layout.text(child) != "_",
            _ => false,
        };
        if is_inside {
            return true;
        }
        child = open;
    }
    false
}
