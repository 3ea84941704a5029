//! What a macro does with its input. The program's own `macro_rules` are expanded to find out.

pub(crate) mod expand;
mod fragment;
mod matcher;
pub(crate) mod rules;
pub(crate) mod scope;
mod transcribe;
