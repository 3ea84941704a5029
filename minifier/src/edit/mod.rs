//! Changes to the token list. Many are found on one parse and applied together, so each claims
//! the tokens that it changes or relies on, and one that clashes waits for the next round.

pub(crate) mod expression;
pub(crate) mod fragments;
pub(crate) mod imports;
pub(crate) mod paths;
pub(crate) mod substitution;

use crate::analysis::program::Program;
use crate::text::emit;
use crate::text::lexer;
use crate::text::token::{Extent, Token};

/// A run of new tokens.
#[derive(Clone, Default)]
pub(crate) struct Code {
    tokens: Vec<Token>,
    /// The size that each token will have once names are short.
    widths: Vec<usize>,
    /// The source tokens that it repeats, which nothing else may change meanwhile.
    copied: Vec<Extent>,
}

/// The origin of a written token, until it gets that of the place where it is put.
const UNPLACED: u32 = u32::MAX;

impl Code {
    pub fn new(text: &str) -> Self {
        Self::default().text(text)
    }

    pub fn copy_of(program: &Program<'_>, extent: Extent) -> Self {
        Self::default().copy(program, extent)
    }

    pub fn text(mut self, text: &str) -> Self {
        let tokens = lexer::snippet(text, UNPLACED);
        self.widths
            .extend(tokens.iter().map(|token| token.text.len()));
        self.tokens.extend(tokens);
        self
    }

    /// A new name, which will be shortened to one letter.
    pub fn name(mut self, name: &str) -> Self {
        self = self.text(name);
        self.widths.pop();
        self.widths.push(1);
        self
    }

    /// Gives the last token the origin of the name that it stands for.
    pub fn named_after(mut self, original: &Token) -> Self {
        self.tokens
            .last_mut()
            .into_iter()
            .for_each(|last| last.origin = original.origin);
        self
    }

    pub fn copy(mut self, program: &Program<'_>, extent: Extent) -> Self {
        self.tokens
            .extend_from_slice(&program.table.tokens()[extent.clone()]);
        self.tokens
            .last_mut()
            .into_iter()
            .filter(|_| !extent.is_empty())
            .for_each(|last| last.joined = false);
        self.widths
            .extend(extent.clone().map(|id| program.width(id)));
        self.copied.push(extent);
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.tokens.extend(other.tokens);
        self.widths.extend(other.widths);
        self.copied.extend(other.copied);
        self
    }

    pub fn parenthesized(self) -> Self {
        Self::new("(").then(self).text(")")
    }

    /// The parameters of a closure, between their bars.
    pub fn barred(self) -> Self {
        match self.tokens.is_empty() {
            true => Self::new("||"),
            false => Self::new("|").then(self).text("|"),
        }
    }

    pub fn separated(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        parts
            .into_iter()
            .reduce(|all, part| all.text(separator).then(part))
            .unwrap_or_default()
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn size(&self) -> usize {
        size(self.tokens.iter().zip(self.widths.iter().copied()))
    }
}

fn size<'t>(tokens: impl Iterator<Item = (&'t Token, usize)>) -> usize {
    let mut previous: Option<&Token> = None;
    let sizes = tokens.map(|(token, width)| {
        width
            + usize::from(
                previous
                    .replace(token)
                    .is_some_and(|previous| emit::needs_space(previous, token)),
            )
    });
    sizes.sum()
}

#[derive(Clone, Default)]
pub(crate) struct Edit {
    changes: Vec<(Extent, Code)>,
    guards: Vec<Extent>,
    /// What later edits will save because of this one, or what the estimate of its size misses.
    bonus: isize,
}

impl Edit {
    pub fn replacing(extent: Extent, code: Code) -> Self {
        Self::default().replace(extent, code)
    }

    pub fn deleting(extent: Extent) -> Self {
        Self::default().delete(extent)
    }

    /// An insertion claims nothing, so it is only for the end of a module or a statement.
    pub fn inserting(before: usize, code: Code) -> Self {
        Self::replacing(before..before, code)
    }

