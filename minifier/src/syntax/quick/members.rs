//! The items of impls and traits, and the signatures of functions.

use super::Parser;
use crate::text::token::Kind;
use syn::token::Paren;
use syn::*;

impl Parser<'_> {
    pub fn impl_item(&mut self) -> Option<ImplItem> {
        self.or_syn(|parser| {
            let (attrs, vis) = (parser.attributes()?, parser.visibility()?);
            Some(match parser.text {
                _ if parser.sees_function() => ImplItem::Fn(ImplItemFn {
                    attrs,
                    vis,
                    modifiers: FnModifiers::default(),
                    sig: parser.signature()?,
                    block: parser.block()?,
                }),
                "type" => ImplItem::Type(ImplItemType {
                    attrs,
                    vis,
                    modifiers: TypeModifiers::default(),
                    type_token: eat!(parser, type)?,
                    ident: parser.name()?,
                    generics: parser.generics()?,
                    eq_token: eat!(parser, =)?,
                    ty: parser.ty()?,
                    semi_token: eat!(parser, ;)?,
                }),
                "const" => ImplItem::Const(ImplItemConst {
                    attrs,
                    vis,
                    modifiers: ConstModifiers::default(),
                    const_token: eat!(parser, const)?,
                    ident: parser.name()?,
                    generics: Generics::default(),
                    colon_token: eat!(parser, :)?,
                    ty: parser.ty()?,
                    eq_token: eat!(parser, =)?,
                    expr: parser.element()?,
                    semi_token: eat!(parser, ;)?,
                }),
                _ => {
                    let call = parser
                        .macro_item((attrs, vis))
                        .filter(|call| call.ident.is_none())?;
                    ImplItem::Macro(ImplItemMacro {
                        attrs: call.attrs,
                        mac: call.mac,
                        semi_token: call.semi_token,
                    })
                }
            })
        })
    }

    pub fn trait_item(&mut self) -> Option<TraitItem> {
        self.or_syn(|parser| {
            let attrs = parser.attributes()?;
            let (sig, semi_token) = (parser.signature()?, eat!(parser, ;));
            Some(TraitItem::Fn(TraitItemFn {
                attrs,
                modifiers: FnModifiers::default(),
                sig,
                default: match semi_token {
                    Some(_) => None,
                    None => Some(parser.block()?),
                },
                semi_token,
            }))
        })
    }

    pub(super) fn sees_function(&self) -> bool {
        let (mut at, mut text) = (self.at, self.text);
        while matches!(text, "const" | "async" | "unsafe") {
            (at, text) = self.after(at);
        }
        text == "fn"
    }

    pub(super) fn signature(&mut self) -> Option<Signature> {
        let (constness, asyncness) = (eat!(self, const), eat!(self, async));
        let safety = eat!(self, unsafe).map_or(Safety::Default, Safety::Unsafe);
        let (fn_token, ident, mut generics) = (eat!(self, fn)?, self.name()?, self.generics()?);
        let (span, inputs) = self.list_in("(", Self::parameter)?;
        if inputs
            .iter()
            .skip(1)
            .any(|input| matches!(input, FnArg::Receiver(_)))
        {
            return None;
        }
        let output = self.return_type(true)?;
        self.where_clause(&mut generics)?;
        Some(Signature {
            constness,
            asyncness,
            safety,
            abi: None,
            fn_token,
            ident,
            generics,
            paren_token: Paren { span },
            inputs,
            variadic: None,
            output,
        })
    }

    fn parameter(&mut self) -> Option<FnArg> {
        let attrs = self.attributes()?;
        let (mut at, mut text) = (self.at, self.text);
        while matches!(text, "&" | "mut") || self.tree.kind(at) == Some(Kind::Lifetime) {
            (at, text) = self.after(at);
        }
        if text == "self" {
            return self.receiver(attrs).map(FnArg::Receiver);
        }
        let pat = self.single_pattern()?;
        self.with_type(attrs, pat).map(FnArg::Typed)
    }

    fn receiver(&mut self, attrs: Vec<Attribute>) -> Option<Receiver> {
        let (kind, mutability) = match eat!(self, &) {
            Some(and) => (
                ReceiverKind::Reference(and, self.lifetime(), eat!(self, mut)),
                None,
            ),
            None => (ReceiverKind::Value, eat!(self, mut)),
        };
        Some(Receiver {
            attrs,
            mutability,
            self_token: eat!(self, self)?,
            kind,
        })
    }
}
