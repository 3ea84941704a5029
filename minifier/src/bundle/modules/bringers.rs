//! Macros whose body brings in files, such as `($($day:ident),*) => { $(mod $day;)* }`. A call of
//! one is written out, so that each file is looked for where rustc would look. That takes no parser
//! as long as the macro has one rule, and each of its fragments is one token or group.

use super::is_declaration;
use crate::bundle::layout::Layout;
use crate::text::token::{Extent, Kind, Name, Token, Tree};
use rustc_hash::FxHashMap;

/// How deeply a rule's groups may nest.
const DEPTH_LIMIT: usize = 64;

/// The matcher, `=>` and body of each such macro. `None` if the name has several definitions.
#[derive(Default)]
pub(super) struct Bringers(FxHashMap<Name, Option<Vec<Token>>>);

/// What a matcher took from a call.
#[derive(Default)]
struct Matched {
    fragments: FxHashMap<Name, Extent>,
    /// The rounds of each of its repetitions.
    repetitions: Vec<Vec<Matched>>,
}

impl Bringers {
    pub fn add(&mut self, layout: &Layout) {
        for definition in &layout.definitions {
            let (matcher, end) = (definition.extent.start + 4, definition.extent.end);
            let body = layout.skip(matcher.min(end - 1)) + 2;
            let has_one_rule =
                body < end && layout.reads(body - 2, &["=", ">"]) && layout.skip(body) + 2 >= end;
            let brings_file = |at: usize| {
                is_declaration(layout.tokens, at)
                    || (layout.reads(at, &["mod", "$"]) && layout.text(at + 3) == ";")
                    || layout.reads(at, &["include", "!"])
            };
            let is_shallow = |at: usize| layout.ancestors(at).nth(DEPTH_LIMIT).is_none();
            // The repetitions of a macro that it defines are not its own.
            let defines_macro = |at: usize| layout.macro_definition_at(at).is_some();
            let has_input = body > matcher + 4;
            if let Some(known) = self.0.get_mut(&definition.name) {
                *known = None;
            } else if has_one_rule
                && layout.inside(body).any(brings_file)
                && (matcher..end).all(is_shallow)
                && !(has_input && layout.inside(body).any(defines_macro))
            {
                let rule = layout.tokens[matcher..layout.skip(body)].to_vec();
                self.0.insert(definition.name.clone(), Some(rule));
            }
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// What the call with the input `open` stands for.
    pub fn expand(&self, call: &Layout, open: usize) -> Option<Vec<Token>> {
        let rule = &Tree::new(self.0.get(call.called_macro(open)?)?.as_ref()?);
        let expander = Expander { rule, call };
        let (mut matched, mut tokens) = (Matched::default(), Vec::new());
        let end = expander.take(rule.inside(0), call.inside(open), &mut matched)?;
        expander.write(rule.inside(rule.skip(0) + 2), &[&matched], 0, &mut tokens);
        (end == call.partner(open)).then_some(tokens)
    }
}

impl Matched {
    fn binds(&self, name: &str) -> bool {
        let mut rounds = self.repetitions.iter().flatten();
        self.fragments.contains_key(name) || rounds.any(|round| round.binds(name))
    }
}

struct Expander<'a, 't> {
    rule: &'a Tree<'a>,
    call: &'a Tree<'t>,
}

impl Expander<'_, '_> {
    /// The separator of the repetition whose `(` is at `open`. Its operator comes next.
    fn separator(&self, open: usize) -> Extent {
        let (start, end) = (self.rule.skip(open), self.rule.tokens.len());
        let operator = (start..end).find(|&at| matches!(self.rule.text(at), "*" | "+" | "?"));
        start..operator.unwrap_or(start)
    }

    /// Matches `pattern` with the start of `input`, and gives the end of what it took.
    fn take(&self, pattern: Extent, input: Extent, matched: &mut Matched) -> Option<usize> {
        let (rule, call) = (self.rule, self.call);
        let (mut at, mut next) = (pattern.start, input.start);
        while at < pattern.end {
            if rule.reads(at, &["$", "("]) {
                let (separator, mut rounds) = (self.separator(at + 1), Vec::new());
                loop {
                    let mut round = Matched::default();
                    let before = if rounds.is_empty() {
                        0..0
                    } else {
                        separator.clone()
                    };
                    let start = self.take(before, next..input.end, &mut round);
                    match start
                        .and_then(|it| self.take(rule.inside(at + 1), it..input.end, &mut round))
                    {
                        Some(end) if end > next => next = end,
                        _ => break,
                    }
                    rounds.push(round);
                }
                matched.repetitions.push(rounds);
                at = separator.end + 1;
                continue;
            }
            let token = call.tokens[..input.end]
                .get(next)
                .filter(|it| !it.joined || !rule.reads(at, &["$"]))?;
            if rule.text(at) == "$" {
                let fits = match rule.text(at + 3) {
                    "ident" => token.kind == Kind::Ident,
                    "literal" | "expr" => token.kind == Kind::Literal,
                    fragment => fragment == "tt" && token.kind != Kind::Doc,
                };
                let fragment = fits.then(|| next..call.skip(next))?;
                matched.fragments.insert(rule.text(at + 1).into(), fragment);
                at += 4;
            } else {
                let is_same = token.is(rule.text(at))
                    && (token.kind != Kind::Open
                        || self.take(rule.inside(at), call.inside(next), matched)?
                            == call.partner(next));
                at = is_same.then(|| rule.skip(at))?;
            }
            next = call.skip(next);
        }
        Some(next)
    }

    /// `scopes` holds the current round of each repetition around `body`, the outermost first. Those
    /// of the innermost start at `current`.
    fn write(&self, body: Extent, scopes: &[&Matched], current: usize, out: &mut Vec<Token>) {
        let rule = self.rule;
        let mut at = body.start;
        while at < body.end {
            let name = (rule.text(at) == "$").then(|| rule.text(at + 1));
            let fragment =
                name.and_then(|name| scopes.iter().find_map(|it| it.fragments.get(name)));
            if let Some(rules) = rule.macro_definition_at(at) {
                out.extend_from_slice(&rule.tokens[at..rule.skip(rules)]);
                at = rule.skip(rules);
            } else if let Some(fragment) = fragment {
                out.extend_from_slice(&self.call.tokens[fragment.clone()]);
                at += 2;
            } else if name == Some("(") {
                let (inside, separator) = (rule.inside(at + 1), self.separator(at + 1));
                let drives = |rounds: &&Vec<Matched>| {
                    let mut variables = inside.clone().filter(|&it| rule.text_before(it) == "$");
                    variables.any(|it| rounds.iter().any(|round| round.binds(rule.text(it))))
                };
                let drivers: Vec<&Vec<Matched>> = scopes[current..]
                    .iter()
                    .flat_map(|it| &it.repetitions)
                    .filter(drives)
                    .collect();
                for round in 0..drivers.first().map_or(0, |rounds| rounds.len()) {
                    if round > 0 {
                        out.extend_from_slice(&rule.tokens[separator.clone()]);
                    }
                    let inner = drivers.iter().filter_map(|rounds| rounds.get(round));
                    self.write(
                        inside.clone(),
                        &Vec::from_iter(scopes.iter().copied().chain(inner)),
                        scopes.len(),
                        out,
                    );
                }
                at = separator.end + 1;
            } else {
                // Out of a macro's body, `$crate` is `crate`.
                out.extend((name != Some("crate")).then(|| rule.tokens[at].clone()));
                at += 1;
            }
        }
    }
}
