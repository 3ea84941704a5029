use halfkilo::{Error, Level, Minified, Options, Report};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const VENDORED: &str = "source.crates-io.replace-with = 'here'\nsource.here.directory = 'vendor'";

/// A folder of files. The root package is at its top.
pub struct Fixture {
    folder: TempDir,
    edition: String,
}

impl Fixture {
    /// Each file follows a line `--- PATH`. A line `=== NAME EDITION` starts the manifest of the
    /// package in the folder `NAME`, or at the top for `app`. The packages in `vendor/` stand for
    /// those of crates.io. `NAME@VERSION` gives one a version, and a folder of that name.
    pub fn new(listing: &str) -> Self {
        let mut fixture = Self {
            folder: tempfile::tempdir().unwrap(),
            edition: "2021".to_owned(),
        };
        let mut files: Vec<(String, String)> = Vec::new();
        for line in listing.lines().map(str::trim_start) {
            if let Some(path) = line.strip_prefix("--- ") {
                files.push((path.to_owned(), String::new()));
            } else if let Some(package) = line.strip_prefix("=== ") {
                let (name, edition) = package.split_once(' ').unwrap();
                let folder = if name == "app" { "." } else { name };
                if name == "app" {
                    fixture.edition = edition.to_owned();
                }
                let name = name.rsplit('/').next().unwrap();
                let (name, version) = name.split_once('@').unwrap_or((name, "1.2.3"));
                let manifest = format!(
                    "[package]\nname = '{name}'\nversion = '{version}'\nedition = '{edition}'\n"
                );
                if folder.starts_with("vendor/") {
                    let checksums = format!("{folder}/.cargo-checksum.json");
                    fixture.write(&checksums, br#"{"files":{}}"#);
                    fixture.write(".cargo/config.toml", VENDORED.as_bytes());
                }
                files.push((format!("{folder}/Cargo.toml"), manifest));
            } else if let Some((_, text)) = files.last_mut() {
                *text += &format!("{line}\n");
            }
        }
        for (path, text) in files {
            fixture.write(&path, text.as_bytes());
        }
        fixture
    }

    /// A binary `app` that depends on a library `dep`, with their editions.
    pub fn with_dependency(editions: (&str, &str), library: &str, main: &str) -> Self {
        let (app, dep) = editions;
        Self::new(&format!(
            "=== app {app}\n[dependencies]\ndep.path = 'dep'\n--- src/main.rs\n{main}\n\
             === dep {dep}\n--- dep/src/lib.rs\n{library}"
        ))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn bundle(&self, path: &str, change: impl FnOnce(&mut Options)) -> Result<Minified, Error> {
        let mut options = Options::default();
        options.level = Level::Whitespace;
        change(&mut options);
        halfkilo::minify_path(self.path(path), &options)
    }

    /// The root package with these crates in it, or with all if there are none.
    pub fn bundle_with(&self, crates: &[&str]) -> Result<Minified, Error> {
        self.bundle("", |options| {
            options.level = Level::Syntax;
            options.bundle = crates.iter().map(|name| name.to_string()).collect();
            options.bundle_all = crates.is_empty();
        })
    }

    /// Asserts that the root package prints `expected` with all its crates in one file.
    pub fn assert_all_bundled_print(&self, expected: &str) -> Report {
        let bundled = self.bundle_with(&[]).unwrap();
        assert_eq!(self.run(&bundled.text, &[]), expected, "{}", bundled.text);
        bundled.report
    }

    /// The warnings about the root package.
    pub fn warnings(&self) -> Vec<String> {
        self.bundle("", |_| {}).unwrap().report.warnings
    }

    /// Runs a program in one of the folders.
    pub fn command(&self, folder: &str, program: &str, arguments: &str) -> String {
        let mut command = Command::new(program);
        succeed(
            command.args(arguments.split(' ')),
            &self.path(folder),
            program,
        )
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, to: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(self.path(to), self.path(path)).unwrap();
    }

    /// The message with which `path` is refused.
    pub fn refusal(&self, path: &str) -> String {
        let error = self.bundle(path, |_| {}).unwrap_err();
        assert!(matches!(error, Error::Bundle { .. }), "{error:?}");
        error.to_string()
    }

    /// What `source` prints when it is built alone, by plain rustc, in an empty folder.
    pub fn run(&self, source: &str, flags: &[&str]) -> String {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("bundle.rs"), source).unwrap();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["bundle.rs", "--edition", &self.edition])
            .args(flags);
        succeed(&mut rustc, scratch.path(), source);
        succeed(
            &mut Command::new(scratch.path().join("bundle")),
            scratch.path(),
            source,
        )
    }

    /// Asserts that the program at `path` prints `expected` as one file, at -O0 and -O1.
    pub fn assert_prints(&self, path: &str, expected: &str) {
        for level in [Level::Whitespace, Level::Syntax] {
            let bundled = self.bundle(path, |options| options.level = level).unwrap();
            assert_eq!(self.run(&bundled.text, &[]), expected, "{}", bundled.text);
        }
    }

    /// Asserts that the root package prints `expected`, both under cargo and as one file.
    pub fn assert_matches_cargo(&self, expected: &str) {
        let printed = self.command(
            "",
            env!("CARGO"),
            "run --quiet --offline --target-dir target",
        );
        assert_eq!(printed, expected);
        self.assert_prints("", expected);
    }
}

fn succeed(command: &mut Command, folder: &Path, context: &str) -> String {
    let output = command.current_dir(folder).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{context}\n{complaint}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}
