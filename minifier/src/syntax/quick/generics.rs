//! Generic parameters and arguments, bounds and `where`.

use super::Parser;
use super::types::PathStyle;
use crate::text::token::Kind;
use syn::punctuated::Punctuated;
use syn::token::Paren;
use syn::*;

type Bounds = Punctuated<TypeParamBound, Token![+]>;

impl Parser<'_> {
    pub(super) fn generic_arguments(&mut self) -> Option<AngleBracketedGenericArguments> {
        Some(AngleBracketedGenericArguments {
            colon2_token: self.eat_colons(),
            lt_token: eat!(self, <)?,
            args: self.list(">", Self::generic_argument)?,
            gt_token: eat!(self, >)?,
        })
    }

    fn generic_argument(&mut self) -> Option<GenericArgument> {
        Some(if self.is_kind(Kind::Lifetime) {
            GenericArgument::Lifetime(self.lifetime()?)
        } else if self.sees_literal() || self.text == "{" {
            GenericArgument::Const(*self.atom(true)?)
        } else if self.second() == "=" && self.is_name_at(self.at) {
            GenericArgument::AssocType(AssocType {
                ident: self.word()?,
                generics: None,
                eq_token: eat!(self, =)?,
                ty: self.ty()?,
            })
        } else {
            GenericArgument::Type(self.ty()?)
        })
    }

    /// The parameters, without the `where` clause that may come later.
    pub(super) fn generics(&mut self) -> Option<Generics> {
        if self.text != "<" {
            return Some(Generics::default());
        }
        Some(Generics {
            lt_token: eat!(self, <),
            params: self.list(">", Self::generic_parameter)?,
            gt_token: eat!(self, >),
            where_clause: None,
        })
    }

    fn generic_parameter(&mut self) -> Option<GenericParam> {
        let attrs = self.attributes()?;
        if let Some(lifetime) = self.lifetime() {
            let colon_token = eat!(self, :);
            return Some(GenericParam::Lifetime(LifetimeParam {
                attrs,
                lifetime,
                colon_token,
                bounds: colon_token
                    .map(|_| self.lifetime_bounds())
                    .unwrap_or_default(),
            }));
        }
        if let Some(const_token) = eat!(self, const) {
            return Some(GenericParam::Const(ConstParam {
                attrs,
                const_token,
                ident: self.name()?,
                colon_token: eat!(self, :)?,
                ty: self.ty()?,
                default: None,
            }));
        }
        let ident = self.name()?;
        let (colon_token, bounds) = self.optional_bounds()?;
        let equals = eat!(self, =);
        Some(GenericParam::Type(TypeParam {
            attrs,
            ident,
            colon_token,
            bounds,
            default: self.following(equals, Self::ty)?,
        }))
    }

    fn lifetime_bounds(&mut self) -> Punctuated<Lifetime, Token![+]> {
        let mut bounds = Punctuated::new();
        while let Some(lifetime) = self.lifetime() {
            bounds.push_value(lifetime);
            let Some(plus) = eat!(self, +) else { break };
            bounds.push_punct(plus);
        }
        bounds
    }

    pub(super) fn optional_bounds(&mut self) -> Option<(Option<Token![:]>, Bounds)> {
        Some(match eat!(self, :) {
            Some(colon) => (Some(colon), self.bounds(true)?),
            None => (None, Bounds::new()),
        })
    }

    /// The bounds after `dyn` or `impl`, of which one must be a trait.
    pub(super) fn trait_bounds(&mut self, takes_plus: bool) -> Option<Bounds> {
        let is_trait = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(_));
        self.bounds(takes_plus)
            .filter(|bounds| bounds.iter().any(is_trait))
    }

    fn bounds(&mut self, takes_plus: bool) -> Option<Bounds> {
        let mut bounds = Bounds::new();
        while !matches!(self.text, "" | "," | ">" | "=" | ";" | "{" | "where") {
            bounds.push_value(match self.lifetime() {
                Some(lifetime) => TypeParamBound::Lifetime(lifetime),
                None => TypeParamBound::Trait(self.trait_bound()?),
            });
            if !takes_plus || self.text != "+" {
                break;
            }
            bounds.push_punct(eat!(self, +)?);
        }
        Some(bounds)
    }

    fn trait_bound(&mut self) -> Option<TraitBound> {
        let maybe = eat!(self, ?);
        let mut path = self.path(PathStyle::Type)?;
        let arguments = &mut path.segments.last_mut()?.arguments;
        if self.text == "(" && arguments.is_none() {
            let (span, inputs) = self.list_in("(", |parser| {
                Some(NamedArg {
                    attrs: Vec::new(),
                    name: None,
                    ty: parser.ty()?,
                })
            })?;
            *arguments = PathArguments::Parenthesized(ParenthesizedGenericArguments {
                paren_token: Paren { span },
                inputs,
                output: self.return_type(false)?,
            });
        }
        Some(TraitBound {
            paren_token: None,
            lifetimes: None,
            modifiers: TraitBoundModifiers::default(),
            maybe,
            path,
        })
    }

    pub(super) fn where_clause(&mut self, generics: &mut Generics) -> Option<()> {
        let Some(where_token) = eat!(self, where) else {
            return Some(());
        };
        let mut predicates = Punctuated::new();
        while !matches!(self.text, "{" | ";") {
            predicates.push_value(self.predicate()?);
            let Some(comma) = eat!(self, ,) else { break };
            predicates.push_punct(comma);
        }
        generics.where_clause = Some(WhereClause {
            where_token,
            predicates,
        });
        Some(())
    }

    fn predicate(&mut self) -> Option<WherePredicate> {
        Some(match self.lifetime() {
            Some(lifetime) => WherePredicate::Lifetime(PredicateLifetime {
                attrs: Vec::new(),
                lifetime,
                colon_token: eat!(self, :)?,
                bounds: self.lifetime_bounds(),
            }),
            None => WherePredicate::Type(PredicateType {
                attrs: Vec::new(),
                lifetimes: None,
                bounded_ty: self.ty()?,
                colon_token: eat!(self, :)?,
                bounds: self.bounds(true)?,
            }),
        })
    }
}
