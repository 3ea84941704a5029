//! The items of files, modules and blocks.

use super::Parser;
use syn::token::{Brace, Paren};
use syn::*;

/// What every item starts with.
type Head = (Vec<Attribute>, Visibility);

impl Parser<'_> {
    pub fn file(&mut self) -> Option<File> {
        let mut attrs = Vec::new();
        self.inner_attributes(&mut attrs)?;
        Some(File {
            shebang: None,
            frontmatter: None,
            attrs,
            items: self.many(Self::item)?,
        })
    }

    pub fn item(&mut self) -> Option<Item> {
        self.or_syn(|parser| {
            let head: Head = (parser.attributes()?, parser.visibility()?);
            let keyword = match parser.text {
                "unsafe" => parser.second(),
                first => first,
            };
            match keyword {
                _ if parser.sees_function() => parser.function(head).map(Item::Fn),
                "impl" => parser.implementation(head).map(Item::Impl),
                "trait" => parser.trait_definition(head).map(Item::Trait),
                "use" => parser.import(head).map(Item::Use),
                "mod" => parser.module(head).map(Item::Mod),
                "struct" => parser.struct_definition(head).map(Item::Struct),
                "enum" => parser.enum_definition(head).map(Item::Enum),
                "const" => parser.constant(head).map(Item::Const),
                "static" => parser.static_definition(head).map(Item::Static),
                "type" => parser.alias(head).map(Item::Type),
                _ => parser.macro_item(head).map(Item::Macro),
            }
        })
    }

    fn function(&mut self, (attrs, vis): Head) -> Option<ItemFn> {
        Some(ItemFn {
            attrs,
            vis,
            modifiers: FnModifiers::default(),
            sig: self.signature()?,
            block: Box::new(self.block()?),
        })
    }

    fn implementation(&mut self, (attrs, vis): Head) -> Option<ItemImpl> {
        let Visibility::Inherited = vis else {
            return None;
        };
        let (unsafety, impl_token) = (eat!(self, unsafe), eat!(self, impl)?);
        let (mut generics, first) = (self.generics()?, self.ty()?);
        let (trait_, self_ty) = match (first, eat!(self, for)) {
            (
                Type::Path(TypePath {
                    qself: None, path, ..
                }),
                Some(word),
            ) => (Some((path, word)), self.ty()?),
            (_, Some(_)) => return None,
            (ty, None) => (None, ty),
        };
        self.where_clause(&mut generics)?;
        let (span, items) = self.group("{", |parser| parser.many(Self::impl_item))?;
        Some(ItemImpl {
            attrs,
            modifiers: ImplModifiers::default(),
            unsafety,
            impl_token,
            generics,
            trait_,
            self_ty: Box::new(self_ty),
            brace_token: Brace { span },
            items,
        })
    }

    fn trait_definition(&mut self, (attrs, vis): Head) -> Option<ItemTrait> {
        let (unsafety, trait_token) = (eat!(self, unsafe), eat!(self, trait)?);
        let (ident, mut generics) = (self.name()?, self.generics()?);
        let (colon_token, supertraits) = self.optional_bounds()?;
        self.where_clause(&mut generics)?;
        let (span, items) = self.group("{", |parser| parser.many(Self::trait_item))?;
        Some(ItemTrait {
            attrs,
            vis,
            modifiers: TraitModifiers::default(),
            unsafety,
            trait_token,
            ident,
            generics,
            colon_token,
            supertraits,
            brace_token: Brace { span },
            items,
        })
    }

    fn import(&mut self, (attrs, vis): Head) -> Option<ItemUse> {
        Some(ItemUse {
            attrs,
            vis,
            use_token: eat!(self, use)?,
            leading_colon: self.eat_colons(),
            tree: self.use_tree()?,
            semi_token: eat!(self, ;)?,
        })
    }

    fn use_tree(&mut self) -> Option<UseTree> {
        let ident = match self.text {
            "*" => return eat!(self, *).map(|star_token| UseTree::Glob(UseGlob { star_token })),
            "{" => {
                let (span, items) = self.list_in("{", Self::use_tree)?;
                let brace_token = Brace { span };
                return Some(UseTree::Group(UseGroup { brace_token, items }));
            }
            "self" | "super" | "crate" => self.word()?,
            _ => self.name()?,
        };
        Some(if let Some(colon2_token) = self.eat_colons() {
            UseTree::Path(UsePath {
                ident,
                colon2_token,
                tree: Box::new(self.use_tree()?),
            })
        } else if let Some(as_token) = eat!(self, as) {
            UseTree::Rename(UseRename {
                ident,
                as_token,
                rename: self.name_or_underscore()?,
            })
        } else {
            UseTree::Name(UseName { ident })
        })
    }

    fn name_or_underscore(&mut self) -> Option<Ident> {
        match self.text {
            "_" => self.word(),
            _ => self.name(),
        }
    }

    fn module(&mut self, (mut attrs, vis): Head) -> Option<ItemMod> {
        let (mod_token, ident) = (eat!(self, mod)?, self.name()?);
        let (span, items) = self.group("{", |parser| {
            parser.inner_attributes(&mut attrs)?;
            parser.many(Self::item)
        })?;
        Some(ItemMod {
            attrs,
            vis,
            unsafety: None,
            mod_token,
            ident,
            content: Some((Brace { span }, items)),
            semi: None,
        })
    }

    fn struct_definition(&mut self, (attrs, vis): Head) -> Option<ItemStruct> {
        let (struct_token, ident) = (eat!(self, struct)?, self.name()?);
        let mut generics = self.generics()?;
        self.where_clause(&mut generics)?;
        let fields = self.fields()?;
        if let Fields::Unnamed(_) = fields {
            self.where_clause(&mut generics)?;
        }
        let semi_token = match fields {
            Fields::Named(_) => None,
            _ => Some(eat!(self, ;)?),
        };
        Some(ItemStruct {
            attrs,
            vis,
            struct_token,
            ident,
            generics,
            fields,
            semi_token,
        })
    }

    fn fields(&mut self) -> Option<Fields> {
        Some(match self.text {
            "{" => {
                let (span, named) = self.list_in("{", |parser| parser.field(true))?;
                let brace_token = Brace { span };
                Fields::Named(FieldsNamed { brace_token, named })
            }
            "(" => {
                let (span, unnamed) = self.list_in("(", |parser| parser.field(false))?;
                let paren_token = Paren { span };
                Fields::Unnamed(FieldsUnnamed {
                    paren_token,
                    unnamed,
                })
            }
            _ => Fields::Unit,
        })
    }

    fn field(&mut self, is_named: bool) -> Option<Field> {
        let (attrs, vis) = (self.attributes()?, self.visibility()?);
        let (ident, colon_token) = match is_named {
            true => (Some(self.name()?), Some(eat!(self, :)?)),
            false => (None, None),
        };
        Some(Field {
            attrs,
            vis,
            modifiers: FieldModifiers::default(),
            ident,
            colon_token,
            ty: self.ty()?,
            default: None,
        })
    }

    fn enum_definition(&mut self, (attrs, vis): Head) -> Option<ItemEnum> {
        let (enum_token, ident) = (eat!(self, enum)?, self.name()?);
        let mut generics = self.generics()?;
        self.where_clause(&mut generics)?;
        let (span, variants) = self.list_in("{", Self::variant)?;
        Some(ItemEnum {
            attrs,
            vis,
            enum_token,
            ident,
            generics,
            brace_token: Brace { span },
            variants,
        })
    }

    fn variant(&mut self) -> Option<Variant> {
        let (attrs, ident, fields) = (self.attributes()?, self.name()?, self.fields()?);
        let equals = eat!(self, =);
        Some(Variant {
            attrs,
            ident,
            fields,
            discriminant: self.following(equals, Self::element)?,
        })
    }

    fn constant(&mut self, (attrs, vis): Head) -> Option<ItemConst> {
        Some(ItemConst {
            attrs,
            vis,
            modifiers: ConstModifiers::default(),
            const_token: eat!(self, const)?,
            ident: self.name_or_underscore()?,
            generics: Generics::default(),
            colon_token: eat!(self, :)?,
            ty: Box::new(self.ty()?),
            eq_token: eat!(self, =)?,
            expr: self.expr()?,
            semi_token: eat!(self, ;)?,
        })
    }

    fn static_definition(&mut self, (attrs, vis): Head) -> Option<ItemStatic> {
        Some(ItemStatic {
            attrs,
            vis,
            static_token: eat!(self, static)?,
            mutability: eat!(self, mut).map_or(StaticMutability::None, StaticMutability::Mut),
            ident: self.name()?,
            colon_token: eat!(self, :)?,
            ty: Box::new(self.ty()?),
            eq_token: eat!(self, =)?,
            expr: self.expr()?,
            semi_token: eat!(self, ;)?,
        })
    }

    fn alias(&mut self, (attrs, vis): Head) -> Option<ItemType> {
        Some(ItemType {
            attrs,
            vis,
            modifiers: TypeModifiers::default(),
            type_token: eat!(self, type)?,
            ident: self.name()?,
            generics: self.generics()?,
            eq_token: eat!(self, =)?,
            ty: Box::new(self.ty()?),
            semi_token: eat!(self, ;)?,
            where_clause_placement: WhereClausePlacement::Early,
        })
    }

    /// A call, or with a name after the `!`, a definition.
    pub(super) fn macro_item(&mut self, (attrs, vis): Head) -> Option<ItemMacro> {
        let Visibility::Inherited = vis else {
            return None;
        };
        let (path, bang_token, ident) = (self.plain_path()?, eat!(self, !)?, self.name());
        let mac = self.macro_input(path, bang_token)?;
        let semi_token = match mac.delimiter {
            MacroDelimiter::Brace(_) => None,
            _ => Some(eat!(self, ;)?),
        };
        Some(ItemMacro {
            attrs,
            ident,
            mac,
            semi_token,
        })
    }
}
