//! Tells a syntax error from edition-2015 syntax that syn does not take.

use crate::api::options::Edition;

use crate::syntax::stream;
use crate::text::token::{Kind, LATER_KEYWORDS, Token, Tree};
use syn::parse::Parse;

/// Whether the program parses once what only edition 2015 allows is put in today's words.
pub(super) fn explains(tokens: &[Token], edition: Option<Edition>) -> bool {
    if edition > Some(Edition::E2015) {
        return false;
    }
    let tree = Tree::new(tokens);
    let mut modern: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut trait_end = 0;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let starts_bound = tree.tokens.get(at + 1).is_some_and(|next| {
            next.is_name() || next.kind == Kind::Lifetime || next.is_any(&["for", "?"])
        });
        let is_old_name =
            LATER_KEYWORDS.contains(&token.text.as_str()) && !(token.is("dyn") && starts_bound);
        let starts_type = matches!(
            tree.text_before(at),
            "&" | "mut" | "const" | "<" | "(" | "=" | "for" | "as"
        ) || tree.text_before(at).starts_with('\'');
        if starts_type && token.is_any(&["Fn", "FnMut", "FnOnce"]) && tree.text(at + 1) == "(" {
            modern.push(Token::new(Kind::Ident, "dyn", 0));
        }
        modern.push(if is_old_name {
            Token::new(Kind::Ident, "name", 0)
        } else {
            token.clone()
        });
        if token.is("trait") {
            trait_end = tree
                .children(at..tokens.len())
                .find(|&next| tree.text(next) == "{")
                .map_or(0, |open| tree.partner(open));
        }
        // A trait's methods could leave out the names of their parameters.
        let is_parameter_list = at < trait_end
            && token.is("(")
            && (at.saturating_sub(64)..at)
                .rev()
                .take_while(|&before| !matches!(tree.text(before), ";" | "{" | "}"))
                .any(|before| tree.text(before) == "fn");
        at = if is_parameter_list {
            tree.partner(at)
        } else {
            at + 1
        };
    }
    stream::parse(&Tree::new(&modern), 0..modern.len(), syn::File::parse).is_ok()
}
