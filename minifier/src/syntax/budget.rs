//! The limits on the work that an analysis does. Past one, code is treated as unknown.

/// rustc's default recursion limit is 128.
pub(crate) const EXPANSION_DEPTH: usize = 512;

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
