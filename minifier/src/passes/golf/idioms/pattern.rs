//! Finds the places that match the patterns of a table.
//!
//! A pattern is Rust with holes. `$a` takes a whole expression, pattern, type or block, `$n` an
//! integer literal, `$s` a string literal, `$T` one name and `$L` a label.
//! A hole that occurs twice takes the same
//! tokens both times. A path is written in full, and matches however the program imports it.

use super::found::{Found, Hole};
use super::table::Idiom;
use crate::analysis::statements;
use crate::passes::golf::Golfer;
use crate::syntax::{NodeId, Syntax};
use crate::text::lexer;
use crate::text::number::Number;
use crate::text::token::{Kind, Name, Token};
use rustc_hash::FxHashMap;
use syn::{BinOp, Expr, Pat, Stmt};

/// How many nodes may lie between a pattern's root and its longest word.
const DEEPEST_WORD: usize = 8;
/// How many nodes that start at one token are tried for a hole: the links of `a.b().c()`.
const LONGEST_CHAIN: usize = 32;

enum Part {
    Word(Name),
    /// The name of a method, which must be std's.
    Method(Name),
    Path(Vec<Name>),
    Hole(char),
}

struct Pattern {
    /// Its place in the table.
    row: usize,
    parts: Vec<Part>,
    /// The part by whose word it is looked up.
    anchor: usize,
}

/// A table, ready for matching.
pub(crate) struct Patterns {
    table: &'static [Idiom],
    by_word: FxHashMap<Name, Vec<Pattern>>,
}

impl Part {
    fn word(&self) -> Option<&Name> {
        match self {
            Self::Word(word) | Self::Method(word) => Some(word),
            Self::Path(segments) => segments.last(),
            Self::Hole(_) => None,
        }
    }
}

fn parts(pattern: &str) -> Vec<Part> {
    let tokens: Vec<Token> = lexer::snippet(pattern, 0);
    let mut parts: Vec<Part> = Vec::new();
    let mut rest = tokens.as_slice();
    while let [first, after @ ..] = rest {
        rest = after;
        let follows = |word: &str| matches!(parts.last(), Some(Part::Word(last)) if last == word);
        let is_member = follows(":") && tokens[tokens.len() - rest.len() - 3].joined;
        parts.push(match after {
            [name, after @ ..] if first.is("$") => {
                rest = after;
                Part::Hole(char::from(name.text.as_bytes()[0]))
            }
            _ if first.is_name() && follows(".") => Part::Method(first.name()),
            [bang, ..] if bang.is("!") => Part::Word(first.name()),
            _ if first.is_name() && !is_member => {
                let mut segments = vec![first.name()];
                while let [colon, _, name, after @ ..] = rest
                    && colon.is(":")
                    && name.is_name()
                {
                    segments.push(name.name());
                    rest = after;
                }
                Part::Path(segments)
            }
            _ => Part::Word(first.text.clone()),
        });
    }
    parts
}

impl Patterns {
    pub fn new(table: &'static [Idiom]) -> Self {
        let mut by_word: FxHashMap<Name, Vec<Pattern>> = FxHashMap::default();
        for (row, idiom) in table.iter().enumerate() {
            let parts = parts(idiom.pattern);
            // The anchor leads up to the root, so it must be in the first statement.
            let first = parts
                .iter()
                .take_while(|part| part.word().is_none_or(|word| word != ";"));
            let words = first
                .enumerate()
                .filter_map(|(index, part)| Some((index, part.word()?)));
            if let Some((anchor, word)) = words.min_by_key(|(_, word)| usize::MAX - word.len()) {
                by_word
                    .entry(word.clone())
                    .or_default()
                    .push(Pattern { row, parts, anchor });
            }
        }
        Self { table, by_word }
    }

    /// Every match that the oldest Rust allows, by row and then by place. Conditions are not asked.
    pub fn find<'g>(&self, golfer: &'g Golfer<'g>) -> Vec<Found<'g>> {
        let program = golfer.program;
        let mut all: Vec<Found<'g>> = Vec::new();
        for (token, text) in program.source().iter().map(|token| &token.text).enumerate() {
            for pattern in self.by_word.get(text).into_iter().flatten() {
                let idiom = &self.table[pattern.row];
                let roots = program.index.ancestors(program.node_at(token));
                let found = roots.take(DEEPEST_WORD).find_map(|node| {
                    let mut found = Found::new(golfer, idiom, pattern.row, node);
                    let start = found.extent.start;
                    (program.is_editable(node) && pattern.matches(&mut found, 0, start, token))
                        .then_some(found)
                });
                all.extend(found.filter(|_| program.settings.has_rust(idiom.rust)));
            }
        }
        all.sort_by_key(|found| found.row);
        all
    }
}

