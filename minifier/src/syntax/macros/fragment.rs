//! Finds where a fragment such as `$e:expr` ends in a macro's input.

use super::matcher::Uncertain;
use super::rules::token_tree_end;
use crate::api::options::Edition;
use crate::syntax::table::is_invisible;
use crate::syntax::{quick, stream};
use crate::text::token::{Extent, Kind, Tree};
use proc_macro2::TokenStream;
use syn::parse::ParseStream;

/// The fragment's end and the invisible delimiter that it gets, if it matches.
type Found = Option<(usize, Option<&'static str>)>;

pub(crate) fn parse(
    tree: &Tree<'_>,
    kind: &str,
    input: Extent,
    edition: Option<Edition>,
) -> Result<Found, Uncertain> {
    let at = input.start;
    if input.is_empty() {
        return Ok(None);
    }
    let first = &tree.tokens[at];
    let one = token_tree_end(tree, at);
    let delimiter = match kind {
        "tt" => return Ok(Some((one, None))),
        "ident" => {
            return Ok((first.kind == Kind::Ident && !first.is("_"))
                .then_some((one, None))
                .or((tree.reads(at, &["$", "crate"])).then_some((at + 2, None))));
        }
        "lifetime" => return Ok((first.kind == Kind::Lifetime).then_some((one, None))),
        "expr" | "expr_2021" => "$expr",
        "pat" | "pat_param" => "$pat",
        "ty" => "$ty",
        "path" => "$path",
        "block" => "$block",
        "stmt" => "$stmt",
        "item" => "$item",
        "meta" => "$meta",
        "vis" => "$vis",
        "literal" => "$literal",
        _ => return Err(Uncertain),
    };
    if !may_begin(tree, kind, at, edition)? {
        return Ok(None);
    }
    let is_alone = one == input.end || matches!(tree.text(one), "," | ";");
    let end = match kind {
        "vis"
            if first.is("pub")
                && tree.text(one) == "("
                && matches!(tree.text(one + 1), "crate" | "self" | "super" | "in")
                && (tree.text(one + 1) == "in" || tree.text(one + 2) == ")") =>
        {
            tree.skip(one)
        }
        "vis" if !first.is("pub") && !first.is("$vis") => at,
        "literal" if first.is("-") => (tree.kind(one) == Some(Kind::Literal) && one < input.end)
            .then_some(one + 1)
            .ok_or(Uncertain)?,
        "vis" | "literal" | "block" => one,
        _ if is_alone && (first.kind != Kind::Open || is_invisible(first)) && kind != "item" => one,
        _ if first.is(delimiter) && matches!(kind, "item" | "stmt" | "meta") => one,
        _ => match quick_end(tree, kind, input.clone()) {
            Some(end) => end,
            None => parsed_end(tree, kind, input, edition)?,
        },
    };
    Ok(Some((end, Some(delimiter))))
}

/// Whether rustc starts to parse the fragment here. Once it has, a failure is fatal.
fn may_begin(
    tree: &Tree<'_>,
    kind: &str,
    at: usize,
    edition: Option<Edition>,
) -> Result<bool, Uncertain> {
    let token = &tree.tokens[at];
    let mut characters = [0; 3];
    let operator: &[u8] = match token.kind {
        Kind::Punct => {
            let parts = &tree.tokens[at..token_tree_end(tree, at).min(at + 3)];
            for (character, part) in characters.iter_mut().zip(parts) {
                *character = part.text.as_bytes()[0];
            }
            &characters[..parts.len()]
        }
        _ => token.text.as_bytes(),
    };
    let is = |texts: &[&str]| texts.iter().any(|text| text.as_bytes() == operator);
    let starts_path = token.is_name()
        || is(&["self", "Self", "super", "crate", "::", "<", "<<", "$path"])
        || tree.reads(at, &["$", "crate"]);
    let is_literal = token.kind == Kind::Literal || is(&["true", "false", "-", "$literal"]);
    Ok(match kind {
        "expr" if is(&["_", "const"]) => edition.ok_or(Uncertain)? >= Edition::E2024,
        "expr" | "expr_2021" => {
            starts_path
                || is_literal
                || token.kind == Kind::Lifetime
                || is(&[
                    "(", "[", "{", "!", "*", "&", "&&", "|", "||", "..", "...", "..=", "#",
                    "$expr", "$block",
                ])
                || is(&[
                    "box", "break", "continue", "do", "for", "if", "loop", "match", "move",
                    "return", "static", "unsafe", "while", "yield",
                ])
        }
        "ty" => {
            starts_path
                || token.kind == Kind::Lifetime
                || is(&[
                    "(", "[", "!", "*", "&", "&&", "?", "_", "for", "impl", "fn", "unsafe",
                    "extern", "typeof", "$ty",
                ])
        }
        "pat" if is(&["|"]) => edition.ok_or(Uncertain)? >= Edition::E2021,
        "pat" | "pat_param" => {
            starts_path
                || is_literal
                || token.kind == Kind::Ident
                || is(&[
                    "(", "[", "&", "&&", "..", "...", "..=", "$pat", "$expr", "$meta", "$ty",
                ])
        }
        "path" | "meta" => {
            token.kind == Kind::Ident
                || is(&[
                    "::", "$", "$path", "$meta", "$ty", "$expr", "$pat", "$stmt", "$literal",
                ])
        }
        "block" if is(&["$expr", "$stmt", "$literal"]) => return Err(Uncertain),
        "block" => is(&["{", "$block"]),
        "literal" if is(&["$expr"]) => {
            let mut inside = tree
                .inside(at)
                .filter(|&index| !is_invisible(&tree.tokens[index]))
                .skip_while(|&index| tree.text(index) == "-");
            let value = inside.next().map(|index| &tree.tokens[index]);
            value.is_some_and(|value| {
                value.kind == Kind::Literal || value.is_any(&["true", "false"])
            }) && inside.next().is_none()
        }
        "literal" => is_literal,
        "vis" => {
            matches!(token.kind, Kind::Ident | Kind::Lifetime)
                || is_invisible(token)
                || is(&[","])
                || may_begin(tree, "ty", at, edition)?
        }
        _ => true,
    })
}

/// A parser never sees the delimiters of some fragments, so it can stop just inside one.
fn end_before(tree: &Tree<'_>, input: Extent, next: usize) -> Option<usize> {
    let end = tree
        .children(input)
        .take_while(|&child| child <= next)
        .last()?;
    (end..next)
        .all(|at| is_invisible(&tree.tokens[at]))
        .then_some(end)
}

fn quick_end(tree: &Tree<'_>, kind: &str, input: Extent) -> Option<usize> {
    let ((), next) = quick::parse_start(tree, input.clone(), |parser| match kind {
        "expr" | "expr_2021" => parser.expr().map(drop),
        "ty" => parser.ty().map(drop),
        "item" => parser.item().map(drop),
        "meta" => parser.meta().map(drop),
        _ => None,
    })?;
    if next == input.end {
        return Some(next);
    }
    // Before anything else, such as the `+` of `A + B`, it may have stopped too soon.
    let is_over = kind == "item" || matches!(tree.text(next), "," | ";" | "=");
    is_over.then(|| end_before(tree, input, next))?
}

/// Has syn parse the fragment. To stay linear, it is shown only as much input as it turns out to
/// need: up to the first separator, then up to twice as many.
fn parsed_end(
    tree: &Tree<'_>,
    kind: &str,
    input: Extent,
    edition: Option<Edition>,
) -> Result<usize, Uncertain> {
    let is_stop = |at: &usize| match kind {
        "item" => {
            *at > input.start && matches!(tree.text_before(*at), ";" | "}") && tree.text(*at) != ";"
        }
        _ => {
            matches!(tree.text(*at), "," | ";")
                || (tree.tokens[*at].joined && tree.reads(*at, &["=", ">"]))
        }
    };
    let mut stops = tree.children(input.clone()).filter(is_stop);
    for skipped in (0..).map(|round: u32| (1_usize << round.min(30)) - 1) {
        let limit = stops.nth(skipped).unwrap_or(input.end);
        let parsed = stream::parse(tree, input.start..limit, |stream| {
            parse_one(stream, kind, edition)?;
            let next = (!stream.is_empty()).then(|| stream::id(stream.span()));
            stream.parse::<TokenStream>().map(|_| next)
        });
        match parsed {
            Ok(None) => return Ok(limit),
            Ok(Some(next)) => return end_before(tree, input, next).ok_or(Uncertain),
            Err(_) if limit == input.end => break,
            Err(_) => {}
        }
    }
    Err(Uncertain)
}

fn parse_one(input: ParseStream<'_>, kind: &str, edition: Option<Edition>) -> syn::Result<()> {
    match kind {
        "ty" => input.parse::<syn::Type>().map(drop),
        "path" => input.parse::<syn::TypePath>().map(drop),
        "item" => input.parse::<syn::Item>().map(drop),
        "meta" => input.parse::<syn::Meta>().map(drop),
        "pat" if edition >= Some(Edition::E2021) => {
            syn::Pat::parse_multi_with_leading_vert(input).map(drop)
        }
        "pat" | "pat_param" => {
            syn::Pat::parse_single(input)?;
            let depends_on_edition =
                kind == "pat" && edition.is_none() && input.peek(syn::Token![|]);
            if depends_on_edition {
                Err(input.error("an or-pattern"))
            } else {
                Ok(())
            }
        }
        "stmt" if input.parse::<Option<syn::Token![let]>>()?.is_some() => {
            syn::Pat::parse_single(input)?;
            if input.parse::<Option<syn::Token![:]>>()?.is_some() {
                input.parse::<syn::Type>()?;
            }
            if input.parse::<Option<syn::Token![=]>>()?.is_some() {
                input.parse::<syn::Expr>()?;
            }
            if input.is_empty() {
                Ok(())
            } else {
                Err(input.error("more than a plain `let`"))
            }
        }
        "stmt" => {
            syn::Expr::parse_with_earlier_boundary_rule(input)?;
            if input.is_empty() {
                Ok(())
            } else {
                Err(input.error("statements in a row"))
            }
        }
        _ => input.parse::<syn::Expr>().map(drop),
    }
}
