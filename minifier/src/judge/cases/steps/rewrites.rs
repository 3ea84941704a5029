//! Steps that follow a line of `rewrites.txt`.

use super::Odds::Fair;
use super::Steps;
use crate::analysis::program::Program;
use crate::edit::{Code, Edit};
use crate::syntax::{NodeId, Syntax};
use crate::text::lexer;
use crate::text::token::{Extent, Name, Token};
use std::sync::LazyLock;
use syn::{Expr, Item, ReturnType};

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| rules(include_str!("rewrites.txt")));

struct Rule {
    kind: &'static str,
    /// The minor version of the oldest Rust.
    since: u32,
    pattern: Vec<Part>,
    replacement: Vec<Part>,
}

enum Part {
    Token(Token),
    Hole(Name),
}

type Holes<'r> = Vec<(&'r Name, Extent)>;

fn rules(table: &'static str) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    let mut kind: &str = "";
    for line in table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let Some((left, replacement)) = line.split_once(" ==> ") else {
            kind = line.trim_matches(['[', ']']);
            continue;
        };
        let (since, pattern) = match left
            .strip_prefix("since 1.")
            .and_then(|it| it.split_once(": "))
        {
            Some((minor, pattern)) => (minor.parse().expect("a version is a number"), pattern),
            None => (0, left),
        };
        let bare = replacement
            .strip_prefix('(')
            .and_then(|it| it.strip_suffix(')'));
        rules.extend(
            bare.into_iter()
                .chain([replacement])
                .map(|replacement| Rule {
                    kind,
                    since,
                    pattern: parts(pattern),
                    replacement: parts(replacement),
                }),
        );
    }
    rules
}

fn parts(text: &str) -> Vec<Part> {
    let mut tokens = lexer::snippet(text, 0).into_iter();
    let next = || match tokens.next()? {
        token if token.is("$") => Some(Part::Hole(tokens.next()?.text)),
        token => Some(Part::Token(token)),
    };
    std::iter::from_fn(next).collect()
}

pub(super) fn offer(steps: &mut Steps<'_, '_>) {
    let program = steps.program;
    for (node, syntax) in program.editable() {
        match syntax {
            Syntax::Expr(_) | Syntax::Stmt(syn::Stmt::Local(_) | syn::Stmt::Macro(_)) => {}
            Syntax::Item(Item::Fn(_)) => {
                unwrap_every_result(steps, node);
                continue;
            }
            _ => continue,
        }
        let mut extent: Extent = program.extent(node);
        // The `;` after a macro call is the statement's.
        if program.call(node).is_some() && program.text(extent.end - 1) == ";" {
            extent.end -= 1;
        }
        for rule in RULES
            .iter()
            .filter(|rule| program.settings.has_rust(rule.since))
        {
            let mut holes: Holes<'_> = Vec::new();
            if fits(program, &rule.pattern, extent.clone(), &mut holes) {
                steps.add(
                    rule.kind,
                    Fair,
                    rewritten(program, rule, extent.clone(), &holes),
                );
            }
        }
    }
}

fn fits<'r>(
    program: &Program<'_>,
    pattern: &'r [Part],
    code: Extent,
    holes: &mut Holes<'r>,
) -> bool {
    let (name, rest) = match pattern {
        [] => return code.is_empty(),
        [Part::Token(token), rest @ ..] => {
            return !code.is_empty()
                && token.is(program.text(code.start))
                && fits(program, rest, code.start + 1..code.end, holes);
        }
        [Part::Hole(name), rest @ ..] => (name, rest),
    };
    let texts = |extent: Extent| extent.map(|at| program.text(at));
    let earlier: Option<Extent> = holes
        .iter()
        .find(|hole| hole.0 == name)
        .map(|hole| hole.1.clone());
    // A hole takes whole groups, and stops at the bracket that closes its own.
    let next_end = |&end: &usize| {
        (end < code.end && program.tree.partner(end) >= end).then(|| program.tree.skip(end))
    };
    for end in std::iter::successors(Some(code.start), next_end) {
        let taken: Extent = code.start..end;
        let is_apt: bool = match &earlier {
            Some(earlier) => texts(earlier.clone()).eq(texts(taken.clone())),
            None => name.starts_with(char::is_uppercase) || is_expression(program, &taken),
        };
        if is_apt {
            holes.push((name, taken));
            if fits(program, rest, end..code.end, holes) {
                return true;
            }
            holes.pop();
        }
    }
    false
}

fn is_expression(program: &Program<'_>, extent: &Extent) -> bool {
    !extent.is_empty()
        && (program.index.ancestors(program.node_at(extent.start)))
            .take_while(|&node| program.extent(node).start == extent.start)
            .any(|node| program.expr(node).is_some() && program.extent(node) == *extent)
}

fn rewritten(program: &Program<'_>, rule: &Rule, mut extent: Extent, holes: &Holes<'_>) -> Edit {
    let hole = |name: &Name| {
        let found = holes.iter().find(|hole| hole.0 == name);
        found
            .expect("the pattern has every hole of its replacement")
            .1
            .clone()
    };
    let mut parts: &[Part] = &rule.replacement;
    // A receiver that stays where it is remains free for other steps.
    if let [Part::Hole(name), rest @ ..] = parts
        && hole(name).start == extent.start
    {
        (extent.start, parts) = (hole(name).end, rest);
    }
    let (mut code, mut text) = (Code::default(), String::new());
    for part in parts {
        match part {
            Part::Token(token) => {
                text.extend([token.text.as_str(), if token.joined { "" } else { " " }])
            }
            Part::Hole(name) => {
                code = code
                    .text(&std::mem::take(&mut text))
                    .copy(program, hole(name))
            }
        }
    }
    Edit::replacing(extent, code.text(&text))
}

/// `fn main() -> Result<()> { a()?; Ok(()) }` becomes `fn main() { a().unwrap(); }`.
fn unwrap_every_result(steps: &mut Steps<'_, '_>, function: NodeId) -> Option<()> {
    let program = steps.program;
    let ReturnType::Type(arrow, _) = &program.signature(function)?.output else {
        return None;
    };
    let body: Extent = program.extent(program.index.last_child(function)?);
    let ending: Extent = body.end.checked_sub(6)?..body.end - 1;
    program
        .tree
        .reads(ending.start, &["Ok", "(", "(", ")", ")"])
        .then_some(())?;
    let mut edit =
        Edit::deleting(crate::syntax::stream::id(arrow.spans[0])..body.start).delete(ending);
    for node in program.index.subtree(function) {
        if let Some(Expr::Try(_)) = program.expr(node) {
            let end: usize = program.extent(node).end;
            // A statement of its own needs no look at the result at all.
            let is_unused = matches!(
                program.syntax(program.parent(node)),
                Syntax::Stmt(syn::Stmt::Expr(..))
            );
            edit = edit.replace(
                end - 1..end,
                Code::new(if is_unused { "" } else { ".unwrap()" }),
            );
        }
    }
    steps.add("drop a check", Fair, edit);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::{Part, RULES};

    #[test]
    fn every_rule_has_a_kind_and_fills_only_holes_of_its_pattern() {
        for rule in RULES.iter() {
            assert!(
                rule.kind
                    .chars()
                    .all(|it| it.is_ascii_lowercase() || it == ' '),
                "{}",
                rule.kind
            );
            for part in &rule.replacement {
                if let Part::Hole(name) = part {
                    let is_it = |part: &Part| matches!(part, Part::Hole(other) if other == name);
                    assert!(
                        rule.pattern.iter().any(is_it),
                        "${name} under [{}]",
                        rule.kind
                    );
                }
            }
        }
    }
}
