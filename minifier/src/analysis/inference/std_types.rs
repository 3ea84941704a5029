//! The types of std that the analysis knows.

use super::Ty;
use crate::scan::standard_library;
use crate::text::token::Name;

/// How a type holds its type arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holding {
    /// In place, and it is `Copy` if they are.
    Copied,
    InPlace,
    OnHeap,
    /// With other owners, who can tell when it is dropped.
    Shared,
    /// It is a handle on the world outside, and has no destructor.
    Handle,
}

/// The module, the name, the number of type arguments, and how it holds them.
const TYPES: [(&str, &str, usize, Holding); 24] = [
    ("option", "Option", 1, Holding::Copied),
    ("result", "Result", 2, Holding::Copied),
    ("cmp", "Reverse", 1, Holding::Copied),
    ("cmp", "Ordering", 0, Holding::Copied),
    ("time", "Duration", 0, Holding::Copied),
    ("ops", "Range", 1, Holding::InPlace),
    ("ops", "RangeInclusive", 1, Holding::InPlace),
    ("ops", "RangeFrom", 1, Holding::InPlace),
    ("", "Iter", 2, Holding::InPlace),
    ("string", "String", 0, Holding::OnHeap),
    ("vec", "Vec", 1, Holding::OnHeap),
    ("boxed", "Box", 1, Holding::OnHeap),
    ("collections", "VecDeque", 1, Holding::OnHeap),
    ("collections", "BinaryHeap", 1, Holding::OnHeap),
    ("collections", "HashSet", 1, Holding::OnHeap),
    ("collections", "BTreeSet", 1, Holding::OnHeap),
    ("collections", "HashMap", 2, Holding::OnHeap),
    ("collections", "BTreeMap", 2, Holding::OnHeap),
    ("io", "Error", 0, Holding::OnHeap),
    ("rc", "Rc", 1, Holding::Shared),
    ("sync", "Arc", 1, Holding::Shared),
    ("io", "Stdin", 0, Holding::Handle),
    ("io", "Stdout", 0, Holding::Handle),
    ("io", "Stderr", 0, Holding::Handle),
];

/// The table's own spelling of `name`, and how that type holds its arguments.
pub(crate) fn named(name: &str) -> Option<(&'static str, Holding)> {
    let row = TYPES.iter().find(|row| row.1 == name)?;
    Some((row.1, row.3))
}

/// The module and name that a path into std ends with. The module is empty for the prelude.
pub(super) fn ending(path: &[Name]) -> Option<(&str, &str)> {
    match path {
        [name] => Some(("", name)),
        [root, .., module, name] if standard_library::CRATES.contains(&root.as_str()) => {
            Some((module, name))
        }
        [root, name] if standard_library::is_predefined(root) => Some((root, name)),
        _ => None,
    }
}

/// The type that a path outside the program names.
pub(super) fn at(path: &[Name], arguments: Vec<Ty>) -> Option<Ty> {
    let (module, name) = ending(path)?;
    if let ("io", "Result", [value]) = (module, name, &arguments[..]) {
        return Some(Ty::std("Result", [value.clone(), Ty::std("Error", [])]));
    }
    let is_in_prelude = module.is_empty() && standard_library::is_predefined(name);
    let row = TYPES
        .iter()
        .find(|row| row.1 == name && !row.0.is_empty() && (row.0 == module || is_in_prelude));
    match row {
        Some(&(_, name, count, _)) => {
            (count == arguments.len()).then(|| Ty::Std(name, arguments.into()))
        }
        None => Ty::primitive(name).filter(|_| module.is_empty()),
    }
}
