//! Programs that are minified, compiled and run.
//!
//! ```
//! use end_to_end::program::Program;
//!
//! Program::new("fn main() { let pair = (1,); print!(\"{pair:?}\"); }").assert_prints("(1,)");
//! ```

use halfkilo::{Edition, Level, Options};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

pub const LEVELS: [Level; 3] = [Level::Whitespace, Level::Syntax, Level::Typed];

/// A wrong output can loop for ever.
const RUN_TIME_LIMIT: Duration = Duration::from_secs(30);
const ERRORS_QUOTED: usize = 5;

/// The error is an account of what went wrong, for a test to show.
pub type Outcome<T = ()> = Result<T, String>;

#[derive(Clone)]
pub struct Program {
    pub source: String,
    pub edition: Edition,
}

impl Program {
    /// A program of edition 2021.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            edition: Edition::E2021,
        }
    }

    pub fn edition(self, edition: Edition) -> Self {
        Self { edition, ..self }
    }

    /// The options that give this program's edition and a level.
    pub fn options(&self, level: Level) -> Options {
        let mut options = Options::default();
        options.level = level;
        options.edition = Some(self.edition);
        options
    }

    /// Fails also if the result is longer than the source, or if a step had to be undone.
    pub fn minify(&self, options: &Options) -> Outcome<Self> {
        let minified = halfkilo::minify(&self.source, options).map_err(|error| {
            let place = error.place().map(|place| format!(" at {place}"));
            format!("refused{}: {error}", place.unwrap_or_default())
        })?;
        let is_fallback =
            |warning: &&String| warning.contains("undone") || warning.contains("did not pass");
        if let Some(warning) = minified.report.warnings.iter().find(is_fallback) {
            return Err(format!("{warning}\n{}", self.source));
        }
        if minified.text.len() > self.source.len() {
            return Err(format!(
                "it grew from\n{}\nto\n{}",
                self.source, minified.text
            ));
        }
        Ok(Self::new(minified.text).edition(self.edition))
    }

    /// The standard output of a debug build, which must exit with success.
    pub fn run(&self) -> Outcome<String> {
        self.run_with(&[])
    }

    /// The same for a build with more flags for rustc.
    pub fn run_with(&self, flags: &[&str]) -> Outcome<String> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        self.compile(folder.path(), flags)?;
        execute(folder.path())
    }

    pub fn prints(&self, expected: &str) -> Outcome {
        let problem = match self.run() {
            Ok(printed) if printed == expected => return Ok(()),
            Ok(printed) => first_difference(expected, &printed),
            Err(problem) => problem,
        };
        Err(format!("{problem}\n{}", self.source))
    }

    /// Asserts that the program prints this as it is, and at every level.
    #[track_caller]
    pub fn assert_prints(&self, expected: &str) {
        let levels = LEVELS.map(|level| (format!("{level:?}"), Some(level)));
        let stages = [("the original".to_owned(), None)]
            .into_iter()
            .chain(levels);
        assert_all(stages, |level| match level {
            Some(level) => self.minify(&self.options(level))?.prints(expected),
            None => self.prints(expected),
        });
    }

    fn compile(&self, folder: &Path, flags: &[&str]) -> Outcome {
        fs::write(folder.join("case.rs"), &self.source).expect("a temporary file");
        let output = Command::new("rustc")
            .args([
                "case.rs",
                "--crate-name",
                "case",
                "--edition",
                self.edition.year(),
            ])
            .args([
                "-Ccodegen-units=1",
                "-Cstrip=symbols",
                "--error-format=short",
            ])
            .args(flags)
            .current_dir(folder)
            .output()
            .expect("rustc runs");
        if output.status.success() {
            return Ok(());
        }
        let messages = String::from_utf8_lossy(&output.stderr);
        let errors = messages.lines().filter(|line| line.contains("error"));
        let errors: Vec<&str> = errors.take(ERRORS_QUOTED).collect();
        Err(format!("it does not compile:\n{}", errors.join("\n")))
    }
}

fn execute(folder: &Path) -> Outcome<String> {
    let capture = |name: &str| File::create(folder.join(name)).expect("a temporary file");
    let mut child = Command::new(folder.join("case"))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(capture("stdout"))
        .stderr(capture("stderr"))
        .spawn()
        .expect("the program starts");
    let start = Instant::now();
    while child.try_wait().is_ok_and(|status| status.is_none()) {
        if start.elapsed() > RUN_TIME_LIMIT {
            child.kill().expect("the program can be stopped");
        }
        thread::sleep(Duration::from_millis(2));
    }
    let status = child.wait().expect("the program ends");
    let captured =
        |name: &str| fs::read_to_string(folder.join(name)).map_err(|error| error.to_string());
    if !status.success() {
        return Err(format!("{status}\n{}", captured("stderr")?));
    }
    captured("stdout")
}

pub fn first_difference(expected: &str, found: &str) -> String {
    let (mut expected, mut found) = (expected.split('\n'), found.split('\n'));
    let lines = std::iter::repeat_with(|| (expected.next(), found.next()));
    let mut lines = lines.take_while(|&pair| pair != (None, None)).zip(1..);
    match lines.find(|((expected, found), _): &(_, usize)| expected != found) {
        Some(((expected, found), line)) => {
            format!("line {line} should be {expected:?} but is {found:?}")
        }
        None => "no line differs".to_owned(),
    }
}

/// Checks named cases on every core, and then fails with all that went wrong.
#[track_caller]
pub fn assert_all<T: Send>(
    cases: impl IntoIterator<Item = (String, T)>,
    check: impl Fn(T) -> Outcome + Sync,
) {
    let cases: Vec<(String, T)> = cases.into_iter().collect();
    let count = cases.len();
    assert!(count > 0, "there are no cases");
    let queue = Mutex::new(cases.into_iter());
    let next = || queue.lock().expect("nothing panics under the lock").next();
    let failures = Mutex::new(Vec::new());
    let work = || {
        while let Some((name, case)) = next() {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(case)));
            if let Err(problem) = outcome.unwrap_or_else(|_| Err("a panic".to_owned())) {
                let mut failures = failures.lock().expect("nothing panics under the lock");
                failures.push(format!("--- {name}: {problem}"));
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let mut failures = failures
        .into_inner()
        .expect("nothing panics under the lock");
    failures.sort();
    let failed = failures.len();
    assert!(
        failed == 0,
        "{failed} of {count} failed\n\n{}\n",
        failures.join("\n\n")
    );
}
