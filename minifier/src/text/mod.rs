//! Source text to tokens and back, and the values of literals.

pub(crate) mod emit;
pub(crate) mod format;
pub(crate) mod lexer;
pub(crate) mod license;
pub(crate) mod literal;
pub(crate) mod number;
pub(crate) mod source;
pub(crate) mod token;
