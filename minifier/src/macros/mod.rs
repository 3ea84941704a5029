//! What a macro does with its input. The program's own `macro_rules` are expanded to find out.

pub(crate) mod expand;
pub(crate) mod format;
mod fragment;
pub(crate) mod known;
mod matcher;
pub(crate) mod rules;
pub(crate) mod scope;
pub(crate) mod spacing;
mod transcribe;
