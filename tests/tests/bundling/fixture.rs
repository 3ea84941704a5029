use halfkilo::{Error, Level, Minified, Options};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A folder of files. The root package is at its top.
pub struct Fixture {
    folder: TempDir,
    edition: String,
}

impl Fixture {
    /// Each file follows a line `--- PATH`. A line `=== NAME EDITION` starts the manifest of the
    /// package in the folder `NAME`, or at the top for `app`.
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
                let manifest = format!(
                    "[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '{edition}'\n"
                );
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
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--offline", "--target-dir", "target"]);
        assert_eq!(succeed(&mut cargo, self.folder.path(), "cargo"), expected);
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
