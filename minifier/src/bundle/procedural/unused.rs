//! Takes out an item that calls a procedural macro, if the program can do without it.

use crate::bundle::calls::Site;
use crate::bundle::imports::{Import, imports};
use crate::bundle::layout::Layout;
use crate::text::token::{Extent, Kind, Name};
use rustc_hash::FxHashSet;

/// The code to remove: the items around `calls`, and all that name one of them, and so on. The
/// error is the position of a call that this would take `main` to remove. Names are compared by
/// spelling, so a live namesake keeps an item too.
pub(super) fn removals(layouts: &[Layout], calls: &[Site]) -> Result<Vec<(usize, Extent)>, usize> {
    let all_imports: Vec<Vec<Import>> = layouts.iter().map(imports).collect();
    let mut removals: Vec<(usize, Extent)> = Vec::new();
    let mut names: FxHashSet<Name> = FxHashSet::default();
    for (position, &call) in calls.iter().enumerate() {
        let mut pending: Vec<Site> = vec![call];
        while let Some(Site { owner, index }) = pending.pop() {
            if (removals.iter()).any(|(home, gone)| *home == owner && gone.contains(&index)) {
                continue;
            }
            let layout = &layouts[owner];
            let import = all_imports[owner]
                .iter()
                .find(|it| it.extent.contains(&index));
            let part = match import {
                Some(import) => imported(layout, import, index),
                None => item_around(layout, index),
            };
            let (extent, name) = part.ok_or(position)?;
            removals.push((owner, extent));
            if let Some(name) = name.filter(|name| names.insert(name.clone())) {
                pending.extend(mentions(layouts, &name));
            }
        }
    }
    Ok(removals)
}

fn mentions(layouts: &[Layout], name: &Name) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    let captured = format!("{{{name}");
    for (owner, layout) in layouts.iter().enumerate() {
        let is_mention = |&at: &usize| match layout.tokens[at].kind {
            Kind::Ident => layout.tokens[at].name() == *name && layout.text_before(at) != "mod",
            // A format string can name a constant.
            Kind::Literal => layout.text(at).contains(&captured),
            _ => false,
        };
        let indices = (0..layout.tokens.len()).filter(is_mention);
        sites.extend(indices.map(|index| Site { owner, index }));
    }
    sites
}

/// The part of a `use` that ends in the name at `index`, and the name that it binds.
fn imported(layout: &Layout, import: &Import, index: usize) -> Option<(Extent, Option<Name>)> {
    let leaf = import.leaves.iter().find(|leaf| leaf.last == index)?;
    let Some(list) = layout.parent(index).filter(|it| import.extent.contains(it)) else {
        let whole = layout.item_start(import.extent.start)..import.extent.end;
        return Some((whole, leaf.binding.clone()));
    };
    let mut parts = layout.split_at_commas(layout.inside(list)).into_iter();
    let part = parts.find(|part| part.contains(&index))?;
    let end = part.end + usize::from(layout.text(part.end) == ",");
    Some((part.start..end, leaf.binding.clone()))
}

/// The smallest item around `index` that code can use only by naming it, or by naming what is at
/// `index`: the type of an `impl`.
fn item_around(layout: &Layout, index: usize) -> Option<(Extent, Option<Name>)> {
    let mut item = member_around(layout, layout.modules(index).next(), index)?;
    let mut keyword = keyword_of(layout, &item);
    if layout.text(keyword) == "impl" {
        let body = layout.partner(item.end - 1);
        if (keyword..body).contains(&index) {
            return Some((item, None));
        }
        if layout
            .children(keyword..body)
            .any(|at| layout.text(at) == "for")
        {
            // It goes only with its type, which is the first name after `for`.
            let own_type = layout
                .children(keyword..body)
                .find(|&at| layout.text(at) == "for")?
                + 1;
            let name = layout.tokens[own_type].name();
            let is_declared = |at: usize| matches!(layout.text_before(at), "struct" | "enum");
            let mut all = 0..layout.tokens.len();
            let is_own = all.any(|at| is_declared(at) && layout.text(at) == name);
            return is_own.then_some((item, Some(name)));
        }
        item = member_around(layout, Some(body), index)?;
        keyword = keyword_of(layout, &item);
    }
    let name = match layout.text(keyword) {
        "fn" | "struct" | "enum" | "union" | "type" | "const" => keyword + 1,
        "static" => keyword + 1 + usize::from(layout.text(keyword + 1) == "mut"),
        "macro_rules" => keyword + 2,
        _ => return None,
    };
    let is_entry = |at: usize| {
        matches!(
            layout.text(at),
            "no_mangle" | "export_name" | "used" | "global_allocator" | "test"
        )
    };
    let is_used_unnamed = layout.text(name) == "main" || (item.start..keyword).any(is_entry);
    let name = layout
        .tokens
        .get(name)
        .filter(|it| it.is_name() && !is_used_unnamed)?;
    Some((item, Some(name.name())))
}

fn member_around(layout: &Layout, body: Option<usize>, index: usize) -> Option<Extent> {
    let mut start = layout.after_inner_attributes(layout.contents(body).start);
    while start <= index {
        let end = layout.item_end(start)?;
        if index < end {
            return Some(start..end);
        }
        start = end;
    }
    None
}

fn keyword_of(layout: &Layout, item: &Extent) -> usize {
    let is_qualifier = |at: usize| match layout.text(at) {
        "const" => matches!(layout.text(at + 1), "fn" | "unsafe" | "async" | "extern"),
        text => matches!(text, "unsafe" | "async" | "extern") || text.starts_with('"'),
    };
    let start = layout.item_keyword(item.start);
    (start..item.end)
        .find(|&at| !is_qualifier(at))
        .unwrap_or(start)
}
