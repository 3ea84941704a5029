//! What the minifier knows about std: its modules' names, its prelude and the primitive types.

pub(crate) use crate::text::number::is_number_type;

use crate::text::token::Name;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub(crate) const CRATES: [&str; 3] = ["std", "core", "alloc"];

/// The names that some edition's prelude holds, macros aside.
#[rustfmt::skip]
const PRELUDE: [&str; 51] = [
    "AsMut", "AsRef", "AsyncFn", "AsyncFnMut", "AsyncFnOnce", "Box", "Clone", "Copy", "Default",
    "DoubleEndedIterator", "Drop", "Eq", "Err", "ExactSizeIterator", "Extend", "Fn", "FnMut",
    "FnOnce", "From", "FromIterator", "Future", "Into", "IntoFuture", "IntoIterator", "Iterator",
    "None", "Ok", "Option", "Ord", "PartialEq", "PartialOrd", "Result", "Send", "Sized", "Some",
    "String", "Sync", "ToOwned", "ToString", "TryFrom", "TryInto", "Unpin", "Vec", "align_of",
    "align_of_val", "drop", "size_of", "size_of_val", "std", "core", "alloc",
];

/// A module's names, each with whether it may be a trait.
pub(crate) type Module = FxHashMap<&'static str, bool>;

/// `scripts/std-names` writes the list.
static MODULES: LazyLock<FxHashMap<&'static str, Module>> = LazyLock::new(|| {
    let parse = |line: &'static str| {
        let mut words = line.split(' ');
        let path = words.next().unwrap_or_default();
        let mut module = Module::default();
        for word in words {
            *module.entry(word.trim_start_matches('+')).or_default() |= word.starts_with('+');
        }
        (path, module)
    };
    include_str!("names.txt").lines().map(parse).collect()
});

static ALL_NAMES: LazyLock<Module> = LazyLock::new(|| {
    let mut all = Module::default();
    for (&name, &is_trait) in MODULES.values().flatten() {
        *all.entry(name).or_default() |= is_trait;
    }
    all
});

pub(crate) fn is_rooted(path: &[Name]) -> bool {
    path.first()
        .is_some_and(|root| CRATES.contains(&root.as_str()))
}

/// The module at a full path such as `std::io`, if it is one that is listed.
pub(crate) fn module(path: &[Name]) -> Option<&'static Module> {
    let listed = || {
        path[1..]
            .iter()
            .fold("std".to_owned(), |parent, name| parent + "::" + name)
    };
    is_rooted(path).then(|| MODULES.get(listed().as_str()))?
}

/// Whether importing this full path might bring a trait's methods into scope.
pub(crate) fn may_be_trait(path: &[Name]) -> bool {
    let Some((name, parent)) = path.split_last().filter(|_| is_rooted(path)) else {
        return true;
    };
    match module(parent).and_then(|module| module.get(name.as_str())) {
        Some(&listed_as_trait) => listed_as_trait,
        None => {
            name.starts_with(char::is_uppercase) && is_trait_name(name)
                || name.ends_with("Ext")
                || parent.iter().any(|part| part == "os")
        }
    }
}

/// Whether some module of std has a trait of this name.
pub(crate) fn is_trait_name(name: &str) -> bool {
    ALL_NAMES.get(name) == Some(&true)
}

pub(crate) fn has_name(name: &str) -> bool {
    ALL_NAMES.contains_key(name)
}

pub(crate) fn is_primitive(name: &str) -> bool {
    is_number_type(name) || matches!(name, "bool" | "char" | "str" | "f16" | "f128")
}

/// Whether `name` means something in a program that neither defines nor imports it.
pub(crate) fn is_predefined(name: &str) -> bool {
    PRELUDE.contains(&name) || is_primitive(name)
}
