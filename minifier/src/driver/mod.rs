//! The stages of one run, in order.

mod blame;
mod check;
mod old_syntax;
mod readable;
mod rounds;
mod typed;

use crate::analysis::program::{self, ParseError, Program};
use crate::api::error::Error;
use crate::api::options::{Level, Options};
use crate::api::report::Minified;
use crate::bundle::{self, Bundle, Input};
use crate::ledger::Ledger;
use crate::passes::items::dead_code::why;
use crate::passes::rename;
use crate::passes::rename::Fate;
use crate::passes::tokens::spacing;
use crate::passes::tokens::{comments, raw_controls, test_modules};
use crate::scan::outline::Outline;
use crate::syntax::settings::Settings;
use crate::syntax::vetoes::Vetoes;
use crate::syntax::{budget, depth};
use crate::text::source::Sources;
use crate::text::token::{Kind, Token};
use crate::text::{emit, lexer};
use rounds::Goal;
use std::sync::Mutex;

/// Room for the deepest syntax that `depth` lets through. Only the part that is used costs memory,
/// but all of it counts against a limit on address space.
const STACK_SIZE: usize = match (cfg!(target_pointer_width = "64"), cfg!(debug_assertions)) {
    (true, true) => 2 << 30,
    (true, false) => 512 << 20,
    (false, _) => 256 << 20,
};

/// Each run has a thread of its own, for the stack, and because proc-macro2 keeps what it has seen
/// until its thread ends.
pub(crate) fn run(input: &Input<'_>, options: &Options) -> Result<Minified, Error> {
    if let Some(name) = options
        .skip
        .iter()
        .find(|name| crate::passes().all(|(pass, _)| pass != *name))
    {
        return Err(Error::UnknownPass { name: name.clone() });
    }
    let options = &readable::options(options);
    // WebAssembly has no threads.
    if cfg!(target_family = "wasm") {
        return minify(input, options);
    }
    let failed = |message: String| Error::Verification { message };
    let result = std::thread::scope(|scope| {
        // Where address space is limited, a smaller stack still serves all ordinary code.
        let mut attempts = (0..8).map(|halvings| {
            std::thread::Builder::new()
                .stack_size(STACK_SIZE >> halvings)
                .spawn_scoped(scope, || minify(input, options))
        });
        let thread = attempts
            .find_map(Result::ok)
            .ok_or_else(|| failed("no thread could be started".to_owned()))?;
        thread
            .join()
            .unwrap_or_else(|_| Err(failed("the minifier panicked".to_owned())))
    });
    // A signal ends rustc and cargo, and their failures are not the cause.
    result.map_err(|error| match crate::process::is_interrupted() {
        true => Error::Interrupted,
        false => error,
    })
}

fn minify(input: &Input<'_>, options: &Options) -> Result<Minified, Error> {
    let mut sources = Sources::default();
    sources.licenses = options.keep_license.then(Vec::new);
    let mut bundle = bundle::bundle(input, options, &mut sources)?;
    let mut ledger = Ledger::new(&sources, options, &mut bundle);
    let mut tokens = std::mem::take(&mut bundle.tokens);

    if sources
        .texts()
        .any(|text| text.contains('\r') && !text.contains('\n'))
    {
        ledger.warn(
            "a file ends its lines with CR alone, which Rust does not take for \
             a line break: a `//` comment runs to the end of that file"
                .to_owned(),
        );
    }
    let outline = Outline::new(&tokens);
    spacing::mark(&mut tokens, &outline, bundle.is_library);
    comments::strip(&mut tokens, &outline, options.level);
    ledger.record("comments and whitespace", &tokens);
    if options.level > Level::Whitespace {
        tokens = shrink(tokens, &bundle, options, &sources, &mut ledger)?;
    }
    if options.raw_controls {
        raw_controls::unescape(&mut tokens);
        ledger.record("raw-controls", &tokens);
    }
    spacing::join_closing_angles(&mut tokens);
    ledger.record("comments and whitespace", &tokens);

    let code = emit::emit(&tokens);
    verify(&code, &tokens)?;
    let code = if options.readable {
        readable::text(&tokens, &sources)?
    } else {
        code
    };
    let mut text = std::mem::take(&mut bundle.header)
        + &sources
            .licenses
            .iter()
            .flatten()
            .filter(|notice| !options.readable || !code.contains(notice.trim_end()))
            .cloned()
            .collect::<String>()
        + &code;
    // Code that is already as short as this can come out longer, as names are dealt anew.
    if let Some(original) = sources.texts().next().filter(|original| {
        bundle.is_verbatim && options.unit.measure(original) < options.unit.measure(&text)
    }) {
        original.clone_into(&mut text);
        ledger.fates.clear();
    }
    // After Ctrl-C no rustc starts, but the best result of -O3 must still be written.
    if options.check && !crate::process::is_interrupted() {
        require_processes()?;
        check::require_compiles(&text, &bundle, options)?;
    }
    let is_used = |name: &String| {
        tokens
            .iter()
            .any(|token| token.kind == Kind::Ident && token.text == *name)
    };
    let needed_crates = bundle.registry_crates.into_iter().filter(is_used).collect();
    let report = ledger.close(&text, &tokens, &sources, needed_crates);
    Ok(Minified { text, report })
}

