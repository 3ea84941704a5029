//! The flags, and the library options that they stand for.

use crate::{progress, terminal};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, ValueEnum};
use halfkilo::{Edition, Level, Options};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

const WRONG_USAGE: i32 = 2;

const EXAMPLES: &str = "\
Examples:
  halfkilo main.rs -o small.rs            minify a file and its modules
  halfkilo . -O2 -o submit.rs             turn a package into one file, as small as it gets
  halfkilo . --budget 100000 --unit utf16 fail unless it fits the judge
  halfkilo main.rs --stats -o /dev/null   see where the bytes go
  halfkilo -O0 < main.rs                  remove only comments and whitespace

Exit codes: 0 done; 1 bad input, over budget or failed verification; 2 wrong usage.";

/// Turns a Rust file or package into one small file that behaves the same.
#[derive(Parser)]
#[command(name = "halfkilo", version, after_help = EXAMPLES)]
#[command(args_override_self = true, max_term_width = 100)]
pub struct Arguments {
    /// A .rs file or a package folder; - or nothing for standard input
    pub path: Option<PathBuf>,

    /// Write to FILE instead of standard output, and only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// -O0: comments and whitespace; -O1: also names, dead code and rewrites; -O2: also members
    /// and types, by asking rustc (cargo runs build scripts and procedural macros)
    #[arg(short = 'O', default_value = "1", value_parser = level(), hide_possible_values = true)]
    pub level: Level,

    /// The source's edition; by default the manifest's, or else only what holds in every edition
    #[arg(long, value_name = "YEAR", value_parser = edition())]
    edition: Option<Edition>,

    /// Fail and write nothing if the result is larger than N
    #[arg(long, value_name = "N")]
    pub budget: Option<usize>,

    /// What the budget and the reports count
    #[arg(long, default_value = "bytes")]
    pub unit: Unit,

    /// Minify a library, and keep its public API
    #[arg(long, conflicts_with = "bin")]
    lib: bool,

    /// Minify this binary of the package
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,

    /// Write escapes such as \x1b and \n as the bytes themselves, which is unsafe to print or paste
    #[arg(long)]
    raw_controls: bool,

    /// Neither rename nor remove NAME; repeat it, or give a comma list
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        help_heading = "Keeping"
    )]
    #[arg(value_parser = |name: &str| Ok::<_, String>(name.trim().to_owned()))]
    keep: Vec<String>,

    /// Keep #[test] and #[cfg(test)] code
    #[arg(long, help_heading = "Keeping")]
    keep_tests: bool,

    /// Keep comments that hold a copyright, licence or SPDX line
    #[arg(long, alias = "keep-licence", help_heading = "Keeping")]
    keep_license: bool,

    /// Leave out PASS; repeat it, or give a comma list
    #[arg(
        long,
        value_name = "PASS",
        value_delimiter = ',',
        help_heading = "Keeping"
    )]
    #[arg(value_parser = PossibleValuesParser::new(halfkilo::passes().map(|(name, _)| name)))]
    skip: Vec<String>,

    /// Show the sizes, what each pass saved, and where the rest is
    #[arg(long, help_heading = "Reports")]
    pub stats: bool,

    /// Show each new name with its original, and each kept name with its reason
    #[arg(long, help_heading = "Reports")]
    pub explain: bool,

    /// Print the result and both reports as one JSON object on standard output
    #[arg(long, help_heading = "Reports")]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Unit {
    Bytes,
    Chars,
    Utf16,
}

impl Unit {
    /// A size in words, such as `1,024 bytes`.
    pub fn amount(self, size: usize) -> String {
        let noun = match self {
            Self::Bytes => "byte",
            Self::Chars => "character",
            Self::Utf16 => "UTF-16 unit",
        };
        let plural = if size == 1 { "" } else { "s" };
        format!("{} {noun}{plural}", crate::table::grouped(size))
    }

    /// The unit as `--unit` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Chars => "chars",
            Self::Utf16 => "utf16",
        }
    }
}

impl Arguments {
    /// Reads the process's arguments, and exits if they ask for help or are wrong.
    pub fn read() -> Self {
        let arguments = Self::try_parse().unwrap_or_else(|error| {
            // clap quotes what it rejects, so have it reject a copy that is safe to show.
            let harmless = std::env::args_os()
                .map(|argument| terminal::visible(&argument.to_string_lossy()).into_owned());
            Self::try_parse_from(harmless).err().unwrap_or(error).exit()
        });
        if arguments.path.is_none() && std::io::stdin().is_terminal() {
            terminal::tell(&Self::command().render_help().ansi().to_string());
            std::process::exit(WRONG_USAGE);
        }
        arguments
    }

    pub fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.level = self.level;
        options.edition = self.edition;
        options.lib = self.lib;
        options.bin = self.bin.clone();
        options.keep = self.keep.clone();
        options.keep_tests = self.keep_tests;
        options.keep_license = self.keep_license;
        options.skip = self.skip.clone();
        options.raw_controls = self.raw_controls;
        options.unit = match self.unit {
            Unit::Bytes => halfkilo::Unit::Bytes,
            Unit::Chars => halfkilo::Unit::Chars,
            Unit::Utf16 => halfkilo::Unit::Utf16,
        };
        // A missed budget is reported with the largest items.
        options.details = self.stats || self.explain || self.json || self.budget.is_some();
        options.progress = progress::reporter();
        options
    }
}

fn level() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["0", "1", "2"]).map(|digit| match digit.as_str() {
        "0" => Level::Whitespace,
        "1" => Level::Syntax,
        _ => Level::Typed,
    })
}

fn edition() -> impl TypedValueParser<Value = Edition> {
    PossibleValuesParser::new(["2015", "2018", "2021", "2024"])
        .try_map(|year| Edition::from_year(&year).ok_or("no such edition"))
}
