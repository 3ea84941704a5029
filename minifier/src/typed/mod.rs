use crate::{
    bundle::Bundle, details::Ledger, error::Error, program::ParseError, settings::Settings,
    token::Token,
};
pub(crate) const PASSES: [&str; 2] = ["annotations", "members"];
pub(crate) fn shrink(
    tokens: &[Token],
    _bundle: &Bundle,
    settings: &Settings<'_>,
    ledger: &mut Ledger,
) -> Result<Result<Vec<Token>, ParseError>, Error> {
    Ok(crate::pipeline::finish(tokens.to_vec(), settings, ledger))
}
