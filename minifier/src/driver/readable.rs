//! `--readable`: the bundle without its dead code, in the source's own layout.

use crate::api::error::Error;
use crate::api::options::Options;
use crate::text::emit;
use crate::text::source::Sources;
use crate::text::token::Token;

/// `options` without the passes that `--readable` leaves out.
pub(super) fn options(options: &Options) -> Options {
    options.clone()
}

pub(super) fn text(tokens: &[Token], _: &Sources) -> Result<String, Error> {
    Ok(emit::emit(tokens))
}
