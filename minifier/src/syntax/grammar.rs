//! The kinds of syntax that stand behind a macro call, and how each is parsed.

use super::call::Fragment;
use super::{quick, stream};
use crate::text::token::{Extent, Tree};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

#[derive(Clone, Copy)]
pub(super) enum Grammar {
    /// Expressions with commas between them.
    Arguments,
    /// The input of `vec!`.
    Elements,
    /// The input of `matches!`.
    Match,
    Expression,
    Statements,
    Items,
    ImplItems,
    TraitItems,
    ForeignItems,
    Pattern,
    Type,
}

impl Grammar {
    pub fn parse(self, tree: &Tree<'_>, extent: Extent) -> Option<Fragment> {
        quick::parse(tree, extent.clone(), |parser| self.quickly(parser))
            .or_else(|| stream::parse(tree, extent, |input| self.by_syn(input)).ok())
    }

    fn quickly(self, parser: &mut quick::Parser<'_>) -> Option<Fragment> {
        Some(match self {
            Self::Arguments | Self::Elements => Fragment::Exprs(parser.many(|parser| {
                let element = parser.element()?;
                (parser.is_at_end() || parser.eat(",").is_some()).then_some(element)
            })?),
            Self::Expression => Fragment::Exprs(vec![parser.element()?]),
            Self::Statements => Fragment::Stmts(parser.statements()?),
            Self::Items => Fragment::Items(parser.many(quick::Parser::item)?),
            Self::ImplItems => Fragment::ImplItems(parser.many(quick::Parser::impl_item)?),
            Self::TraitItems => Fragment::TraitItems(parser.many(quick::Parser::trait_item)?),
            Self::Pattern => Fragment::Pat(Box::new(parser.pattern()?)),
            Self::Type => Fragment::Type(Box::new(parser.ty()?)),
            Self::Match | Self::ForeignItems => return None,
        })
    }

    fn by_syn(self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        Ok(match self {
            Self::Arguments => return expressions(input),
            Self::Elements => return elements(input),
            Self::Match => return match_arguments(input),
            Self::Expression => {
                let value = input.parse()?;
                input.parse::<Option<Token![;]>>()?;
                Fragment::Exprs(vec![value])
            }
            Self::Statements => Fragment::Stmts(syn::Block::parse_within(input)?),
            Self::Items => Fragment::Items(many(input)?),
            Self::ImplItems => Fragment::ImplItems(many(input)?),
            Self::TraitItems => Fragment::TraitItems(many(input)?),
            Self::ForeignItems => Fragment::ForeignItems(many(input)?),
            Self::Pattern => {
                Fragment::Pat(Box::new(syn::Pat::parse_multi_with_leading_vert(input)?))
            }
            Self::Type => Fragment::Type(input.parse()?),
        })
    }
}

fn many<T: Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

fn expressions(input: ParseStream<'_>) -> syn::Result<Fragment> {
    Ok(Fragment::Exprs(
        Punctuated::<Expr, Token![,]>::parse_terminated(input)?
            .into_iter()
            .collect(),
    ))
}

fn elements(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let mut elements = Vec::new();
    while !input.is_empty() {
        elements.push(input.parse()?);
        if !input.is_empty() && input.parse::<Option<Token![;]>>()?.is_none() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(Fragment::Exprs(elements))
}

fn match_arguments(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok(Fragment::Match(Box::new((value, pattern, guard))))
}
