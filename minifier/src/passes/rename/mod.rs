//! Gives every symbol that may change the shortest name it can have.

pub(crate) mod allocate;
pub(crate) mod members;
mod metavariables;
mod requests;

use crate::analysis::program::Program;
use crate::resolve::Role;
use crate::resolve::pin::Reason;
use crate::text::format::Format;
use crate::text::literal::{self, Flavor};
use crate::text::token::{Kind, Name, Token};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// What became of one of the program's names.
#[derive(Clone)]
pub(crate) struct Fate {
    /// The origin of its definition, where the original spelling stands.
    pub origin: u32,
    pub kind: &'static str,
    pub name: Name,
    pub uses: usize,
    /// The origins of the tokens that spell it, format strings included.
    pub origins: Vec<u32>,
    pub kept_for: Option<Reason>,
    /// The origin of the token that makes it keep its name.
    pub cause: Option<u32>,
}

/// The renamed tokens, and with `Options::details` the fate of each name.
pub(crate) fn shorten(program: &Program<'_>, mut tokens: Vec<Token>) -> (Vec<Token>, Vec<Fate>) {
    let (symbols, classes) = (&program.resolution.symbols, &program.pins.classes);
    let (requests, reserved) = requests::gather(program);
    let new_names = allocate::allocate(&requests, |name, case| reserved.holds(name, case));

    let mut captures: FxHashMap<usize, FxHashMap<&Name, &Name>> = FxHashMap::default();
    let mut origins: FxHashMap<usize, Vec<u32>> = FxHashMap::default();
    for occurrence in &program.resolution.occurrences {
        let (source, class) = (
            program.table.source(occurrence.token),
            classes[occurrence.symbol],
        );
        if program.settings.options.details {
            origins
                .entry(class)
                .or_default()
                .push(tokens[source].origin);
        }
        if requests[class].kept.is_some() {
            continue;
        }
        match tokens[source].kind {
            Kind::Literal => drop(
                captures
                    .entry(source)
                    .or_default()
                    .insert(&symbols[class].name, &new_names[class]),
            ),
            Kind::Lifetime => {
                tokens[source].text = smol_str::format_smolstr!("'{}", new_names[class])
            }
            _ => tokens[source].text = new_names[class].clone(),
        }
    }
    for (source, renames) in captures {
        rename_captures(&mut tokens[source], &renames);
    }
    metavariables::shorten(program, &mut tokens);

    let is_reported = |&symbol: &usize| {
        let is_borrowed = requests[symbol].kept.is_some()
            && matches!(
                symbols[symbol].role,
                Role::Import | Role::Crate | Role::Variant
            );
        classes[symbol] == symbol
            && requests[symbol].uses > 0
            && !is_borrowed
            && !program.is_maybe_variant(symbol)
    };
    let fates = (0..symbols.len())
        .filter(|_| program.settings.options.details)
        .filter(is_reported)
        .map(|symbol| {
            let definition = &tokens[program.table.source(symbols[symbol].token)];
            Fate {
                origin: definition.origin,
                kind: symbols[symbol].role.describe(),
                name: definition.text.clone(),
                uses: requests[symbol].uses,
                origins: origins.remove(&symbol).unwrap_or_default(),
                cause: (program.pins.cause(symbol, &symbols[symbol].name))
                    .map(|token| program.token(token).origin),
                kept_for: requests[symbol]
                    .kept
                    .as_ref()
                    .map(|_| program.pins.reason(symbol).unwrap_or(Reason::MixedUse)),
            }
        });
    let fates = fates.collect();
    (with_fields_respelled(program, tokens), fates)
}

fn rename_captures(token: &mut Token, renames: &FxHashMap<&Name, &Name>) {
    let Some(mut format) = literal::string_value(token).and_then(|value| Format::parse(&value))
    else {
        return;
    };
    for name in format.names() {
        if let Some(&new) = renames.get(name) {
            *name = new.clone();
        }
    }
    token.text = literal::respell(Flavor::Str, &format.value(), &token.text).into();
}

/// Writes `field: value` where shorthand no longer works, and shorthand where it now does.
fn with_fields_respelled(program: &Program<'_>, mut tokens: Vec<Token>) -> Vec<Token> {
    let mut insertions: BTreeMap<usize, &Token> = BTreeMap::new();
    let mut is_dropped = vec![false; tokens.len()];
    for init in program
        .resolution
        .field_inits
        .iter()
        .filter(|init| init.value < tokens.len() && !program.pins.is_spelled_out[init.value])
    {
        let (field, is_short) = (program.token(init.field), init.field == init.value);
        let is_same = field.name() == tokens[init.value].name();
        if is_short && !is_same {
            insertions.insert(init.start, field);
        } else if !is_short && is_same && program.settings.runs("shorthand") {
            is_dropped[init.field..init.field + 2].fill(true);
        }
    }
    // From the end, each run of tokens moves up to make room. A copy would be the run's peak memory.
    let (mut end, mut room) = (tokens.len(), 2 * insertions.len());
    tokens.reserve_exact(room);
    tokens.resize(end + room, Token::new(Kind::Punct, ":", 0));
    is_dropped.resize(end + room, false);
    for (start, field) in insertions.into_iter().rev() {
        for at in (start..end).rev() {
            tokens.swap(at, at + room);
            is_dropped.swap(at, at + room);
        }
        (end, room) = (start, room - 2);
        tokens[start + room] = field.clone();
        tokens[start + room + 1].origin = field.origin;
    }
    let mut is_dropped = is_dropped.into_iter();
    tokens.retain(|_| is_dropped.next() == Some(false));
    tokens
}
