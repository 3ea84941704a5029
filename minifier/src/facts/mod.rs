//! What syntax alone proves about a piece of code. Rewrites share these; they never call each other.

pub(crate) mod effects;
pub(crate) mod imports;
pub(crate) mod paths;
pub(crate) mod precedence;
pub(crate) mod scoping;
pub(crate) mod statements;
pub(crate) mod substitution;
pub(crate) mod temporaries;
pub(crate) mod types;
pub(crate) mod unit;
pub(crate) mod values;
