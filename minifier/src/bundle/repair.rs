//! Has rustc mend what only types show in a crate that changed edition, or that lost the
//! `--cap-lints` under which cargo builds a registry's crates.

use super::build::Build;
use super::crates::Crate;
use super::edits::Edits;
use super::scratch::unusable_folder;
use super::{Problem, externs};
use crate::api::error::Error;
use crate::api::options::Edition;
use crate::process::{self, Scratch, toolchain};
use crate::text::emit::emit_with_offsets;
use crate::text::token::{Extent, Token};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::collections::BTreeSet;
use std::process::Command;

const SOURCE_FILE: &str = "main.rs";

/// rustc stops after the first stage that has errors, so each round may bring out more.
const ROUNDS: usize = 6;

/// The bytes to replace, and the code to put there.
type Fix = Vec<(usize, usize, String)>;

/// Mends the tokens from the origin `first_bundled` on. Gives the first error that is left.
/// `crate_kind` is the flag that says what to build, such as `--test`.
pub(super) fn repair(
    root: &mut Crate,
    first_bundled: u32,
    build: &Build,
    crate_kind: &str,
) -> Result<Option<Problem>, Error> {
    let scratch = Scratch::new().map_err(unusable_folder)?;
    let rustc = toolchain::find_rustc(build.directory.as_deref())?;
    let mut command = Command::new(&rustc);
    command
        .current_dir(scratch.path())
        .envs(build.environment.iter().cloned())
        .args([SOURCE_FILE, "--emit=metadata", "--error-format=json"])
        .args(["--edition", root.edition.unwrap_or(Edition::E2015).year()])
        .args(["--allow=warnings", crate_kind])
        .args(externs::arguments(build, &rustc, scratch.path())?);
    let mut first_error: Option<Problem> = None;
    for _ in 0..ROUNDS {
        let (text, offsets) = emit_with_offsets(&root.tokens, true);
        std::fs::write(scratch.path().join(SOURCE_FILE), text).map_err(unusable_folder)?;
        let errors = errors(&mut command)?;
        let source = Source {
            tokens: &root.tokens,
            offsets,
            first_bundled,
        };
        first_error = errors.first().map(|error| source.problem(error));
        if !source.edits(&errors).apply(&mut root.tokens) {
            break;
        }
    }
    Ok(first_error)
}

fn errors(rustc: &mut Command) -> Result<Vec<Diagnostic>, Error> {
    let output = process::output(rustc).map_err(|error| toolchain::cannot_run("rustc", &error))?;
    let lines = output.stderr.split(|&byte| byte == b'\n');
    let all = lines.filter_map(|line| serde_json::from_slice::<Diagnostic>(line).ok());
    Ok(all
        .filter(|it| it.level == DiagnosticLevel::Error)
        .collect())
}

/// The tokens as rustc saw them.
struct Source<'t> {
    tokens: &'t [Token],
    offsets: Vec<usize>,
    first_bundled: u32,
}

impl Source<'_> {
    fn extent(&self, start: usize, end: usize) -> Extent {
        let token = |byte: usize| self.offsets.partition_point(|&offset| offset < byte);
        token(start)..token(end)
    }

    fn origin(&self, byte: usize) -> u32 {
        let token = self.tokens.get(self.extent(byte, byte).start);
        token.map_or(0, |token| token.origin)
    }

    fn problem(&self, error: &Diagnostic) -> Problem {
        let origin = place(error).map_or(0, |span| self.origin(span.byte_start as usize));
        Problem::new(origin, &error.message)
    }

    fn edits(&self, errors: &[Diagnostic]) -> Edits {
        let is_bundled = |byte: usize| self.origin(byte) >= self.first_bundled;
        let mut edits = Edits::default();
        // An error in a macro's body comes once for each call.
        let fixes: BTreeSet<Fix> = errors.iter().filter_map(fix).collect();
        for fix in fixes
            .into_iter()
            .filter(|it| it.iter().all(|part| is_bundled(part.0)))
        {
            for (start, end, code) in fix {
                edits.replace(self.extent(start, end), code);
            }
        }
        let lints: BTreeSet<&str> = (errors.iter())
            .filter(|error| place(error).is_some_and(|it| is_bundled(it.byte_start as usize)))
            .flat_map(|error| &error.children)
            .filter_map(|note| Some(note.message.split_once("`#[deny(")?.1.split_once(')')?.0))
            .collect();
        if !lints.is_empty() {
            edits.insert(0, format!("#![allow({})]", Vec::from_iter(lints).join(",")));
        }
        edits
    }
}

/// Where the error is in our file, out of any macro of another crate.
fn place(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    let primary = error.spans.iter().find(|span| span.is_primary);
    let mut calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    calls.find(|span| span.file_name == SOURCE_FILE)
}

/// rustc's advice, if it says no more than what the older edition left unsaid: a `dyn`, the `&`
/// and `ref` of a pattern, or what an `impl Trait` captures.
fn fix(error: &Diagnostic) -> Option<Fix> {
    if error.code.as_ref().is_some_and(|it| it.code == "E0782") {
        let start = place(error)?.byte_start as usize;
        return Some(vec![(start, start, "dyn".to_owned())]);
    }
    let is_about_patterns = (error.children.iter())
        .any(|it| it.message.contains("#binding-modes") || it.message.contains("match-ergonomics"));
    error.children.iter().find_map(|advice| {
        let part = |span: &DiagnosticSpan| {
            let code = span.suggested_replacement.clone()?;
            let (start, end) = (span.byte_start as usize, span.byte_end as usize);
            (span.file_name == SOURCE_FILE).then_some((start, end, code))
        };
        let fix: Fix = advice.spans.iter().map(part).collect::<Option<_>>()?;
        let states_captures = fix.iter().any(|(_, _, code)| code.contains("use<"));
        (!fix.is_empty() && (is_about_patterns || states_captures)).then_some(fix)
    })
}
