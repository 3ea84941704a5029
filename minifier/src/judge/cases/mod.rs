//! -O3: keeps unproven edits under which the user's cases still pass.

mod account;
mod batch;
mod build;
mod effects;
mod folder;
mod referee;
mod search;
mod steps;
mod trial;

use super::oracle::Oracle;
use crate::analysis::program;
use crate::api::error::Error;
use crate::ledger::Ledger;
use crate::process::{self, ResultInHand};
use crate::syntax::settings::Settings;
use crate::text::token::Token;
use folder::Case;
use referee::Referee;
use search::{Draft, Search};

const PASS: &str = "search";
pub(crate) const PASSES: [&str; 1] = [PASS];

const DEFAULT_EFFORT: usize = 1600;
/// For a program whose variants cannot share a compile.
const DEFAULT_LONE_EFFORT: usize = 200;

/// Runs -O1, which is the driver's to do.
pub(crate) type Tidy<'t> = dyn Fn(Vec<Token>, &mut Ledger) -> Option<Vec<Token>> + 't;

/// Goes on from `proven`, which -O2 has made of `original`.
pub(crate) fn run(
    original: &[Token],
    proven: Vec<Token>,
    oracle: &Oracle,
    settings: &Settings<'_>,
    ledger: &mut Ledger,
    tidy: &Tidy<'_>,
) -> Result<Vec<Token>, Error> {
    if !settings.runs(PASS) {
        return Ok(proven);
    }
    let cases: Vec<Case> = cases(settings)?;
    settings.announce("running the original on the cases");
    let mut referee = Referee::new(original, &cases, oracle, settings.options)?;
    let mut first = Draft::new(proven, Vec::new(), settings);
    if !referee.confirm(&first.text)? {
        first = Draft::new(original.to_vec(), Vec::new(), settings);
        if !referee.confirm(&first.text)? {
            return Err(refusal(
                "the original program passes the cases only some of the time".to_owned(),
            ));
        }
        ledger.warn(
            "the result of -O2 fails the cases, so the search starts from that of -O0".to_owned(),
        );
    }

    let _in_hand = ResultInHand::declare();
    let batching = referee.try_batching(&first.tokens);
    let default: usize = if referee.can_batch {
        DEFAULT_EFFORT
    } else {
        DEFAULT_LONE_EFFORT
    };
    let effort: usize = settings.options.effort.unwrap_or(default);
    let mut search = Search::new(first, &referee, settings, tidy, ledger, effort);
    match batching.and_then(|()| search.run()) {
        Err(_) if process::is_interrupted() => ledger.warn(format!(
            "the search was interrupted after {} trials, so this is its best result so far",
            search.trials
        )),
        outcome => outcome?,
    }
    Ok(record(search.best, settings, ledger))
}

fn cases(settings: &Settings<'_>) -> Result<Vec<Case>, Error> {
    if settings.is_library {
        return Err(refusal(
            "-O3 runs the program, and a library has no `main`".to_owned(),
        ));
    }
    let no_folder = || refusal("-O3 needs a folder of cases: --cases DIR".to_owned());
    folder::read(settings.options.cases.as_deref().ok_or_else(no_folder)?)
}

fn record(best: Draft, settings: &Settings<'_>, ledger: &mut Ledger) -> Vec<Token> {
    if let Some(version) = settings.rust_version.filter(|_| !best.unproven.is_empty()) {
        ledger.warn(format!(
            "only the installed rustc has judged the edits of -O3; to be sure of Rust {version}, \
             set RUSTC to that compiler"
        ));
    }
    ledger.record(PASS, &best.tokens);
    ledger.report.unproven = best.unproven;
    let _ = program::analyse(&best.tokens, settings, |result| {
        account::update_fates(&mut ledger.fates, result);
    });
    best.tokens
}

fn refusal(message: String) -> Error {
    Error::Cases { message }
}
