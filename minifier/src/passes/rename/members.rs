//! What the renamer needs to know of fields, methods and variants.

use super::Fate;
use super::allocate::Case;
use crate::analysis::members::{Member, Sort, definitions};
use crate::analysis::program::Program;
use crate::resolve::pin::Reason;
use crate::text::token::{Kind, Name};
use rustc_hash::FxHashMap;

impl Sort {
    /// Fields are named as variables are, so that shorthand works.
    pub fn case(self) -> Case {
        match self {
            Self::Field => Case::Lower,
            Self::Variant => Case::Upper,
            Self::Associated => Case::Either,
        }
    }
}

/// The fates of the members below -O2, where all keep their names.
pub(crate) fn kept(program: &Program<'_>) -> Vec<Fate> {
    let mut spelled: FxHashMap<&Name, Vec<u32>> = FxHashMap::default();
    let is_member = |&(at, token): &(usize, &crate::text::token::Token)| {
        token.kind == Kind::Ident
            && (program.width(at) == token.text.len() || program.shorthand_at(at).is_some())
    };
    program
        .source()
        .iter()
        .enumerate()
        .filter(is_member)
        .for_each(|(_, token)| spelled.entry(&token.text).or_default().push(token.origin));
    let fate = |definition: Member| {
        let token = program.token(definition.token);
        let origins = spelled.remove(&token.text)?;
        Some(Fate {
            origin: token.origin,
            kind: definition.sort.describe(),
            name: token.text.clone(),
            uses: origins.len(),
            origins,
            kept_for: definition.kept_for.or(Some(Reason::Member)),
            cause: definition.cause(program),
        })
    };
    definitions(program).into_iter().filter_map(fate).collect()
}
