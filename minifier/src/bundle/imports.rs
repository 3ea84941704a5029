//! `use` and `extern crate` items.

use super::layout::Layout;
use crate::text::token::{Extent, Kind, Name};

pub(super) struct Import {
    /// From the `use` to its `;`.
    pub extent: Extent,
    pub leaves: Vec<Leaf>,
}

/// One of the things that a `use` brings in.
pub(super) struct Leaf {
    /// Without a final `self` or `*`.
    pub path: Vec<Name>,
    /// The token of the first segment.
    pub root: usize,
    /// The token of the last segment, which may be `self` or `*`.
    pub last: usize,
    /// The path starts with `::`.
    pub is_global: bool,
    /// The name that it binds; `None` for a glob.
    pub binding: Option<Name>,
}

pub(super) struct ExternCrate {
    /// From the `extern` to its `;`.
    pub extent: Extent,
    pub name: Name,
    pub binding: Name,
}

pub(super) fn imports(layout: &Layout) -> Vec<Import> {
    let mut imports: Vec<Import> = Vec::new();
    let mut at = 0;
    while at < layout.tokens.len() {
        let is_import = layout.text(at) == "use" && layout.text(at + 1) != "<";
        if is_import && layout.is_live(at) {
            let end = layout.item_end(at).unwrap_or(at + 1);
            imports.push(Import {
                extent: at..end,
                leaves: leaves(layout, at + 1..end),
            });
            at = end;
        } else {
            at += 1;
        }
    }
    imports
}

fn leaves(layout: &Layout, extent: Extent) -> Vec<Leaf> {
    let mut leaves: Vec<Leaf> = Vec::new();
    let mut segments: Vec<usize> = Vec::new();
    let mut prefix_lengths: Vec<usize> = Vec::new();
    let mut alias: Option<usize> = None;
    for at in extent.clone() {
        let prefix_length = prefix_lengths.last().copied().unwrap_or(0);
        match layout.text(at) {
            "{" => prefix_lengths.push(segments.len()),
            end @ ("," | "}" | ";") => {
                if segments.len() > prefix_length {
                    let mut leaf = leaf(layout, &segments, alias.take());
                    leaf.is_global |= layout.is_separator(extent.start);
                    leaves.push(leaf);
                }
                if end == "}" {
                    prefix_lengths.pop();
                }
                segments.truncate(prefix_lengths.last().copied().unwrap_or(0));
            }
            "as" => alias = Some(at + 1),
            "*" if layout.text_before(at) != ")" => segments.push(at),
            _ if alias.is_none() && layout.kind(at) == Some(Kind::Ident) => segments.push(at),
            _ => {}
        }
    }
    leaves
}

fn leaf(layout: &Layout, segments: &[usize], alias: Option<usize>) -> Leaf {
    let (root, last) = (segments[0], segments[segments.len() - 1]);
    let mut path: Vec<Name> = segments
        .iter()
        .map(|&at| layout.tokens[at].name())
        .collect();
    let is_glob = layout.text(last) == "*";
    if is_glob || (root != last && layout.text(last) == "self") {
        path.pop();
    }
    let alias = alias.map(|alias| layout.tokens[alias].name());
    Leaf {
        binding: alias.or(path.last().cloned()).filter(|_| !is_glob),
        path,
        root,
        last,
        is_global: layout.follows_separator(root),
    }
}

pub(super) fn extern_crates(layout: &Layout) -> Vec<ExternCrate> {
    let item = |at: usize| {
        let binding = at + if layout.text(at + 3) == "as" { 4 } else { 2 };
        (layout.is_live(at) && layout.text(binding + 1) == ";").then(|| ExternCrate {
            extent: at..binding + 2,
            name: layout.tokens[at + 2].name(),
            binding: layout.tokens[binding].name(),
        })
    };
    (0..layout.tokens.len())
        .filter(|&at| layout.reads(at, &["extern", "crate"]))
        .filter_map(item)
        .collect()
}
