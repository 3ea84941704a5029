//! What a caller gives and gets: options, errors and the report.

pub(crate) mod error;
pub(crate) mod options;
pub(crate) mod report;
pub(crate) mod version;
