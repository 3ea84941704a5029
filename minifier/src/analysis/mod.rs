//! Read-only facts about the expanded, resolved program. Passes ask here instead of arguing their
//! own safety.

pub(crate) mod borrows;
pub(crate) mod call_graph;
pub(crate) mod context;
pub(crate) mod definitions;
pub(crate) mod effects;
pub(crate) mod expected;
pub(crate) mod frames;
pub(crate) mod inference;
pub(crate) mod jumps;
pub(crate) mod kinds;
pub(crate) mod lints;
pub(crate) mod members;
pub(crate) mod order;
pub(crate) mod precedence;
pub(crate) mod program;
pub(crate) mod qualities;
pub(crate) mod refusal;
pub(crate) mod reported;
pub(crate) mod scoping;
pub(crate) mod statements;
pub(crate) mod temporaries;
pub(crate) mod types;
pub(crate) mod unit;
pub(crate) mod usage;
pub(crate) mod values;
