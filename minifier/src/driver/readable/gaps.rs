//! Writes tokens with the source's comments and whitespace between them. Where bundling or a pass
//! wrote the tokens, the gaps follow the usual style.

use super::surroundings::{Comment, Surroundings};
use crate::text::emit;
use crate::text::source::{LexedFile, Sources};
use crate::text::token::{Kind, Token, Tree};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub(super) fn fill(tokens: &[Token], sources: &Sources) -> String {
    let files: Vec<LexedFile<'_>> = sources.lexed_again().collect();
    let heirs = heirs(tokens, &files);
    let mut found: FxHashMap<u32, Surroundings<'_>> = FxHashMap::default();
    let mut writer = Writer::new(tokens);
    for (index, file) in files.into_iter().enumerate() {
        // Bundled crates come before the root's own items, but not before its opening comments.
        let opening = file.share_out(
            |token| heirs.contains_key(&token.origin),
            index > 0,
            &mut found,
        );
        if index == 0 {
            writer.comments(&opening, 0);
        }
    }
    for (at, token) in tokens.iter().enumerate() {
        let heir = heirs.get(&token.origin).zip(found.get(&token.origin));
        let own = heir.filter(|(heir, _)| heir.tokens.contains(&at));
        writer.gap(at, own.filter(|(heir, _)| heir.tokens.start == at));
        writer.token(
            at,
            own.is_some_and(|(heir, _)| heir.is_exact && heir.tokens.end == at + 1),
        );
        if let Some((_, around)) = own.filter(|(heir, _)| heir.tokens.end == at + 1) {
            writer.comments(&around.after, at + 1);
        }
    }
    writer.finish()
}

/// The tokens that stand where a token of the source stood, and get its comments.
struct Heir {
    tokens: Range<usize>,
    /// The last of them is that token itself.
    is_exact: bool,
}

/// Written tokens borrow the origin of a token nearby. `crate::` before `dep` is part of `dep`'s
/// heir, but the `mod dep {` and `}` around a crate are no heirs of the crate's first token.
fn heirs(tokens: &[Token], files: &[LexedFile<'_>]) -> FxHashMap<u32, Heir> {
    let originals: FxHashMap<u32, &Token> = (files.iter())
        .flat_map(|file| &file.lexed.tokens)
        .map(|token| (token.origin, token))
        .collect();
    let mut heirs: FxHashMap<u32, Heir> = FxHashMap::default();
    let mut end = 0;
    for run in tokens.chunk_by(|left, right| left.origin == right.origin) {
        end += run.len();
        let (last, inserted) = run.split_last().expect("a chunk is not empty");
        let count = |kind: Kind| run.iter().filter(|token| token.kind == kind).count();
        let is_exact = (originals.get(&last.origin)).is_some_and(|it| it.text == last.text);
        let length = if is_exact {
            let is_same_item = |token: &&Token| !token.is_any(&["{", "}", ";", "]"]);
            1 + inserted.iter().rev().take_while(is_same_item).count()
        } else if count(Kind::Open) == count(Kind::Close) {
            run.len()
        } else {
            continue;
        };
        let is_better = |earlier: &Heir| is_exact && !earlier.is_exact && earlier.tokens.len() > 1;
        if heirs.get(&last.origin).is_none_or(is_better) {
            let tokens = end - length..end;
            heirs.insert(last.origin, Heir { tokens, is_exact });
        }
    }
    heirs
}

struct Writer<'t> {
    tree: Tree<'t>,
    /// The minified text and each token's offset in it, which show where a space is a must.
    minified: (String, Vec<usize>),
    text: String,
    is_in_line_comment: bool,
    /// The last token is one of the source, and not a written one.
    is_after_original: bool,
}

impl<'t> Writer<'t> {
    fn new(tokens: &'t [Token]) -> Self {
        Self {
            tree: Tree::new(tokens),
            minified: emit::emit_with_offsets(tokens, false),
            text: String::new(),
            is_in_line_comment: false,
            is_after_original: false,
        }
    }

    fn space(&mut self, space: &str) {
        if self.text.is_empty() {
            return;
        }
        if std::mem::take(&mut self.is_in_line_comment) && !space.contains('\n') {
            self.text.push('\n');
        }
        self.text.push_str(space);
    }