/// Fails in WebAssembly. Inlined, it also keeps all the code that follows it out of such a build.
#[inline(always)]
fn require_processes() -> Result<(), Error> {
    if cfg!(target_family = "wasm") {
        let message = "WebAssembly cannot run rustc, which -O2, -O3 and --check need".to_owned();
        return Err(Error::Toolchain { message });
    }
    Ok(())
}

/// Everything that needs a parse.
fn shrink(
    mut tokens: Vec<Token>,
    bundle: &Bundle,
    options: &Options,
    sources: &Sources,
    ledger: &mut Ledger,
) -> Result<Vec<Token>, Error> {
    if budget::is_too_dense(&tokens) {
        ledger.warn(format!(
            "analysing {} tokens could take more than 6 GB of memory, so only -O0 was done",
            tokens.len()
        ));
        return Ok(tokens);
    }
    depth::measure(&tokens).map_err(|index| Error::TooDeep {
        limit: depth::LIMIT,
        place: sources.place(tokens[index].origin),
    })?;
    let settings = Settings {
        options,
        edition: bundle.edition,
        rust_version: bundle.rust_version,
        sources,
        is_library: bundle.is_library,
        crates: &bundle.registry_crates,
        placeholders: Mutex::default(),
        vetoes: Vetoes::default(),
    };
    let result = match options.level {
        Level::Typed | Level::Searched => {
            require_processes()?;
            typed::shrink(&tokens, bundle, &settings, sources, ledger)?
        }
        _ => {
            if settings.runs("tests") && !options.keep_tests {
                test_modules::strip(&mut tokens);
                ledger.record("tests", &tokens);
            }
            finish_taking(&mut tokens, &settings, ledger)
        }
    };
    let place = |index: usize| sources.place(tokens[index].origin);
    match result {
        Ok(shrunk) => {
            blame::warn_of_vetoes(&settings, ledger);
            ledger.report.why = why::chains(&shrunk, &settings);
            Ok(shrunk)
        }
        Err(error) if old_syntax::explains(&tokens, bundle.edition) => {
            ledger.warn(format!(
                "{} is edition-2015 syntax that cannot be parsed, so only -O0 was done",
                place(error.token)
            ));
            Ok(tokens)
        }
        Err(ParseError { token, message }) => Err(Error::Syntax {
            message,
            place: place(token),
        }),
    }
}

/// Rewrites to the end, then shortens names.
pub(crate) fn finish(
    mut tokens: Vec<Token>,
    settings: &Settings<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<Token>, ParseError> {
    finish_taking(&mut tokens, settings, ledger)
}

/// The same, but after an error `tokens` is as it was.
fn finish_taking(
    tokens: &mut Vec<Token>,
    settings: &Settings<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<Token>, ParseError> {
    let named = rounds::rewrite_taking(tokens, settings, Goal::Finish, ledger, |program| {
        let (tokens, mut fates) = with_short_names(program);
        fates.extend(
            settings
                .options
                .details
                .then(|| rename::members::kept(program))
                .into_iter()
                .flatten(),
        );
        (tokens, fates)
    })?;
    Ok(recorded(named, ledger))
}

/// Shortens names and nothing more.
pub(crate) fn rename(
    tokens: &[Token],
    settings: &Settings<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<Token>, ParseError> {
    Ok(recorded(
        program::analyse(tokens, settings, with_short_names)?,
        ledger,
    ))
}

fn with_short_names(program: &Program<'_>) -> (Vec<Token>, Vec<Fate>) {
    let settled = spacing::settled(program);
    if program.settings.runs("names") {
        rename::shorten(program, settled)
    } else {
        (settled, Vec::new())
    }
}

fn recorded((tokens, fates): (Vec<Token>, Vec<Fate>), ledger: &mut Ledger) -> Vec<Token> {
    ledger.record("names", &tokens);
    ledger.fates.extend(fates);
    tokens
}

/// Checks that `code` lexes to `tokens` again.
fn verify(code: &str, tokens: &[Token]) -> Result<(), Error> {
    let Some(at) = lexer::first_difference(code, tokens) else {
        return Ok(());
    };
    let near = emit::emit(&tokens[at.saturating_sub(5)..tokens.len().min(at + 5)]);
    Err(Error::Verification {
        message: format!("the output lexes differently near `{near}`"),
    })
}
