//! The passes that work on tokens alone, with no analysis.

pub(crate) mod comments;
pub(crate) mod raw_controls;
pub(crate) mod spacing;
pub(crate) mod test_modules;
