//! Shortens the `$names` in each rule of a `macro_rules`.

use super::allocate::{self, Claim, Request};
use crate::analysis::program::Program;
use crate::resolve::Role;
use crate::syntax::macros::rules::{self, Part, Rule};
use crate::text::token::Token;

pub(super) fn shorten(program: &Program<'_>, tokens: &mut [Token]) {
    // A definition that a macro writes is only that macro's text.
    let definitions = program
        .resolution
        .symbols
        .iter()
        .filter(|symbol| symbol.role == Role::Macro && program.is_editable(symbol.node));
    for rule in definitions
        .filter_map(|symbol| program.index.macros.rules.get(&symbol.token)?.as_ref())
        .flatten()
    {
        shorten_rule(program, rule, tokens);
    }
}

fn shorten_rule(program: &Program<'_>, rule: &Rule, tokens: &mut [Token]) {
    let mut occurrences: Vec<(usize, usize)> = Vec::new();
    // The metavariables of a definition inside the rule, which the rule must not capture.
    let mut unbound: Vec<&str> = Vec::new();
    for parts in [&rule.matcher, &rule.transcriber] {
        rules::walk(parts, &mut |part| match part {
            Part::Variable { name, variable } => occurrences.push((*name, *variable)),
            Part::Literal(literal) if program.text(literal.start) == "$" => {
                unbound.push(program.text(literal.end))
            }
            _ => {}
        });
    }
    let request = |name: &crate::text::token::Name| Request {
        kept: program
            .settings
            .options
            .keep
            .iter()
            .any(|kept| kept == name)
            .then(|| name.clone()),
        case: allocate::Case::Lower,
        claims: vec![Claim::Group(0, 0)],
        ..Request::default()
    };
    let mut requests: Vec<Request> = rule.variables.iter().map(request).collect();
    occurrences
        .iter()
        .for_each(|&(_, variable)| requests[variable].uses += 1);
    let names = allocate::allocate(&requests, |name, _| unbound.contains(&name));
    for (token, variable) in occurrences
        .into_iter()
        .filter(|&(_, variable)| requests[variable].kept.is_none())
    {
        tokens[token].text = names[variable].clone();
    }
}
