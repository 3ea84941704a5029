//! What came in which release of Rust.

use crate::api::version::RustVersion;

/// Whether a compiler of version `target` has what came in 1.`minor`. `None` is the newest.
pub(crate) fn is_at_least(target: Option<RustVersion>, minor: u32) -> bool {
    target.is_none_or(|target| target.minor >= minor)
}
