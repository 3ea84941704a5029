//! Matches a macro's input against one rule, as rustc does.

use super::fragment;
use super::rules::{Part, Repetition, Rule, token_tree_end};
use crate::api::options::Edition;
use crate::text::token::{Extent, Kind, Tree};

/// What rustc would do cannot be told.
pub(crate) struct Uncertain;

#[derive(Clone)]
pub(crate) enum Capture {
    /// Tokens, and the invisible delimiter that goes around them, if any does.
    One(Extent, Option<&'static str>),
    Many(Vec<Capture>),
}

type Captures = Vec<(usize, Capture)>;

pub(crate) struct Matcher<'t> {
    pub tree: Tree<'t>,
    pub edition: Option<Edition>,
    /// MacroInput tokens that equalled a literal of a matcher, so that their spelling chose a rule.
    pub compared: Vec<usize>,
    /// The steps left before the matcher gives up.
    pub fuel: usize,
    /// A repetition took a round that rustc might have left to what follows, and cannot give it back.
    pub had_choice: bool,
}

impl Matcher<'_> {
    /// The capture of each of the rule's metavariables, in order, if the rule matches.
    pub fn try_rule(
        &mut self,
        rule: &Rule,
        input: Extent,
    ) -> Result<Option<Vec<Capture>>, Uncertain> {
        let mut captures = Captures::new();
        self.had_choice = false;
        let matched = self.sequence(&rule.matcher, input, true, &mut captures)?;
        if matched.is_none() && self.had_choice {
            return Err(Uncertain);
        }
        captures.sort_by_key(|(variable, _)| *variable);
        Ok(matched.map(|_| captures.into_iter().map(|(_, capture)| capture).collect()))
    }

    /// Matches `parts` at the start of `input`, or with `whole` on all of it, and gives the end.
    fn sequence(
        &mut self,
        parts: &[Part],
        input: Extent,
        whole: bool,
        captures: &mut Captures,
    ) -> Result<Option<usize>, Uncertain> {
        let mut at = input.start;
        for (index, part) in parts.iter().enumerate() {
            self.fuel = self.fuel.checked_sub(1).ok_or(Uncertain)?;
            let rest = at..input.end;
            let end = match part {
                Part::Literal(literal) => self.literal(literal, rest),
                Part::Group { open, parts }
                    if at < input.end && self.tree.text(at) == self.tree.text(*open) =>
                {
                    self.sequence(parts, self.tree.inside(at), true, captures)?
                        .map(|close| close + 1)
                }
                Part::Group { .. } => None,
                Part::Variable { name, variable } => {
                    let found =
                        fragment::parse(&self.tree, self.tree.text(name + 2), rest, self.edition)?;
                    found.map(|(end, delimiter)| {
                        captures.push((*variable, Capture::One(at..end, delimiter)));
                        end
                    })
                }
                Part::Repetition(repetition) => {
                    return self.repetition(repetition, &parts[index + 1..], rest, whole, captures);
                }
            };
            match end {
                Some(end) => at = end,
                None => return Ok(None),
            }
        }
        Ok((!whole || at == input.end).then_some(at))
    }

    fn literal(&mut self, literal: &Extent, input: Extent) -> Option<usize> {
        let tokens = self.tree.tokens;
        let end = (!input.is_empty()).then(|| token_tree_end(&self.tree, input.start))?;
        let is_same = |(wanted, found): (usize, usize)| match tokens[wanted].kind {
            Kind::Ident => {
                tokens[found].kind == Kind::Ident
                    && tokens[wanted].name() == tokens[found].name()
                    && tokens[wanted].text.starts_with("r#") == tokens[found].text.starts_with("r#")
            }
            _ => tokens[wanted].text == tokens[found].text,
        };
        let is_match =
            end - input.start == literal.len() && literal.clone().zip(input.clone()).all(is_same);
        self.compared.extend(is_match.then_some(input.start));
        is_match.then_some(end)
    }

    /// Repeats as often as it can, then gives rounds back until `following` matches too.
    fn repetition(
        &mut self,
        repetition: &Repetition,
        following: &[Part],
        input: Extent,
        whole: bool,
        captures: &mut Captures,
    ) -> Result<Option<usize>, Uncertain> {
        let mut rounds: Vec<(Captures, usize)> = Vec::new();
        let end_of =
            |rounds: &[(Captures, usize)]| rounds.last().map_or(input.start, |(_, end)| *end);
        while rounds.len() < repetition.at_most && end_of(&rounds) < input.end {
            let at = end_of(&rounds);
            let start = match &repetition.separator {
                Some(separator) if !rounds.is_empty() => self.literal(separator, at..input.end),
                _ => Some(at),
            };
            let mut round = Captures::new();
            let Some(start) = start else { break };
            match self.sequence(&repetition.parts, start..input.end, false, &mut round)? {
                Some(end) if end > at => rounds.push((round, end)),
                _ => break,
            }
        }
        let before = captures.len();
        let is_literal_round = |(round, _): &(Captures, usize)| {
            round
                .iter()
                .all(|(_, capture)| matches!(capture, Capture::Many(list) if list.is_empty()))
        };
        self.had_choice |= rounds.last().is_some_and(is_literal_round)
            && ((!whole && following.is_empty()) || !repetition.variables.is_empty());
        while rounds.len() >= repetition.at_least {
            if let Some(end) =
                self.sequence(following, end_of(&rounds)..input.end, whole, captures)?
            {
                let mut lists: Vec<Vec<Capture>> = vec![Vec::new(); repetition.variables.len()];
                for (variable, capture) in rounds.into_iter().flat_map(|(round, _)| round) {
                    let slot = repetition
                        .variables
                        .iter()
                        .position(|known| *known == variable);
                    lists[slot.ok_or(Uncertain)?].push(capture);
                }
                captures.extend(
                    repetition
                        .variables
                        .iter()
                        .copied()
                        .zip(lists.into_iter().map(Capture::Many)),
                );
                return Ok(Some(end));
            }
            captures.truncate(before);
            // rustc never backs out of a fragment, so only rounds without one can be given back.
            if rounds.pop().is_none() || !repetition.variables.is_empty() {
                break;
            }
        }
        Ok(None)
    }
}
