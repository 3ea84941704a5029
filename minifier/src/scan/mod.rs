//! What tokens alone show, with no parse.

pub(crate) mod attributes;
pub(crate) mod cfg;
pub(crate) mod known_macros;
pub(crate) mod outline;
pub(crate) mod standard_library;
pub(crate) mod survey;
pub(crate) mod versions;
pub(crate) mod words;
