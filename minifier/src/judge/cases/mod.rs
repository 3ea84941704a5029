//! -O3: keeps unproven edits under which the user's cases still pass.

use super::oracle::Oracle;
use crate::api::error::Error;
use crate::ledger::Ledger;
use crate::syntax::settings::Settings;
use crate::text::token::Token;

pub(crate) const PASSES: [&str; 0] = [];

/// `tokens` compile, and so does the result.
pub(crate) fn run(
    tokens: Vec<Token>,
    _: &Oracle,
    _: &Settings<'_>,
    _: &mut Ledger,
) -> Result<Vec<Token>, Error> {
    Ok(tokens)
}
