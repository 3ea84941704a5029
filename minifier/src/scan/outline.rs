//! What the steps that work on tokens alone know of a program.

use crate::scan::survey::Survey;
use crate::text::token::{Extent, Name, Token, Tree};
use rustc_hash::FxHashMap;

pub(crate) struct Outline {
    partners: Vec<u32>,
    pub survey: Survey,
    /// The rules of each `macro_rules`, by the macro's name.
    pub definitions: FxHashMap<Name, Vec<Extent>>,
}

impl Outline {
    pub fn new(tokens: &[Token]) -> Self {
        let tree = Tree::new(tokens);
        let mut definitions: FxHashMap<Name, Vec<Extent>> = FxHashMap::default();
        for open in (0..tokens.len()).filter_map(|index| tree.macro_definition_at(index)) {
            definitions
                .entry(tokens[open - 1].name())
                .or_default()
                .push(tree.inside(open));
        }
        Self {
            survey: Survey::new(&tree),
            definitions,
            partners: tree.into_partners(),
        }
    }

    /// `tokens` must still be those that the outline was made from.
    pub fn tree<'t>(&'t self, tokens: &'t [Token]) -> Tree<'t> {
        Tree::with_partners(tokens, &self.partners)
    }
}
