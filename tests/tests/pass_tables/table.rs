//! Reads a table of one-line cases. `tests/passes/README.md` gives the format.

use end_to_end::program::Program;
use halfkilo::{Edition, RustVersion};

pub struct Case {
    /// The file and line.
    pub place: String,
    pub pass: String,
    pub setting: Setting,
    pub before: Program,
    /// `None` if the pass must leave it alone.
    pub after: Option<Program>,
}

/// What the lines above a case have set.
#[derive(Clone, Default)]
pub struct Setting {
    given: String,
    edition: Option<Edition>,
    pub rust_version: Option<RustVersion>,
    pub other_passes: Vec<String>,
}

impl Setting {
    fn program(&self, code: &str) -> Program {
        let source = if code.contains("fn main(") {
            format!("{} {code}", self.given)
        } else {
            format!("{} fn main() {{ {code} }}", self.given)
        };
        Program::new(source).edition(self.edition.unwrap_or(Edition::E2021))
    }
}

pub fn parse(pass: &str, table: &str) -> Vec<Case> {
    let mut setting = Setting::default();
    let mut cases = Vec::new();
    let lines = table.lines().zip(1..);
    for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with("//")) {
        let place = format!("{pass}.txt:{number}");
        let (keyword, rest) = line.split_once(':').unwrap_or((line, ""));
        let rest = rest.trim();
        let mut add = |before: &str, after: Option<&str>| {
            cases.push(Case {
                place: place.clone(),
                pass: pass.to_owned(),
                setting: setting.clone(),
                before: setting.program(before),
                after: after.map(|after| setting.program(after)),
            });
        };
        match (keyword, rest.split_once("==>")) {
            ("becomes", Some((before, after))) => add(before, Some(after)),
            ("stays", None) => add(rest, None),
            ("given", _) => setting.given = rest.to_owned(),
            ("with", _) => setting.other_passes = rest.split(' ').map(String::from).collect(),
            ("edition", _) => setting.edition = Some(Edition::from_year(rest).expect(&place)),
            ("rust", _) if rest == "newest" => setting.rust_version = None,
            ("rust", _) => setting.rust_version = Some(RustVersion::parse(rest).expect(&place)),
            _ => panic!("{place}: this line is neither a case nor a setting"),
        }
    }
    cases
}
