//! A program's tokens, followed by those of its macro expansions. An index into this table
//! identifies a token everywhere, also inside syn's tree.

use crate::text::token::{Extent, Kind, Token, Tree};

/// Which expansions a token came through, as far as hygiene goes. The source's is 0.
pub(crate) type Context = u32;

pub(crate) struct Table {
    tokens: Vec<Token>,
    partners: Vec<u32>,
    /// For each token after the source's: the source token that it copies, and its context.
    copies: Vec<(u32, Context)>,
    /// For each context: the one before, and the `macro_rules` that was expanded.
    contexts: Vec<(Context, usize)>,
    unclosed: Vec<usize>,
}

impl Table {
    pub fn new(source: impl Into<Vec<Token>>) -> Self {
        let tokens: Vec<Token> = source.into();
        Self {
            partners: Tree::new(&tokens).into_partners(),
            tokens,
            copies: Vec::new(),
            contexts: vec![(0, 0)],
            unclosed: Vec::new(),
        }
    }

    pub fn into_source(mut self) -> Vec<Token> {
        self.tokens.truncate(self.source_len());
        self.tokens
    }

    pub fn tree(&self) -> Tree<'_> {
        Tree::with_partners(&self.tokens, &self.partners)
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn source_len(&self) -> usize {
        self.tokens.len() - self.copies.len()
    }

    /// For each token, whether it is in one of `extents`.
    pub fn marked(&self, extents: &[Extent]) -> Vec<bool> {
        let mut is_marked = vec![false; self.len()];
        extents
            .iter()
            .for_each(|extent| is_marked[extent.clone()].fill(true));
        is_marked
    }

    /// The source token that `id` is, or is a copy of.
    pub fn source(&self, id: usize) -> usize {
        id.checked_sub(self.source_len())
            .map_or(id, |copy| self.copies[copy].0 as usize)
    }

    pub fn context(&self, id: usize) -> Context {
        id.checked_sub(self.source_len())
            .map_or(0, |copy| self.copies[copy].1)
    }

    /// The context before the last expansion, and the definition of the macro expanded.
    pub fn unwind(&self, context: Context) -> Option<(Context, usize)> {
        (context != 0).then(|| self.contexts[context as usize])
    }

    pub fn new_context(&mut self, before: Context, definition: usize) -> Context {
        self.contexts.push((before, definition));
        (self.contexts.len() - 1) as Context
    }

    /// Appends `token` as a stand-in for the token `id`.
    pub fn push(&mut self, token: Token, id: usize, context: Context) {
        let new = self.tokens.len();
        self.copies.push((self.source(id) as u32, context));
        self.partners.push(new as u32);
        match token.kind {
            Kind::Open => self.unclosed.push(new),
            Kind::Close => self.partners.swap(new, self.unclosed.pop().unwrap_or(new)),
            _ => {}
        }
        self.tokens.push(token);
    }

    /// Appends copies that keep their contexts.
    pub fn push_copies(&mut self, extent: Extent) {
        for id in extent {
            self.push(self.tokens[id].clone(), id, self.context(id));
        }
    }

    /// Forgets the tokens from `length` on.
    pub fn truncate(&mut self, length: usize) {
        self.copies.truncate(length - self.source_len());
        self.tokens.truncate(length);
        self.partners.truncate(length);
        self.unclosed.clear();
    }
}

/// The invisible delimiter around a fragment that a macro matched, such as `$expr`.
pub(crate) fn is_invisible(token: &Token) -> bool {
    matches!(token.kind, Kind::Open | Kind::Close) && token.text.starts_with('$')
}
