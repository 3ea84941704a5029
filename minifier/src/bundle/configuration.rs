//! The `cfg` options that are known for a crate.

use super::refuse;
use crate::api::error::Error;
use crate::api::options::{Level, Options};
use crate::text::lexer::lex;
use crate::text::literal::string_value;
use crate::text::token::Kind;
use std::collections::BTreeSet;

/// The words of a `cfg` predicate that rustc or cargo gives a meaning, besides `target_…`.
const BUILT_IN: &str = "all any not true false feature test doc doctest docsrs debug_assertions \
    overflow_checks panic proc_macro unix windows miri clippy rustfmt";

/// The options that have exactly one value.
const SINGLE_VALUED: &str = "panic target_abi target_arch target_endian target_env target_os \
    target_pointer_width target_vendor";

/// `name` or `name = "value"`.
pub(super) type CfgOption = (String, Option<String>);

#[derive(Clone, Default)]
pub(super) struct Configuration {
    /// `None` for a file that belongs to no package.
    pub features: Option<BTreeSet<String>>,
    /// What `--cfg`, rustflags and the build script set.
    pub set: Vec<CfgOption>,
    pub is_release: bool,
    /// A later pass will remove the tests.
    pub drops_tests: bool,
    pub is_dependency: bool,
    /// Nobody sets an option for it later: `ONLINE_JUDGE` is for the user's own code.
    pub is_fetched: bool,
    /// `set` holds all of a platform's options.
    pub has_platform: bool,
}

impl Configuration {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let read = |spec: &String| {
            parse(spec).ok_or_else(|| {
                refuse(format!(
                    "`{spec}` is no cfg option; write `name` or `name=\"value\"`, \
                     and mind that a shell drops bare quotes"
                ))
            })
        };
        let removes_tests = options.level > Level::Whitespace && !options.keep_tests;
        Ok(Self {
            set: options.cfg.iter().map(read).collect::<Result<_, Error>>()?,
            is_release: options.release,
            drops_tests: removes_tests && !options.skip.iter().any(|pass| pass == "tests"),
            ..Self::default()
        })
    }

    pub fn knows_any(&self) -> bool {
        self.features.is_some() || self.is_release || !self.set.is_empty()
    }

    pub fn sets(&self, name: &str, value: Option<&str>) -> bool {
        (self.set.iter()).any(|own| own.0 == name && own.1.as_deref() == value)
    }

    pub fn option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        if self.sets(name, value) {
            return Some(true);
        }
        let is_off = match (name, value) {
            ("feature", Some(feature)) => return Some(self.features.as_ref()?.contains(feature)),
            ("debug_assertions", None) => self.is_release,
            ("test" | "doc" | "doctest" | "docsrs", None) => self.is_dependency,
            ("miri" | "clippy" | "rustfmt", None) => self.is_fetched,
            ("unix", None) => self.has_platform || self.sets("windows", None),
            ("windows", None) => self.has_platform || self.sets("unix", None),
            ("target_feature", _) => false,
            _ if SINGLE_VALUED.split(' ').any(|it| it == name) => {
                self.set.iter().any(|own| own.0 == name)
            }
            _ if name.starts_with("target_") => self.has_platform,
            _ => self.is_fetched && !is_built_in(name),
        };
        is_off.then_some(false)
    }
}

pub(super) fn is_built_in(name: &str) -> bool {
    name.starts_with("target_") || BUILT_IN.split(' ').any(|it| it == name)
}

/// Reads an option as rustc's `--cfg` takes it.
pub(super) fn parse(spec: &str) -> Option<CfgOption> {
    let tokens = lex(spec, 0, 0).ok()?.tokens;
    let (name, rest) = tokens.split_first()?;
    let value = match rest {
        [] => None,
        [equals, value] if equals.is("=") => Some(string_value(value)?),
        _ => return None,
    };
    (name.kind == Kind::Ident && name.is_name()).then(|| (name.name().to_string(), value))
}
