use crate::bundle::{self, Input};
use crate::*;

pub(crate) fn run(input: &Input<'_>, options: &Options) -> Result<Minified, Error> {
    let mut sources = source::Sources::default();
    let bundle = bundle::bundle(input, options, &mut sources)?;
    let text = bundle.header + &emit::emit(&bundle.tokens);
    let report = Report {
        size_after: text.len(),
        size_before: sources.texts().map(str::len).sum(),
        ..Report::default()
    };
    Ok(Minified { text, report })
}
