//! Writes a rule's expansion to the end of the token table.

use super::matcher::Capture;
use super::rules::Part;
use crate::syntax::table::{Context, Table};
use crate::text::token::{Kind, Token};

pub(crate) struct Transcriber<'t> {
    table: &'t mut Table,
    /// The `macro_rules` being expanded.
    definition: usize,
    /// The context that this expansion gives to each context in the rule.
    contexts: Vec<(Context, Context)>,
    /// The table's length at which to give up.
    limit: usize,
}

impl<'t> Transcriber<'t> {
    pub fn new(table: &'t mut Table, definition: usize, limit: usize) -> Self {
        Self {
            table,
            definition,
            contexts: Vec::new(),
            limit,
        }
    }

    pub fn write(&mut self, parts: &[Part], captures: &[&Capture]) -> Option<()> {
        for part in parts {
            match part {
                // All of the program is one crate, so `$crate` is `crate`.
                Part::Literal(literal)
                    if self.table.tree().reads(literal.start, &["$", "crate"]) => {}
                Part::Literal(literal) => literal.clone().for_each(|id| self.write_own(id)),
                Part::Group { open, parts } => {
                    self.write_own(*open);
                    self.write(parts, captures)?;
                    self.write_own(self.table.tree().partner(*open));
                }
                Part::Variable { name, variable } => {
                    let Capture::One(extent, delimiter) = captures[*variable] else {
                        return None;
                    };
                    // A fragment that is passed on as it came needs no second pair.
                    let tree = self.table.tree();
                    let is_wrapped = |text: &str| {
                        tree.text(extent.start) == text && tree.skip(extent.start) == extent.end
                    };
                    let delimiter = delimiter.filter(|text| !is_wrapped(text));
                    delimiter.into_iter().for_each(|text| {
                        self.table
                            .push(Token::new(Kind::Open, text, 0), name - 1, 0)
                    });
                    self.table.push_copies(extent.clone());
                    delimiter.into_iter().for_each(|_| {
                        self.table
                            .push(Token::new(Kind::Close, "$", 0), name - 1, 0)
                    });
                }
                Part::Repetition(repetition) => {
                    let lists = repetition
                        .variables
                        .iter()
                        .filter_map(|&variable| match captures[variable] {
                            Capture::Many(list) => Some((variable, list)),
                            Capture::One(..) => None,
                        });
                    let lists: Vec<(usize, &Vec<Capture>)> = lists.collect();
                    let mut current = captures.to_vec();
                    for round in 0..lists.first()?.1.len() {
                        for (variable, list) in &lists {
                            current[*variable] = list.get(round)?;
                        }
                        let separator = repetition.separator.clone().filter(|_| round > 0);
                        separator
                            .into_iter()
                            .flatten()
                            .for_each(|id| self.write_own(id));
                        self.write(&repetition.parts, &current)?;
                    }
                }
            }
            if self.table.len() > self.limit {
                return None;
            }
        }
        Some(())
    }

    /// Writes a token of the rule itself, which hygiene sets apart from the caller's.
    fn write_own(&mut self, id: usize) {
        let before = self.table.context(id);
        let context = match self.contexts.iter().find(|(known, _)| *known == before) {
            Some((_, context)) => *context,
            None => {
                let context = self.table.new_context(before, self.definition);
                self.contexts.push((before, context));
                context
            }
        };
        self.table
            .push(self.table.tokens()[id].clone(), id, context);
    }
}
