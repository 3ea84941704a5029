//! Read-only facts about the expanded, resolved program. Passes ask here instead of arguing their own safety.

pub(crate) mod kinds;
pub(crate) mod members;
pub(crate) mod precedence;
pub(crate) mod program;
pub(crate) mod scoping;
pub(crate) mod statements;
pub(crate) mod temporaries;
pub(crate) mod types;
pub(crate) mod unit;
pub(crate) mod values;