    pub fn replace(mut self, extent: Extent, code: Code) -> Self {
        self.changes.push((extent, code));
        self
    }

    pub fn delete(self, extent: Extent) -> Self {
        self.replace(extent, Code::default())
    }

    pub fn delete_token(self, id: usize) -> Self {
        self.delete(id..id + 1)
    }

    /// The edit holds only while these tokens stay as they are.
    pub fn guard(mut self, extent: Extent) -> Self {
        self.guards.push(extent);
        self
    }

    /// The edit holds only while the tokens on either side of `extent` stay.
    pub fn guard_around(self, extent: &Extent) -> Self {
        self.guard(extent.start.saturating_sub(1)..extent.start)
            .guard(extent.end..extent.end + 1)
    }

    pub fn bonus(mut self, bytes: isize) -> Self {
        self.bonus += bytes;
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.changes.extend(other.changes);
        self.guards.extend(other.guards);
        self.bonus(other.bonus)
    }

    /// The changes from `token` on, and all the rest.
    pub fn split_at(mut self, token: usize) -> (Self, Self) {
        let later = self
            .changes
            .extract_if(.., |(extent, _)| extent.start >= token)
            .collect();
        (
            Self {
                changes: later,
                ..Self::default()
            },
            self,
        )
    }

    /// A copy of `extent` with the changes made, all of which lie in it, and the edit's bonus.
    pub fn rendered(mut self, program: &Program<'_>, extent: Extent) -> (Code, isize) {
        self.changes.sort_by_key(|(changed, _)| changed.start);
        let (mut code, mut next) = (Code::default(), extent.start);
        for (changed, new) in self.changes {
            code = code.copy(program, next..changed.start).then(new);
            next = changed.end;
        }
        (code.copy(program, next..extent.end), self.bonus)
    }

    pub fn changes(&self) -> &[(Extent, Code)] {
        &self.changes
    }

    fn only_deletes(&self) -> bool {
        self.changes.iter().all(|(_, code)| code.tokens.is_empty())
    }

    /// The bytes that it will save in the result.
    pub fn saving(&self, program: &Program<'_>) -> isize {
        let source = program.source();
        let saving = |(extent, code): &(Extent, Code)| {
            let (before, after) = (
                source
                    .get(extent.start.wrapping_sub(1))
                    .map(|token| (token, 0)),
                source.get(extent.end).map(|token| (token, 0)),
            );
            let old = extent.clone().map(|id| (&source[id], program.width(id)));
            let new = code.tokens.iter().zip(code.widths.iter().copied());
            size(before.into_iter().chain(old).chain(after)) as isize
                - size(before.into_iter().chain(new).chain(after)) as isize
        };
        self.changes.iter().map(saving).sum::<isize>() + self.bonus
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Free,
    Guarded,
    Deleted,
    Replaced,
}

/// The edits accepted in one round.
pub(crate) struct Edits {
    /// The pass that is offering edits.
    pass: &'static str,
    claims: Vec<Claim>,
    is_deleted: Vec<bool>,
    changes: Vec<(Extent, Vec<Token>)>,
    /// The size of all new tokens, less the bonuses.
    written: isize,
}

impl Edits {
    pub fn new(length: usize) -> Self {
        Self {
            pass: "",
            claims: vec![Claim::Free; length],
            is_deleted: vec![false; length],
            changes: Vec::new(),
            written: 0,
        }
    }

    pub fn begin(&mut self, pass: &'static str) {
        self.pass = pass;
    }

