//! Expands one call of a `macro_rules` into the token table.

use super::matcher::{Capture, Matcher};
use super::rules::{self, Part, Rule};
use super::transcribe::Transcriber;
use crate::api::options::Edition;
use crate::syntax::budget;
use crate::syntax::table::Table;
use crate::text::lexer;
use crate::text::token::{Extent, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

/// What expanding has shown about the program's macros.
#[derive(Default)]
pub(crate) struct Findings {
    /// The rules of each definition, by its name token. `None` if they are not understood.
    pub rules: FxHashMap<usize, Option<Vec<Rule>>>,
    /// The source tokens at which the rules that matched a call start.
    pub used_rules: FxHashSet<usize>,
    /// Tokens whose spelling matters to a matcher.
    pub compared: Vec<usize>,
    /// Words that some matcher takes literally, which no new name may be.
    pub keywords: FxHashSet<Name>,
    /// Tokens that are only input to a further expansion, or the text of a further definition.
    pub forwarded: Vec<Extent>,
}

pub(crate) struct Expander {
    pub findings: Findings,
    edition: Option<Edition>,
    /// Macros can loop or explode, so both the tokens written and the matching steps are capped.
    token_limit: usize,
    fuel: usize,
    /// The last expansion failed for one of those caps.
    pub is_exhausted: bool,
}

impl Expander {
    pub fn new(table: &Table, edition: Option<Edition>) -> Self {
        let token_limit = table.len() + budget::expansion_tokens(table.tokens());
        Self {
            findings: Findings::default(),
            edition,
            token_limit,
            fuel: 8 * token_limit,
            is_exhausted: false,
        }
    }

    /// Reads the rules of the definition with this name token, once.
    pub fn learn(&mut self, table: &Table, definition: usize) {
        if self.findings.rules.contains_key(&definition) {
            return;
        }
        let tree = table.tree();
        // With this attribute, the calls in the body mean other macros than they seem to.
        let has_own_paths = (definition.saturating_sub(32)..definition)
            .any(|at| tree.text(at) == "local_inner_macros");
        let parsed = rules::parse(&tree, definition + 1).filter(|_| !has_own_paths);
        let findings = &mut self.findings;
        for rule in parsed.iter().flatten() {
            findings
                .compared
                .extend(rule.extent.start..tree.skip(rule.extent.start));
            rules::walk(&rule.matcher, &mut |part| {
                let literal = match part {
                    Part::Literal(literal) => Some(literal),
                    Part::Repetition(repetition) => repetition.separator.as_ref(),
                    _ => None,
                };
                let words = literal
                    .map(|literal| &tree.tokens[literal.start])
                    .filter(|token| token.kind != Kind::Punct);
                findings
                    .keywords
                    .extend(words.map(|token| token.name().trim_start_matches('\'').into()));
            });
            rules::walk(&rule.transcriber, &mut |part| {
                if let Part::Variable { name, .. } = part {
                    findings.compared.push(*name);
                }
            });
        }
        findings.forwarded.push(tree.inside(definition + 1));
        findings.rules.insert(definition, parsed);
    }

    /// The tokens that `input` expands to, or `None` if that cannot be told.
    pub fn expand(
        &mut self,
        table: &mut Table,
        definition: usize,
        input: Extent,
    ) -> Option<Extent> {
        self.learn(table, definition);
        self.is_exhausted = table.len() > self.token_limit;
        if self.is_exhausted {
            return None;
        }
        let input = self.with_docs_as_attributes(table, input);
        let rules = self.findings.rules[&definition].as_ref()?;
        let mut matcher = Matcher {
            tree: table.tree(),
            edition: self.edition,
            compared: Vec::new(),
            fuel: self.fuel,
            had_choice: false,
        };
        let attempts = rules.iter().map(|rule| {
            matcher
                .try_rule(rule, input.clone())
                .map(|found| Some(rule).zip(found))
        });
        let outcome = attempts.filter_map(Result::transpose).next();
        self.fuel = matcher.fuel;
        self.is_exhausted = self.fuel == 0;
        self.findings.compared.extend(matcher.compared);
        let (rule, captures) = outcome?.ok()?;
        self.findings
            .used_rules
            .insert(table.source(rule.extent.start));

        let start = table.len();
        let captures: Vec<&Capture> = captures.iter().collect();
        if Transcriber::new(table, definition, self.token_limit)
            .write(&rule.transcriber, &captures)
            .is_none()
        {
            self.is_exhausted = table.len() > self.token_limit;
            table.truncate(start);
            self.fuel /= 2;
            return None;
        }
        Some(start..table.len())
    }

    /// Matchers see `#[doc = ".."]` in place of a doc comment.
    fn with_docs_as_attributes(&mut self, table: &mut Table, input: Extent) -> Extent {
        if table.tokens()[input.clone()]
            .iter()
            .all(|token| token.kind != Kind::Doc)
        {
            return input;
        }
        let start = table.len();
        for id in input {
            let token = &table.tokens()[id];
            if token.kind == Kind::Doc {
                let attribute = if token.is_inner_doc() {
                    "#![doc=\"\"]"
                } else {
                    "#[doc=\"\"]"
                };
                lexer::snippet(attribute, token.origin)
                    .into_iter()
                    .for_each(|part| table.push(part, id, 0));
            } else {
                table.push_copies(id..id + 1);
            }
        }
        self.findings.forwarded.push(start..table.len());
        start..table.len()
    }
}
