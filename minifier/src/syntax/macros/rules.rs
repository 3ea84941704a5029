//! The rules of a `macro_rules` definition.

use crate::text::token::{Extent, Kind, Name, Tree};

pub(crate) struct Rule {
    /// From the matcher's opening delimiter to the transcriber's closing one.
    pub extent: Extent,
    pub matcher: Vec<Part>,
    pub transcriber: Vec<Part>,
    /// The metavariables that the matcher declares.
    pub variables: Vec<Name>,
}

pub(crate) enum Part {
    /// One token or one operator, taken literally.
    Literal(Extent),
    Group {
        open: usize,
        parts: Vec<Part>,
    },
    /// `name` is the token after the `$`. A matcher has the fragment's kind two tokens later.
    Variable {
        name: usize,
        variable: usize,
    },
    Repetition(Repetition),
}

pub(crate) struct Repetition {
    pub parts: Vec<Part>,
    pub separator: Option<Extent>,
    pub at_least: usize,
    pub at_most: usize,
    /// The metavariables inside, at any depth.
    pub variables: Vec<usize>,
}

/// Parses the rules inside the delimiter at `open`. Nightly syntax gives `None`.
pub(crate) fn parse(tree: &Tree<'_>, open: usize) -> Option<Vec<Rule>> {
    let mut rules = Vec::new();
    let mut start = open + 1;
    while start < tree.partner(open) {
        let body = tree.skip(start) + 2;
        if tree.kind(start)? != Kind::Open
            || !tree.reads(body - 2, &["=", ">"])
            || tree.kind(body)? != Kind::Open
        {
            return None;
        }
        let mut parser = Parser {
            tree,
            variables: Vec::new(),
            in_matcher: true,
        };
        let matcher = parser.parts(tree.inside(start))?;
        parser.in_matcher = false;
        let transcriber = parser.parts(tree.inside(body))?;
        rules.push(Rule {
            extent: start..tree.skip(body),
            matcher,
            transcriber,
            variables: parser.variables,
        });
        start = tree.skip(body) + 1;
    }
    Some(rules)
}

/// The end of the token, operator or group at `index`: what a macro counts as one `tt`.
pub(crate) fn token_tree_end(tree: &Tree<'_>, mut index: usize) -> usize {
    while tree.tokens[index].joined && index + 1 < tree.tokens.len() {
        index += 1;
    }
    tree.skip(index)
}

/// Calls `visit` on every part, at any depth.
pub(crate) fn walk(parts: &[Part], visit: &mut impl FnMut(&Part)) {
    for part in parts {
        visit(part);
        if let Part::Group { parts, .. } | Part::Repetition(Repetition { parts, .. }) = part {
            walk(parts, visit);
        }
    }
}

struct Parser<'t> {
    tree: &'t Tree<'t>,
    variables: Vec<Name>,
    in_matcher: bool,
}

impl Parser<'_> {
    fn parts(&mut self, extent: Extent) -> Option<Vec<Part>> {
        let tree = self.tree;
        let mut parts = Vec::new();
        let mut index = extent.start;
        while index < extent.end {
            let mut end = token_tree_end(tree, index);
            let after_dollar = tree
                .tokens
                .get(end)
                .filter(|_| tree.text(index) == "$" && end < extent.end);
            let part = match after_dollar {
                Some(next) if next.is("(") => {
                    let repetition;
                    (repetition, end) = self.repetition(end, extent.end)?;
                    Part::Repetition(repetition)
                }
                Some(next) if next.is("{") || next.is("$") => return None,
                Some(next) if next.kind == Kind::Ident && !next.is("crate") => {
                    if self.in_matcher {
                        (tree.text(end + 1) == ":").then_some(())?;
                        self.variables.push(next.name());
                    }
                    match self
                        .variables
                        .iter()
                        .position(|variable| *variable == next.name())
                    {
                        Some(variable) => {
                            end += if self.in_matcher { 3 } else { 1 };
                            Part::Variable {
                                name: index + 1,
                                variable,
                            }
                        }
                        None => Part::Literal(index..end),
                    }
                }
                _ if tree.kind(index) == Some(Kind::Open) => Part::Group {
                    open: index,
                    parts: self.parts(tree.inside(index))?,
                },
                _ => Part::Literal(index..end),
            };
            // A matcher ignores doc comments.
            if !(self.in_matcher && tree.kind(index) == Some(Kind::Doc)) {
                parts.push(part);
            }
            index = end;
        }
        Some(parts)
    }

    /// Parses the repetition whose group opens at `open`, and gives its end.
    fn repetition(&mut self, open: usize, limit: usize) -> Option<(Repetition, usize)> {
        let tree = self.tree;
        let parts = self.parts(tree.inside(open))?;
        let after = Some(tree.skip(open)).filter(|&after| after < limit)?;
        let has_separator =
            !matches!(tree.text(after), "*" | "+" | "?") || tree.tokens[after].joined;
        let operator = if has_separator {
            token_tree_end(tree, after)
        } else {
            after
        };
        let (at_least, at_most) = match tree.text(operator) {
            _ if operator >= limit => return None,
            "*" => (0, usize::MAX),
            "+" => (1, usize::MAX),
            "?" => (0, 1),
            _ => return None,
        };
        let mut variables = Vec::new();
        walk(&parts, &mut |part| match part {
            Part::Variable { variable, .. } if !variables.contains(variable) => {
                variables.push(*variable)
            }
            _ => {}
        });
        let separator = has_separator.then_some(after..operator);
        Some((
            Repetition {
                parts,
                separator,
                at_least,
                at_most,
                variables,
            },
            operator + 1,
        ))
    }
}