    /// How many changes there are so far.
    pub fn len(&self) -> usize {
        self.changes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// About how many bytes they will save together.
    pub fn saving(&self, program: &Program<'_>) -> isize {
        let gone = (0..self.claims.len()).filter(|&id| self.claims[id] >= Claim::Deleted);
        gone.map(|id| program.width(id)).sum::<usize>() as isize - self.written
    }

    /// Whether a token goes with nothing in its place.
    pub fn deletes(&self, token: usize) -> bool {
        self.is_deleted[token]
    }

    /// Takes `edit` if it saves bytes and clashes with no edit taken before.
    pub fn offer(&mut self, program: &Program<'_>, edit: Edit) -> bool {
        let is_ruled_out = |(extent, _): &(Extent, Code)| {
            let first = program.source().get(extent.start);
            first.is_some_and(|first| {
                program
                    .settings
                    .vetoes
                    .rules_out_edit(self.pass, first.origin)
            })
        };
        self.is_free(&edit)
            && (edit.only_deletes() || edit.saving(program) > 0)
            && !edit.changes.first().is_some_and(is_ruled_out)
            && self.take(edit)
    }

    pub fn offer_all(&mut self, program: &Program<'_>, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            self.offer(program, edit);
        }
    }

    pub fn take_all(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            self.take(edit);
        }
    }

    /// Takes `edit` whatever it saves, unless it clashes.
    pub fn take(&mut self, edit: Edit) -> bool {
        if !self.is_free(&edit) {
            return false;
        }
        for extent in self.relied_on(&edit).collect::<Vec<Extent>>() {
            self.claims[extent].fill(Claim::Guarded);
        }
        let claim = if edit.only_deletes() && edit.guards.is_empty() {
            Claim::Deleted
        } else {
            Claim::Replaced
        };
        self.written -= edit.bonus;
        for (extent, code) in edit.changes {
            self.written += code.widths.iter().sum::<usize>() as isize;
            self.claims[extent.clone()].fill(claim);
            self.is_deleted[extent.clone()].fill(code.tokens.is_empty());
            self.changes.push((extent, code.tokens));
        }
        true
    }

    fn relied_on<'e>(&self, edit: &'e Edit) -> impl Iterator<Item = Extent> + 'e {
        let length = self.claims.len();
        let copied = edit.changes.iter().flat_map(|(_, code)| &code.copied);
        edit.guards
            .iter()
            .chain(copied)
            .map(move |extent| extent.start.min(length)..extent.end.min(length))
    }

    fn is_free(&self, edit: &Edit) -> bool {
        // What is deleted outright can be deleted again as part of something larger.
        let may_overlap = edit.only_deletes() && edit.guards.is_empty();
        let is_open =
            |claim: &Claim| *claim == Claim::Free || (may_overlap && *claim == Claim::Deleted);
        edit.changes
            .iter()
            .all(|(extent, _)| self.claims[extent.clone()].iter().all(is_open))
            && self.relied_on(edit).all(|extent| {
                self.claims[extent]
                    .iter()
                    .all(|claim| *claim <= Claim::Guarded)
            })
    }

    /// For each token that [`Self::apply`] gives, the index of the old token at its place.
    pub fn old_indices(&self, length: usize) -> Vec<usize> {
        let (mut indices, mut next) = (Vec::with_capacity(length), 0);
        for (extent, new) in self.in_order() {
            indices.extend((next..extent.start).chain(new.iter().map(|_| extent.start)));
            next = next.max(extent.end);
        }
        indices.extend(next..length);
        indices
    }

    fn in_order(&self) -> Vec<&(Extent, Vec<Token>)> {
        let mut changes: Vec<&(Extent, Vec<Token>)> = self.changes.iter().collect();
        changes.sort_by_key(|(extent, _)| (extent.start, extent.end));
        changes
    }

    /// `tokens` with the changes made.
    pub fn apply(&self, tokens: &[Token]) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::with_capacity(tokens.len());
        let mut next = 0;
        for (extent, new) in self.in_order() {
            if extent.start < next && !new.is_empty() {
                // An insertion into a module that is deleted.
                continue;
            }
            result.extend_from_slice(&tokens[next..extent.start.max(next)]);
            result
                .last_mut()
                .into_iter()
                .for_each(|last| last.joined = false);
            let origin = tokens[extent.start.min(tokens.len() - 1)].origin;
            result.extend(new.iter().map(|token| Token {
                origin: if token.origin == UNPLACED {
                    origin
                } else {
                    token.origin
                },
                ..token.clone()
            }));
            next = next.max(extent.end);
        }
        result.extend_from_slice(&tokens[next..]);
        result
    }
}
