//! `.into_iter()` yields references for an array before edition 2021, and for a boxed slice
//! before 2024. It yields values after.

use super::{Migration, Obstacle};
use crate::bundle::layout::Layout;
use crate::text::token::{Extent, Kind};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Collection {
    Array,
    BoxedSlice,
}

impl Collection {
    fn difference(self) -> &'static str {
        match self {
            Self::Array => "`.into_iter()` on an array yields values only from edition 2021 on",
            Self::BoxedSlice => "`.into_iter()` on a boxed slice yields values only from 2024 on",
        }
    }
}

impl Migration<'_, '_> {
    /// Looks for a receiver whose declaration shows it to be such a collection.
    pub(super) fn check_iteration(&self, collection: Collection) -> Result<(), Obstacle> {
        let layout = self.layout;
        let declared = declarations(layout, collection);
        for dot in layout
            .occurrences(&[".", "into_iter", "(", ")"])
            .filter(|&dot| dot > 0)
        {
            let is_call = layout.text_before(dot) == ")";
            let name = if is_call {
                layout.partner(dot - 1).saturating_sub(1)
            } else {
                dot - 1
            };
            let access = match (is_call, layout.text_before(name)) {
                (true, _) => Access::Call,
                (false, ".") => Access::Field,
                (false, _) => Access::Name,
            };
            let scopes = declared.get(&(layout.text(name), access));
            if ends_value(layout, dot, collection)
                || scopes.is_some_and(|it| it.iter().any(|it| it.contains(&dot)))
            {
                return Err((dot + 1, collection.difference()));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Access {
    Name,
    Field,
    Call,
}

/// The names that hold or return the collection, with the code in which they do.
fn declarations<'t>(
    layout: &Layout<'t>,
    collection: Collection,
) -> FxHashMap<(&'t str, Access), Vec<Extent>> {
    let everywhere = 0..layout.tokens.len();
    let aliases: Vec<&str> = (layout.occurrences(&["type"]))
        .filter(|&at| layout.text(at + 2) == "=" && starts_type(layout, at + 3, collection))
        .map(|at| layout.text(at + 1))
        .collect();
    let is_type =
        |at: usize| starts_type(layout, at, collection) || aliases.contains(&layout.text(at));
    let mut declared: FxHashMap<(&str, Access), Vec<Extent>> = FxHashMap::default();
    for name in everywhere.clone().filter(|&at| layout.tokens[at].is_name()) {
        let is_annotated = layout.is_colon(name + 1) && is_type(name + 2);
        let parent = layout.parent(name);
        let keyword = layout.text_before(name - usize::from(layout.text_before(name) == "mut"));
        let (access, scope) = match keyword {
            "fn" if (layout.parameter_list(name - 1))
                .is_some_and(|open| is_type(layout.skip(open) + 2)) =>
            {
                (Access::Call, everywhere.clone())
            }
            "let" => {
                let end = layout.siblings(name).find(|&at| layout.text(at) == ";");
                match end.filter(|&end| {
                    is_annotated
                        || (layout.text(name + 1) == "="
                            && ends_value(layout, end, collection)
                            && layout.text(name + 2) != "&")
                }) {
                    Some(end) => (Access::Name, end..layout.contents(parent).end),
                    None => continue,
                }
            }
            _ if !is_annotated => continue,
            "const" | "static" => (Access::Name, everywhere.clone()),
            _ => match parent.filter(|&open| layout.text(open) == "(") {
                Some(open) => {
                    let body = layout
                        .siblings(open)
                        .find(|&at| matches!(layout.text(at), "{" | ";"));
                    (Access::Name, open..layout.skip(body.unwrap_or(open)))
                }
                None => (Access::Field, everywhere.clone()),
            },
        };
        declared
            .entry((layout.text(name), access))
            .or_default()
            .push(scope);
    }
    // With two functions of one name, a call may be of either.
    for keyword in layout.occurrences(&["fn"]) {
        if (layout.parameter_list(keyword)).is_some_and(|open| !is_type(layout.skip(open) + 2)) {
            declared.remove(&(layout.text(keyword + 1), Access::Call));
        }
    }
    declared
}

fn starts_type(layout: &Layout, at: usize, collection: Collection) -> bool {
    match collection {
        Collection::Array => {
            layout.text(at) == "["
                && layout
                    .children(layout.inside(at))
                    .any(|it| layout.text(it) == ";")
        }
        Collection::BoxedSlice => layout.reads(at, &["Box", "<", "["]),
    }
}

/// Whether the expression that ends before `end` makes the collection.
fn ends_value(layout: &Layout, end: usize, collection: Collection) -> bool {
    match collection {
        Collection::Array if layout.text_before(end) == "]" => {
            // Anything else is an index or a macro's input.
            layout.tokens[..layout.partner(end - 1)]
                .last()
                .is_none_or(|before| {
                    let ends_operand = before.is_name() || before.kind == Kind::Literal;
                    !ends_operand && !before.is_any(&["!", ")", "]", "?", "self"])
                })
        }
        Collection::Array => false,
        Collection::BoxedSlice => layout.reads_back(end, 3, &["into_boxed_slice", "(", ")"]),
    }
}