impl Pattern {
    /// Matches the parts from `index` on at the token `at`, with the anchor at the token `anchor`.
    fn matches(&self, found: &mut Found<'_>, index: usize, at: usize, anchor: usize) -> bool {
        let program = found.golfer.program;
        let Some(part) = self.parts.get(index) else {
            found.extent.end = at;
            return is_whole(found);
        };
        let next = |found: &mut Found<'_>, end: usize| {
            (index != self.anchor || end == anchor + 1)
                && self.matches(found, index + 1, end, anchor)
        };
        match part {
            // An arm that ends in a block needs no comma.
            Part::Word(word) if word == "," && program.text(at) != "," => {
                program.tree.text_before(at) == "}" && next(found, at)
            }
            Part::Word(word) => program.text(at) == word && next(found, at + 1),
            Part::Method(name) => {
                program.text(at) == name && next(found, at + 1) && {
                    found.methods.push(at);
                    true
                }
            }
            Part::Path(segments) => {
                let mut last = at;
                while program.tree.reads(last + 1, &[":", ":"]) && program.token(last + 3).is_name()
                {
                    last += 3;
                }
                last < program.source().len()
                    && program
                        .foreign(last)
                        .is_some_and(|path| **path == **segments)
                    && next(found, last + 1)
            }
            Part::Hole(name) => fillings(found, *name, at).into_iter().any(|hole| {
                let (end, filled) = (hole.extent.end, found.holes.len());
                found.holes.push(hole);
                next(found, end) || {
                    found.holes.truncate(filled);
                    false
                }
            }),
        }
    }
}

/// Whether the matched tokens are one expression or pattern, or a `let` or several statements.
fn is_whole(found: &Found<'_>) -> bool {
    let (program, node, end) = (found.golfer.program, found.node, found.extent.end);
    let is_plain = !program.has_attributes(node);
    match program.syntax(node) {
        Syntax::Expr(_) => is_plain && end == program.extent(node).end,
        Syntax::Stmt(statement) => {
            let run =
                std::iter::successors(Some(node), |&last| statements::following(program, last));
            let mut ends = run.skip(usize::from(!matches!(statement, Stmt::Local(_))));
            is_plain
                && ends
                    .by_ref()
                    .take(2)
                    .any(|last| program.extent(last).end == end)
        }
        _ => false,
    }
}

/// What the hole `name` can take at the token `at`.
fn fillings(found: &Found<'_>, name: char, at: usize) -> Vec<Hole> {
    let program = found.golfer.program;
    let Some(token) = program.source().get(at) else {
        return Vec::new();
    };
    let innermost = program.node_at(at);
    let earlier = found.holes.iter().find(|hole| hole.name == name);
    let texts = |hole: &Hole| hole.extent.clone().map(|id| program.text(id));
    let is_as_before = earlier.is_none_or(|earlier| texts(earlier).eq([&*token.text]));
    let is_fit = match name {
        'n' => Number::parse(&token.text).is_some_and(|number| number.integer().is_some()),
        's' => token.is_string(),
        'L' => token.kind == Kind::Lifetime && is_as_before,
        'T' => token.is_name() && is_as_before,
        _ => {
            let starts_here =
                |node: &NodeId| *node > found.node && program.extent(*node).start == at;
            let chain = program.index.ancestors(innermost).take_while(starts_here);
            return chain
                .take(LONGEST_CHAIN)
                .filter(|&node| can_fill(found.golfer, node))
                .map(|node| Hole {
                    name,
                    node,
                    extent: program.extent(node),
                })
                .filter(|hole| earlier.is_none_or(|earlier| texts(earlier).eq(texts(hole))))
                .collect();
        }
    };
    Vec::from_iter(is_fit.then(|| Hole {
        name,
        node: innermost,
        extent: at..at + 1,
    }))
}

/// A `let` in a condition is no value, and a pattern with its guard is no pattern.
fn can_fill(golfer: &Golfer<'_>, node: NodeId) -> bool {
    match golfer.program.syntax(node) {
        Syntax::Expr(Expr::Binary(binary)) if matches!(binary.op, BinOp::And(_)) => {
            !golfer.binds(node)
        }
        Syntax::Expr(Expr::Let(_)) | Syntax::Pat(Pat::Guard(_)) => false,
        syntax => matches!(
            syntax,
            Syntax::Expr(_) | Syntax::Pat(_) | Syntax::Type(_) | Syntax::Block(_)
        ),
    }
}