    /// Writes comments that come before token `next`.
    fn comments(&mut self, comments: &[Comment<'_>], next: usize) {
        for comment in comments {
            // The first comment of a file has no line break of its own, and `/` + `/*` is `//*`.
            self.space(match comment.space {
                "" if self.ends_item(next) && !self.is_after_original => "\n",
                "" if self.text.ends_with('/') => " ",
                space => space,
            });
            if self.is_misplaced_doc(comment, next) {
                // `/// text` becomes `//  text`.
                self.text += &format!("{} {}", &comment.text[..2], &comment.text[3..]);
            } else {
                self.text.push_str(comment.text);
            }
            self.is_in_line_comment = comment.text.starts_with("//");
        }
    }

    /// A doc comment is an attribute, and so an error before `}` or, as `//!`, after an item.
    fn is_misplaced_doc(&self, comment: &Comment<'_>, next: usize) -> bool {
        let tree = &self.tree;
        if comment.is_inner_doc() {
            return match tree.text_before(next) {
                "]" => tree.text_before(tree.partner(next - 1)) != "!",
                before => !matches!(before, "" | "{"),
            };
        }
        let starts_item = tree.kind(next) == Some(Kind::Ident)
            || tree.text(next) == "$"
            || tree.reads(next, &["#", "["]);
        comment.is_outer_doc() && !starts_item
    }

    /// Writes what goes before token `at`.
    fn gap(&mut self, at: usize, own: Option<(&Heir, &Surroundings<'_>)>) {
        let previous = at.checked_sub(1).map(|before| &self.tree.tokens[before]);
        let Some((heir, around)) = own else {
            return self.usual_gap(at);
        };
        let is_as_in_source =
            self.is_after_original && around.follows == previous.map(|token| token.origin);
        self.comments(&around.before, at);
        let fits = match self.ends_item(at) {
            true => around.space.contains('\n'),
            false => match self.tree.text(at) {
                "," => false,
                "}" if around.space.contains('\n') => true,
                _ => self.is_after_original,
            },
        };
        if is_as_in_source && heir.is_exact && heir.tokens.len() == 1 {
            self.space(around.space);
        } else if is_as_in_source || fits || !around.before.is_empty() {
            self.safe_space(at, around.space);
        } else {
            self.usual_gap(at);
        }
    }

    fn usual_gap(&mut self, at: usize) {
        let tree = &self.tree;
        let (before, next) = (tree.text_before(at), tree.text(at));
        let is_operator = |at: usize| tree.text(at) == "=" || tree.reads(at, &["=", ">"]);
        let space = match (before, next) {
            ("", _) => "\n\n",
            (_, "," | ";" | "." | "?" | ")" | "]") => "",
            (_, "}") if self.opens_module(tree.partner(at)) => "\n",
            (_, "}") => "",
            _ if self.ends_item(at) => "\n",
            ("," | "=", _) => " ",
            (_, "{") if before != ":" => " ",
            _ if is_operator(at) => " ",
            _ => "",
        };
        self.safe_space(at, space);
    }

    /// Writes `space`, or what it takes to keep the tokens as they are.
    fn safe_space(&mut self, at: usize, space: &str) {
        let Some(previous) = at.checked_sub(1).map(|before| &self.tree.tokens[before]) else {
            return self.space(space);
        };
        let (minified, offsets) = &self.minified;
        let is_needed = minified[offsets[at - 1]..offsets[at]].len() > previous.text.len();
        let is_barred = (previous.joined && !previous.is(">")) || previous.space_matters;
        self.space(match space {
            "" if is_needed => " ",
            _ if is_barred && !is_needed => "",
            _ => space,
        });
    }

    fn opens_module(&self, at: usize) -> bool {
        self.tree.text(at) == "{" && self.tree.text(at.wrapping_sub(2)) == "mod"
    }

    /// Whether token `at` comes after an item, a statement or the start of a module.
    fn ends_item(&self, at: usize) -> bool {
        let tree = &self.tree;
        match tree.text_before(at) {
            ";" | "}" => matches!(tree.kind(at), Some(Kind::Ident)) || tree.text(at) == "#",
            "{" => self.opens_module(at - 1),
            "]" => matches!(tree.text_before(tree.partner(at - 1)), "#" | "!"),
            before => before.is_empty(),
        }
    }

    fn token(&mut self, at: usize, is_original: bool) {
        let token = &self.tree.tokens[at];
        self.text.push_str(&token.text);
        self.is_in_line_comment = token.kind == Kind::Doc && token.text.starts_with("//");
        self.is_after_original = is_original;
    }

    fn finish(mut self) -> String {
        self.space("\n");
        self.text
    }
}
