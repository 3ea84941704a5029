//! The attributes that name a module's file or folder.

use crate::bundle::layout::Layout;
use crate::text::literal::string_value;
use crate::text::token::Extent;

/// A `#[path]`, or a `path` in a `cfg_attr`.
pub(super) struct PathAttribute {
    pub condition: Option<String>,
    pub path: String,
    /// What to take out once it is used.
    pub extent: Extent,
}

/// Those of the module whose `mod` is at `keyword`, in order.
pub(super) fn path_attributes(layout: &Layout, keyword: usize) -> Vec<PathAttribute> {
    let body = layout.module_keyword(keyword + 2).map(|_| keyword + 2);
    let inner = body
        .into_iter()
        .flat_map(|it| layout.inner_attributes(Some(it)));
    let opens = layout.attributes(keyword).chain(inner);
    opens.flat_map(|open| paths_in(layout, open)).collect()
}

fn paths_in(layout: &Layout, open: usize) -> Vec<PathAttribute> {
    let mut found: Vec<PathAttribute> = Vec::new();
    let mut has_others = false;
    let mut pending: Vec<(Extent, Option<String>)> = vec![(layout.inside(open), None)];
    while let Some((meta, condition)) = pending.pop() {
        if layout.reads(meta.start, &["cfg_attr", "("]) {
            let mut parts = layout
                .split_at_commas(layout.inside(meta.start + 1))
                .into_iter();
            let own = parts.next().map(|it| layout.spell(it)).unwrap_or_default();
            let both = condition.map_or(own.clone(), |outer| format!("all({outer},{own})"));
            pending.extend(parts.rev().map(|part| (part, Some(both.clone()))));
        } else if let [key, equals, value] = &layout.tokens[meta.clone()]
            && let Some(path) = string_value(value).filter(|_| key.is("path") && equals.is("="))
        {
            let extent = meta.start..meta.end + usize::from(layout.text(meta.end) == ",");
            found.push(PathAttribute {
                condition,
                path,
                extent,
            });
        } else {
            has_others = true;
        }
    }
    for attribute in found.iter_mut().filter(|_| !has_others) {
        attribute.extent = layout.attribute_extent(open);
    }
    found
}
