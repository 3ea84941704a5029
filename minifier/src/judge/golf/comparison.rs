//! Whether the code that a batch of edits left alone still means what it did.
//!
//! `for (i, x) in a.enumerate()` can become `for (x, i) in a.zip(0..)` and compile, with `i` now an
//! `i32`. So every variable, literal and call is found again, and must have its old type and target.

use crate::analysis::reported::{self, Reported, Step};
use crate::edit::Edits;
use crate::passes::golf::Proposal;
use crate::text::token::{Extent, Kind, Token, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

/// The steps whose type follows from their parts. A block may be `!` before an edit and `()` after.
#[rustfmt::skip]
const COMPOUND: [&str; 9] =
    ["Block", "Closure", "If", "Let", "Loop", "Match", "NeverToAny", "Scope", "Use"];

/// A program's tokens, and what rustc says of them.
pub(super) struct Typed {
    pub tokens: Vec<Token>,
    pub reported: Reported,
}

/// The origin and text of the first and the last token, which an edit keeps when it moves code.
type Identity<'t> = [(u32, &'t str); 2];

/// The function that some tokens name or call as an operator, and their type.
type Meaning<'t> = (Option<(&'t str, &'t str)>, Option<&'t str>);

impl Typed {
    fn identity(&self, extent: &Extent) -> Identity<'_> {
        [extent.start, extent.end - 1].map(|at| (self.tokens[at].origin, &*self.tokens[at].text))
    }

    fn leaves(&self) -> impl Iterator<Item = (&Extent, &[Step])> {
        let is_leaf = |steps: &[Step]| {
            !COMPOUND.contains(&steps[0].kind.as_str())
                && steps.iter().all(|step| step.kind != "Closure")
        };
        let all = self.reported.steps.iter();
        all.map(|((extent, _), steps)| (extent, steps.as_slice()))
            .filter(move |(_, steps)| is_leaf(steps))
    }

    /// The type that the expression at `extent` hands to its place.
    fn final_type(&self, tree: &Tree<'_>, extent: Extent) -> Option<&str> {
        let steps = self
            .reported
            .steps
            .get(&(reported::bare(tree, extent), 0))?;
        let scope = steps.iter().find(|step| step.kind == "Scope")?;
        Some(if scope.function.is_some() {
            "fn"
        } else {
            &scope.ty
        })
    }
}

fn meaning(steps: &[Step]) -> Meaning<'_> {
    let function = steps[0]
        .function
        .as_deref()
        .map(|path| (path, &*steps[0].ty));
    let value = steps.iter().find(|step| step.function.is_none());
    (function, value.map(|step| &*step.ty))
}

/// For each token that `edits` leave, whether they wrote it. Such a token borrows a neighbour's origin.
fn written(edits: &Edits, length: usize) -> Vec<bool> {
    const NOWHERE: u32 = u32::MAX - 1;
    let blanks = vec![Token::new(Kind::Ident, "", NOWHERE); length];
    let is_written = |token: Token| token.origin == NOWHERE && !token.text.is_empty();
    edits.apply(&blanks).into_iter().map(is_written).collect()
}

/// The first token of `before` whose meaning is not the same `after` the `edits` of `batch`.
pub(super) fn first_change(
    before: &Typed,
    after: &Typed,
    batch: &[&Proposal],
    edits: &Edits,
) -> Option<usize> {
    let old_indices = edits.old_indices(before.tokens.len());
    let is_written = written(edits, before.tokens.len());
    let (old_tree, new_tree) = (Tree::new(&before.tokens), Tree::new(&after.tokens));
    let mut known: FxHashMap<Identity<'_>, Vec<Meaning<'_>>> = FxHashMap::default();
    for (extent, steps) in before.leaves() {
        known
            .entry(before.identity(extent))
            .or_default()
            .push(meaning(steps));
    }
    let retyped: FxHashSet<Identity<'_>> = batch
        .iter()
        .flat_map(|proposal| &proposal.retyped)
        .map(|extent| before.identity(&reported::bare(&old_tree, extent.clone())))
        .collect();
    let changed = after.leaves().filter(|(extent, steps)| {
        let identity = after.identity(extent);
        let is_old = !is_written[extent.start] && !is_written[extent.end - 1];
        match known.get(&identity).filter(|_| is_old) {
            Some(meanings) => !meanings.contains(&meaning(steps)) && !retyped.contains(&identity),
            // A method that an edit wrote must be std's, and not the program's of that name.
            None => steps[0].function.is_some() && !steps[0].is_standard(),
        }
    });
    let mistyped = batch.iter().filter(|proposal| {
        let old = proposal.extent.clone();
        let new = old_indices.partition_point(|&index| index < old.start)
            ..old_indices.partition_point(|&index| index < old.end);
        let types = before
            .final_type(&old_tree, old)
            .zip(after.final_type(&new_tree, new));
        proposal.keeps_type && types.is_some_and(|(old, new)| old != new)
    });
    let changed = changed.map(|(extent, _)| old_indices[extent.start]);
    mistyped
        .map(|proposal| proposal.extent.start)
        .chain(changed)
        .min()
}
