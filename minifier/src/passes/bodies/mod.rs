//! Passes that move or merge code inside functions.

pub(crate) mod closures;
pub(crate) mod conditions;
pub(crate) mod flatten;
pub(crate) mod fold;
pub(crate) mod functions;
pub(crate) mod inline_lets;
pub(crate) mod known_types;
pub(crate) mod merge_lets;
pub(crate) mod returns;
pub(crate) mod semicolons;
pub(crate) mod tails;
