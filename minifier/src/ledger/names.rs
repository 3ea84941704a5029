//! Says what became of each name, and where it stands in the result.

use crate::api::options::Unit;
use crate::api::report::{Kept, NameUse, Renamed, Report};
use crate::passes::rename::Fate;
use crate::text::emit;
use crate::text::source::Sources;
use crate::text::token::Token;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;
use unicode_ident::is_xid_continue;

/// The list and the index in it of a name, by the origin and the spelling of a token.
type Entries<'f> = FxHashMap<(u32, &'f str), (bool, usize)>;

/// Fills in the report's names for `text`, which was written from `tokens`.
pub(super) fn list(
    report: &mut Report,
    fates: &[Fate],
    text: &str,
    tokens: &[Token],
    sources: &Sources,
    unit: Unit,
) {
    let cost = |fate: &Fate| {
        let length = unit.measure(fate.name.trim_start_matches('\''));
        fate.uses * length.saturating_sub(1)
    };
    let mut fates: Vec<&Fate> = fates.iter().collect();
    fates.sort_by_key(|fate| Reverse(fate.kept_for.map_or(fate.uses, |_| cost(fate))));
    let mut entries = Entries::default();
    for fate in fates {
        let (name, kind) = (fate.name.to_string(), fate.kind);
        let place = sources.position(fate.origin);
        let entry = if let Some(reason) = fate.kept_for {
            report.kept.push(Kept {
                name,
                kind,
                reason: reason.describe(),
                cause: fate.cause.map(|origin| sources.position(origin)),
                place,
                cost: cost(fate),
            });
            (true, report.kept.len() - 1)
        } else {
            report.renamed.push(Renamed {
                original: sources.word(fate.origin).to_owned(),
                new: name,
                kind,
                place,
                uses: fate.uses,
            });
            (false, report.renamed.len() - 1)
        };
        entries.extend((fate.origins.iter()).map(|&origin| ((origin, fate.name.as_str()), entry)));
    }
    report.name_uses = uses(text, tokens, &entries);
}

fn uses(text: &str, tokens: &[Token], entries: &Entries<'_>) -> Vec<NameUse> {
    let (code, offsets) = emit::emit_with_offsets(tokens, false);
    // A text in the source's own layout has other offsets.
    let Some(header) = text.strip_suffix(&code) else {
        return Vec::new();
    };
    let mut uses = Vec::new();
    for (token, offset) in tokens.iter().zip(offsets) {
        let start = header.len() + offset;
        let mut add = |word: Range<usize>| {
            if let Some(&(is_kept, index)) = entries.get(&(token.origin, &token.text[word.clone()]))
            {
                let bytes = start + word.start..start + word.end;
                uses.push(NameUse {
                    bytes,
                    is_kept,
                    index,
                });
            }
        };
        if token.is_string() {
            captures(&token.text).into_iter().for_each(add);
        } else {
            add(0..token.text.len());
        }
    }
    uses
}

/// Where a format string has the `a` and the `b` of `{a:b$}`.
fn captures(literal: &str) -> Vec<Range<usize>> {
    let mut captures = Vec::new();
    let (mut is_in_placeholder, mut word_start) = (false, 0);
    for (at, character) in literal
        .char_indices()
        .filter(|&(_, it)| !is_xid_continue(it))
    {
        if is_in_placeholder && (character == '$' || literal[..word_start].ends_with('{')) {
            captures.push(word_start..at);
        }
        // The second brace of `{{` closes what the first seemed to open.
        is_in_placeholder = match character {
            '{' => !is_in_placeholder,
            '}' => false,
            _ => is_in_placeholder,
        };
        word_start = at + character.len_utf8();
    }
    captures
}
