//! Types and paths.

use super::Parser;
use syn::punctuated::Punctuated;
use syn::token::{Bracket, Group, Paren};
use syn::*;

/// Where a path stands decides whether `<` after a name starts its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathStyle {
    Type,
    Expression,
    /// The path of a module, macro or attribute, which has no arguments.
    Plain,
}

impl Parser<'_> {
    pub fn ty(&mut self) -> Option<Type> {
        self.type_with(true)
    }

    /// After `&` and `as`, a `+` is no part of the type.
    pub(super) fn type_without_plus(&mut self) -> Option<Box<Type>> {
        self.type_with(false).map(Box::new)
    }

    fn type_with(&mut self, takes_plus: bool) -> Option<Type> {
        let attrs = Vec::new();
        Some(match self.text {
            "&" => Type::Reference(TypeReference {
                attrs,
                and_token: eat!(self, &)?,
                lifetime: self.lifetime(),
                mutability: eat!(self, mut),
                elem: self.type_without_plus()?,
            }),
            "*" => Type::Ptr(TypePtr {
                attrs,
                star_token: eat!(self, *)?,
                mutability: match eat!(self, mut) {
                    Some(word) => PointerMutability::Mut(word),
                    None => PointerMutability::Const(eat!(self, const)?),
                },
                elem: self.type_without_plus()?,
            }),
            "_" => Type::Infer(TypeInfer {
                attrs,
                underscore_token: eat!(self, _)?,
            }),
            "!" => Type::Never(TypeNever {
                attrs,
                bang_token: eat!(self, !)?,
            }),
            "dyn" => Type::TraitObject(TypeTraitObject {
                attrs,
                dyn_token: eat!(self, dyn),
                bounds: self.trait_bounds(takes_plus)?,
            }),
            "impl" => Type::ImplTrait(TypeImplTrait {
                attrs,
                impl_token: eat!(self, impl)?,
                bounds: self.trait_bounds(takes_plus)?,
            }),
            "(" => self.tuple_type()?,
            "[" => self.array_type()?,
            "$ty" => {
                let (span, elem) = self.group("$ty", Self::ty)?;
                Type::Group(TypeGroup {
                    attrs,
                    group_token: Group { span: span.join() },
                    elem: Box::new(elem),
                })
            }
            _ => match self.qualified_path(PathStyle::Type)? {
                (None, path) if self.sees_bang() => Type::Macro(TypeMacro {
                    attrs,
                    mac: self.macro_call(path)?,
                }),
                (qself, path) => Type::Path(TypePath { attrs, qself, path }),
            },
        })
    }

    fn tuple_type(&mut self) -> Option<Type> {
        let (span, mut elems) = self.list_in("(", Self::ty)?;
        let (attrs, paren_token) = (Vec::new(), Paren { span });
        Some(match elems.len() == 1 && !elems.trailing_punct() {
            true => Type::Paren(TypeParen {
                attrs,
                paren_token,
                elem: Box::new(elems.pop()?),
            }),
            false => Type::Tuple(TypeTuple {
                attrs,
                paren_token,
                elems,
            }),
        })
    }

    fn array_type(&mut self) -> Option<Type> {
        let (span, (elem, length)) = self.group("[", |parser| {
            let elem = Box::new(parser.ty()?);
            let semi = eat!(parser, ;);
            Some((elem, parser.following(semi, Self::expr)?))
        })?;
        let (attrs, bracket_token) = (Vec::new(), Bracket { span });
        Some(match length {
            Some((semi_token, len)) => Type::Array(TypeArray {
                attrs,
                bracket_token,
                elem,
                semi_token,
                len: *len,
            }),
            None => Type::Slice(TypeSlice {
                attrs,
                bracket_token,
                elem,
            }),
        })
    }

    pub(super) fn return_type(&mut self, takes_plus: bool) -> Option<ReturnType> {
        Some(match self.eat_operator::<2>("->").map(Token![->]) {
            Some(arrow) => ReturnType::Type(arrow, Box::new(self.type_with(takes_plus)?)),
            None => ReturnType::Default,
        })
    }

    pub(super) fn is_segment_at(&self, at: usize) -> bool {
        self.is_name_at(at)
            || at < self.end && matches!(self.tree.text(at), "self" | "Self" | "super" | "crate")
    }

    pub(super) fn plain_path(&mut self) -> Option<Path> {
        self.path(PathStyle::Plain)
    }

    pub(super) fn path(&mut self, style: PathStyle) -> Option<Path> {
        let mut path = Path {
            leading_colon: self.eat_colons(),
            segments: Punctuated::new(),
        };
        self.segments(&mut path, style)?;
        Some(path)
    }

    fn segments(&mut self, path: &mut Path, style: PathStyle) -> Option<()> {
        loop {
            let takes_arguments =
                style != PathStyle::Plain && !matches!(self.text, "self" | "super" | "crate");
            let ident = self.is_segment_at(self.at).then(|| self.word())??;
            let has_arguments = takes_arguments
                && match self.text {
                    "<" => style == PathStyle::Type && !self.sees("<=") && !self.sees("<<="),
                    _ => self.sees("::") && self.after(self.at + 1).1 == "<",
                };
            let arguments = match has_arguments {
                true => PathArguments::AngleBracketed(self.generic_arguments()?),
                false => PathArguments::None,
            };
            path.segments.push_value(PathSegment { ident, arguments });
            match self.eat_colons() {
                Some(colons) => path.segments.push_punct(colons),
                None => return Some(()),
            }
        }
    }

    /// A path that may start with `<T>::` or `<T as Trait>::`.
    pub(super) fn qualified_path(&mut self, style: PathStyle) -> Option<(Option<QSelf>, Path)> {
        let Some(lt_token) = eat!(self, <) else {
            return Some((None, self.path(style)?));
        };
        let ty = Box::new(self.ty()?);
        let as_token = eat!(self, as);
        let as_trait = self.following(as_token, |parser| parser.path(PathStyle::Type))?;
        let (gt_token, colons) = (eat!(self, >)?, self.eat_colons()?);
        let mut path = match as_trait {
            Some((_, mut path)) => {
                path.segments.push_punct(colons);
                path
            }
            None => Path {
                leading_colon: Some(colons),
                segments: Punctuated::new(),
            },
        };
        let qself = QSelf {
            lt_token,
            ty,
            position: path.segments.len(),
            as_token,
            gt_token,
        };
        self.segments(&mut path, style)?;
        Some((Some(qself), path))
    }
}
