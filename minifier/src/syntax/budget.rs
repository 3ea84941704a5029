//! The limits on the work that an analysis does. Past one, code is treated as unknown.

use crate::text::token::Token;

/// rustc's default recursion limit is 128.
pub(crate) const EXPANSION_DEPTH: usize = 512;

/// The memory that an analysis may take, which leaves room for the rest within 6 GB.
const MEMORY: u64 = 4_200_000_000;

/// The most memory that analysing one token takes. The entries of a list lie in one `Vec`, which
/// is there three times over while it grows.
fn memory_for(token: &Token) -> u64 {
    match token.text.as_str() {
        ";" | "}" => 1_200,
        "," => 600,
        _ => 220,
    }
}

/// Whether a program has so many tokens that it must not be analysed.
pub(crate) fn is_too_dense(tokens: &[Token]) -> bool {
    spare_memory(tokens).is_none()
}

fn spare_memory(tokens: &[Token]) -> Option<u64> {
    MEMORY.checked_sub(tokens.iter().map(memory_for).sum())
}

/// How many tokens the macros of a program may expand to.
pub(crate) fn expansion_tokens(tokens: &[Token]) -> usize {
    let affordable = match tokens.len() {
        ..500_000 => usize::MAX,
        _ => (spare_memory(tokens).unwrap_or(0) / 300) as usize,
    };
    (7 * tokens.len()).min(affordable) + 400_000
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Budget {
    MacroDepth,
    MacroSize,
    NameLookup,
}

/// A budget that ran out, and the token at which it did.
#[derive(Clone, Copy)]
pub(crate) struct Shortfall {
    pub budget: Budget,
    pub token: usize,
}

impl Budget {
    /// The warning for a shortfall at `place`.
    pub fn warning(self, place: impl std::fmt::Display) -> String {
        match self {
            Self::MacroDepth => format!(
                "{place}: this macro call nests too deeply to follow (the limit is \
                 {EXPANSION_DEPTH} expansions), so the names that it may use stay as they are"
            ),
            Self::MacroSize => format!(
                "{place}: with this call the program's macros expand to too much code to follow, \
                 so the names that it and later calls may use stay as they are"
            ),
            Self::NameLookup => format!(
                "{place}: too many glob imports lead into each other to look names up through \
                 this one, so all names stay as they are"
            ),
        }
    }
}
