//! Releases of Rust.

use std::fmt;

/// A release of Rust, such as 1.70.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RustVersion {
    pub(crate) minor: u32,
}

impl RustVersion {
    /// Reads `"1.70"` or `"1.70.0"`.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<_>>()?;
        match numbers[..] {
            [1, minor] | [1, minor, _] => Some(Self { minor }),
            _ => None,
        }
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.minor)
    }
}
