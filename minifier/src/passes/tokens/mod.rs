//! The passes that need no parse, and so run at every level.

pub(crate) mod comments;
pub(crate) mod raw_controls;
pub(crate) mod spacing;
