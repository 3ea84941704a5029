//! `old-rust`: with `--rust-version`, every example that an old compiler builds still builds there.

use crate::examples::{BOOKS, Example};
use crate::markdown::Table;
use crate::minifier::Level;
use crate::{Request, process, workspace};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each version, with the newest edition that it has.
const VERSIONS: [(&str, &str); 3] = [("1.45", "2018"), ("1.56", "2021"), ("1.70", "2021")];

struct Compiler {
    version: &'static str,
    newest_edition: &'static str,
    rustc: PathBuf,
}

pub fn run(request: &Request) -> Result<bool> {
    let mut examples = Vec::new();
    for book in BOOKS {
        examples.extend(book.examples(&request.only)?);
    }
    let mut table = Table::new(
        "Examples that build on an old compiler",
        [
            "Rust",
            "Level",
            "As written",
            "Minified without the flag",
            "With `--rust-version`",
        ],
    );
    let mut all_build = true;
    for (version, newest_edition) in VERSIONS {
        let compiler = Compiler::install(version, newest_edition)?;
        let accepted = compiler.accepted(&examples)?;
        for &level in request.levels_or(&[Level::O1]) {
            eprintln!("minifying for Rust {version} at {}", level.flag());
            let outcomes = process::in_parallel(&accepted, |example| {
                compiler.builds_minified(request, example, level)
            });
            let (mut without_flag, mut with_flag) = (0, 0);
            for outcome in outcomes {
                let (without, with) = outcome?;
                without_flag += usize::from(without);
                with_flag += usize::from(with);
            }
            all_build &= with_flag == accepted.len();
            table.row([
                version.to_owned(),
                level.flag().to_owned(),
                accepted.len().to_string(),
                without_flag.to_string(),
                with_flag.to_string(),
            ]);
        }
    }
    table.print();
    Ok(all_build)
}

impl Compiler {
    /// Takes the version from conda-forge, unless its folder is there already.
    fn install(version: &'static str, newest_edition: &'static str) -> Result<Self> {
        let folder = workspace::path(format!("rust-{version}"));
        let rustc = folder.join("bin/rustc");
        if !rustc.exists() {
            eprintln!("installing Rust {version}");
            let mut command = Command::new("micromamba");
            command.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]);
            process::output(command.arg(&folder).arg(format!("rust={version}"))).with_context(
                || {
                    format!(
                        "install micromamba, or put Rust {version} at {}",
                        folder.display()
                    )
                },
            )?;
        }
        Ok(Self {
            version,
            newest_edition,
            rustc,
        })
    }

    /// An example of a newer edition is tried in the newest that this compiler has.
    fn edition<'e>(&self, example: &'e Example) -> &'e str {
        example.edition.as_str().min(self.newest_edition)
    }

    /// The examples that this compiler builds as they are.
    fn accepted<'e>(&self, examples: &'e [Example]) -> Result<Vec<&'e Example>> {
        let errors = process::in_parallel(examples, |example| {
            self.errors(&example.source, self.edition(example))
        });
        let mut accepted = Vec::new();
        for (example, errors) in examples.iter().zip(errors) {
            accepted.extend(errors?.is_empty().then_some(example));
        }
        Ok(accepted)
    }

    /// Whether the result builds without `--rust-version`, and with it.
    fn builds_minified(
        &self,
        request: &Request,
        example: &Example,
        level: Level,
    ) -> Result<(bool, bool)> {
        let edition = self.edition(example);
        let flags = ["--edition", edition, "--rust-version", self.version];
        let minify = |flags: &[&str]| request.minifier.minify(&example.file(), level, flags);
        let without_flag = match edition == example.edition {
            true => request.minifier.minify_example(example, level)?,
            false => minify(&flags[..2])?,
        };
        let with_flag = minify(&flags)?;
        let errors = self.errors(&with_flag, edition)?;
        if !errors.is_empty() {
            let (name, version) = (&example.name, self.version);
            eprintln!(
                "{name} at {} on {version}:\n{with_flag}\n{errors}",
                level.flag()
            );
        }
        Ok((
            self.errors(&without_flag, edition)?.is_empty(),
            errors.is_empty(),
        ))
    }

    /// Empty if `source` builds. It gets as far as machine code, since some errors come that late.
    fn errors(&self, source: &str, edition: &str) -> Result<String> {
        workspace::remember(("old-rust", self.version, source, edition), || {
            let scratch = tempfile::tempdir()?;
            compile(&self.rustc, scratch.path(), source, edition)
        })
    }
}

fn compile(rustc: &Path, folder: &Path, source: &str, edition: &str) -> Result<String> {
    std::fs::write(folder.join("case.rs"), source)?;
    let output = Command::new(rustc)
        .args(["case.rs", "--edition", edition, "--emit=obj"])
        .args(["-Ccodegen-units=1", "--error-format=short"])
        .current_dir(folder)
        .output()?;
    // A compiler that was killed has given no verdict to remember.
    ensure!(output.status.code().is_some(), "rustc: {}", output.status);
    Ok(match output.status.success() {
        true => String::new(),
        false => format!(
            "{}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        ),
    })
}
