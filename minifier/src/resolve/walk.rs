//! Walks the program in the order of its scopes and records what each name means.

mod calls;
mod declarations;
mod patterns;
mod uses;

use super::locals::Locals;
use super::lookup::{Lookup, Start};
use super::scopes::ROOT;
use super::{Constraint, FieldInit, Position, Resolution, Role, ScopeId, Space};
use crate::api::options::Edition;
use crate::scan::known_macros::{self, MacroInput};
use crate::syntax::stream::id;
use crate::syntax::table::Table;
use crate::syntax::{Call, Fragment, Index, Meaning, Syntax};
use crate::text::token::{Kind, Name};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Generics, Member, Pat};

const LOCAL_SPACES: [Space; 2] = [Space::Type, Space::Value];

struct Walker<'w> {
    index: &'w Index<'w>,
    table: &'w Table,
    lookup: Lookup<'w>,
    out: &'w mut Resolution,
    locals: Locals,
    position: Position,
    scope: ScopeId,
    /// The block scopes open in the current module, and where each began.
    blocks: Vec<(ScopeId, Position)>,
    /// The identifiers of the pattern being read, which come into scope together after it.
    pending: Vec<Pending>,
    is_conditional: bool,
    is_refutable: bool,
    /// Bindings that, if never used, were probably foreign constants.
    suspects: Vec<usize>,
}

struct Pending {
    token: usize,
    is_conditional: bool,
    may_be_constant: bool,
    is_suspect: bool,
}

pub(super) fn walk<'w>(
    file: &syn::File,
    index: &'w Index<'w>,
    table: &'w Table,
    lookup: Lookup<'w>,
    out: &'w mut Resolution,
) {
    let defines_items = |node: usize| {
        matches!(index.nodes[node].syntax, Syntax::Opaque)
            || !matches!(index.nodes[index.parent(node)].syntax, Syntax::Expr(_))
    };
    let defining = index
        .opaque
        .iter()
        .filter(|opaque| opaque.is_unknown && defines_items(opaque.node));
    let tokens = defining.flat_map(|opaque| &table.tokens()[opaque.extent.clone()]);
    out.maybe_defined = tokens
        .filter(|token| token.kind == Kind::Ident)
        .map(|token| token.name())
        .collect();
    let mut walker = Walker {
        index,
        table,
        lookup,
        out,
        locals: Locals::default(),
        position: 1,
        scope: ROOT,
        blocks: Vec::new(),
        pending: Vec::new(),
        is_conditional: false,
        is_refutable: false,
        suspects: Vec::new(),
    };
    walker.visit_file(file);
    walker.check_clashing_globs();
    walker.finish();
}

impl Walker<'_> {
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let height = self.locals.height();
        let was_conditional = std::mem::take(&mut self.is_conditional);
        inside(self);
        self.is_conditional = was_conditional;
        let end = self.tick();
        self.locals.leave(height, end, &mut self.out.constraints);
    }

    /// Runs `inside` for something that the `cfg` among `attrs` may remove.
    fn under(&mut self, attrs: &[Attribute], inside: impl FnOnce(&mut Self)) {
        let was_conditional = self.is_conditional;
        self.is_conditional |= attrs.iter().any(|attribute| {
            attribute.path().is_ident("cfg") || attribute.path().is_ident("cfg_attr")
        });
        inside(self);
        self.is_conditional = was_conditional;
    }

    fn with_generics(&mut self, generics: Option<&Generics>, inside: impl FnOnce(&mut Self)) {
        self.scoped(|walker| {
            generics
                .into_iter()
                .flat_map(|generics| &generics.params)
                .for_each(|parameter| walker.declare_generic(parameter));
            inside(walker);
        });
    }

    fn with_binder(
        &mut self,
        binder: Option<&syn::BoundLifetimes>,
        inside: impl FnOnce(&mut Self),
    ) {
        self.scoped(|walker| {
            binder
                .into_iter()
                .flat_map(|binder| &binder.lifetimes)
                .for_each(|parameter| walker.declare_generic(parameter));
            inside(walker);
        });
    }

    fn declare_generic(&mut self, parameter: &syn::GenericParam) {
        let (attrs, ident, role) = match parameter {
            syn::GenericParam::Lifetime(parameter) => {
                (&parameter.attrs, &parameter.lifetime.ident, Role::Lifetime)
            }
            syn::GenericParam::Type(parameter) => {
                (&parameter.attrs, &parameter.ident, Role::TypeParameter)
            }
            syn::GenericParam::Const(parameter) => {
                (&parameter.attrs, &parameter.ident, Role::ConstParameter)
            }
        };
        self.under(attrs, |walker| {
            walker.declare(id(ident.span()), role, walker.is_conditional);
        });
    }

    fn declare_label(&mut self, label: Option<&syn::Label>) {
        self.tick();
        if let Some(label) = label {
            self.declare(id(label.name.ident.span()), Role::Label, false);
        }
    }

    /// Reads patterns with `patterns`, then brings their bindings into scope.
    fn bind(&mut self, is_refutable: bool, patterns: impl FnOnce(&mut Self)) {
        let outer = (
            std::mem::take(&mut self.pending),
            std::mem::replace(&mut self.is_refutable, is_refutable),
        );
        patterns(self);
        self.declare_pending();
        (self.pending, self.is_refutable) = outer;
    }

    fn guarded(&mut self, pat: &Pat, guard: Option<&Expr>, body: Option<&Expr>) {
        self.scoped(|walker| {
            walker.bind(true, |walker| walker.visit_pat(pat));
            guard
                .into_iter()
                .chain(body)
                .for_each(|expr| walker.visit_expr(expr));
        });
    }

    fn in_scope(&mut self, scope: ScopeId, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        inside(self);
        self.scope = outer;
    }

    fn field_init(
        &mut self,
        member: &Member,
        colon: Option<syn::Token![:]>,
        value: Option<&syn::Ident>,
        value_start: Option<usize>,
    ) {
        if let (Member::Named(field), Some(value)) = (member, value) {
            let (field, value) = (id(field.span()), id(value.span()));
            let start = if colon.is_some() {
                field
            } else {
                value_start.unwrap_or(value)
            };
            self.out.field_inits.push(FieldInit {
                start,
                field,
                value,
            });
        }
    }

    fn standard_call(&mut self, call: &Call<'_>, arguments: &Fragment) {
        let Some((name, MacroInput::Format(position), exprs)) = call.standard() else {
            return match arguments {
                Fragment::Match(parts) => {
                    self.visit_expr(&parts.0);
                    self.guarded(&parts.1, parts.2.as_ref(), None);
                }
                _ => arguments.visit(self),
            };
        };
        let mut named: Vec<Name> = Vec::new();
        for (index, expr) in exprs.iter().enumerate() {
            match expr {
                Expr::Assign(argument) if index > position => {
                    if let Expr::Path(path) = &*argument.left {
                        named.extend(
                            path.path
                                .get_ident()
                                .map(|ident| self.table.tokens()[id(ident.span())].name()),
                        );
                    }
                    self.visit_expr(&argument.right);
                }
                _ => self.visit_expr(expr),
            }
        }
        let mut format = exprs.get(position);
        while let Some(Expr::Group(group)) = format {
            format = Some(&group.expr);
        }
        let edition = self.lookup.settings.edition;
        let may_be_plain = known_macros::formats_by_edition(name)
            && exprs.len() == position + 1
            && edition < Some(Edition::E2021);
        if let Some(Expr::Lit(literal)) = format.filter(|_| !may_be_plain || edition.is_none()) {
            let token = id(literal.lit.span());
            self.out
                .ambiguous_formats
                .extend(may_be_plain.then_some(token));
            self.captures(token, &named);
        }
        self.out.named_arguments.extend(named);
    }
}

impl<'a> Visit<'a> for Walker<'_> {
    fn visit_attribute(&mut self, _: &'a Attribute) {}

    fn visit_label(&mut self, _: &'a syn::Label) {}

    fn visit_item(&mut self, item: &'a syn::Item) {
        let Some(node) = self.index.item_node(item) else {
            return;
        };
        self.declare_item(node);
        let generics = match item {
            syn::Item::Enum(item) => Some(&item.generics),
            syn::Item::Fn(item) => Some(&item.sig.generics),
            syn::Item::Impl(item) => Some(&item.generics),
            syn::Item::Struct(item) => Some(&item.generics),
            syn::Item::Trait(item) => Some(&item.generics),
            syn::Item::TraitAlias(item) => Some(&item.generics),
            syn::Item::Type(item) => Some(&item.generics),
            syn::Item::Union(item) => Some(&item.generics),
            // A call among statements can declare variables, so it gets no scope of its own.
            syn::Item::Macro(syn::ItemMacro {
                attrs,
                ident: None,
                mac,
                ..
            }) => return self.under(attrs, |walker| walker.visit_macro(mac)),
            syn::Item::Macro(_) => return,
            _ => None,
        };
        self.with_generics(generics, |walker| {
            if matches!(
                item,
                syn::Item::Enum(_) | syn::Item::Struct(_) | syn::Item::Union(_)
            ) {
                walker.use_in_derives(node);
            }
            visit::visit_item(walker, item);
        });
    }

    fn visit_impl_item(&mut self, item: &'a syn::ImplItem) {
        let generics = match item {
            _ if self.index.item_node(item).is_none() => return self.expose_generics(),
            syn::ImplItem::Fn(item) => Some(&item.sig.generics),
            syn::ImplItem::Type(item) => Some(&item.generics),
            _ => None,
        };
        self.with_generics(generics, |walker| visit::visit_impl_item(walker, item));
    }

    fn visit_trait_item(&mut self, item: &'a syn::TraitItem) {
        let generics = match item {
            _ if self.index.item_node(item).is_none() => return self.expose_generics(),
            syn::TraitItem::Fn(item) => Some(&item.sig.generics),
            syn::TraitItem::Type(item) => Some(&item.generics),
            _ => None,
        };
        self.with_generics(generics, |walker| visit::visit_trait_item(walker, item));
    }

    fn visit_foreign_item(&mut self, item: &'a syn::ForeignItem) {
        let Some(node) = self.index.item_node(item) else {
            return;
        };
        self.declare_item(node);
        let generics = if let syn::ForeignItem::Fn(item) = item {
            Some(&item.sig.generics)
        } else {
            None
        };
        self.with_generics(generics, |walker| visit::visit_foreign_item(walker, item));
    }

    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        self.visit_visibility(&module.vis);
        let Some((brace, items)) = &module.content else {
            return;
        };
        let floor = self.tick();
        let outer = (
            std::mem::take(&mut self.blocks),
            std::mem::replace(&mut self.locals.floor, floor),
        );
        self.in_scope(self.lookup.all.by_brace[&id(brace.span.join())], |walker| {
            items.iter().for_each(|item| walker.visit_item(item))
        });
        (self.blocks, self.locals.floor) = outer;
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        let scope = self
            .lookup
            .all
            .by_brace
            .get(&id(block.brace_token.span.join()))
            .copied();
        let height = self.blocks.len();
        if let Some(scope) = scope {
            // The block's items would hide any variable that is still needed at this point.
            let start = self.tick();
            self.blocks.push((scope, start));
            for &symbol in self.lookup.all.scopes[scope].names.values().flatten() {
                self.hide_locals(symbol, start);
            }
            self.hide_locals_by_globs(scope, start);
        }
        self.in_scope(scope.unwrap_or(self.scope), |walker| {
            walker.scoped(|walker| visit::visit_block(walker, block))
        });
        self.blocks.truncate(height);
    }

    fn visit_signature(&mut self, signature: &'a syn::Signature) {
        self.visit_generics(&signature.generics);
        self.visit_return_type(&signature.output);
        self.bind(false, |walker| {
            signature
                .inputs
                .iter()
                .for_each(|input| walker.visit_fn_arg(input))
        });
    }

    fn visit_pat_type(&mut self, typed: &'a syn::PatType) {
        self.under(&typed.attrs, |walker| visit::visit_pat_type(walker, typed));
    }

    fn visit_local(&mut self, local: &'a syn::Local) {
        local
            .init
            .iter()
            .for_each(|init| self.visit_local_init(init));
        let is_refutable = local
            .init
            .as_ref()
            .is_some_and(|init| init.diverge.is_some());
        self.under(&local.attrs, |walker| {
            walker.bind(is_refutable, |walker| walker.visit_pat(&local.pat))
        });
    }

    fn visit_stmt_macro(&mut self, stmt: &'a syn::StmtMacro) {
        self.under(&stmt.attrs, |walker| walker.visit_macro(&stmt.mac));
    }

    fn visit_arm(&mut self, arm: &'a syn::Arm) {
        match &arm.pat {
            Pat::Guard(guarded) => {
                self.guarded(&guarded.pat, Some(&guarded.guard), Some(&arm.body))
            }
            pat => self.guarded(pat, None, Some(&arm.body)),
        }
    }

    fn visit_expr_let(&mut self, condition: &'a syn::ExprLet) {
        self.visit_expr(&condition.expr);
        self.bind(true, |walker| walker.visit_pat(&condition.pat));
    }

    fn visit_expr_if(&mut self, branch: &'a syn::ExprIf) {
        self.scoped(|walker| {
            walker.visit_expr(&branch.cond);
            walker.visit_block(&branch.then_branch);
        });
        branch
            .else_branch
            .iter()
            .for_each(|(_, otherwise)| self.visit_expr(otherwise));
    }

    fn visit_expr_while(&mut self, repeat: &'a syn::ExprWhile) {
        self.scoped(|walker| {
            walker.declare_label(repeat.label.as_ref());
            visit::visit_expr_while(walker, repeat);
        });
    }

    fn visit_expr_loop(&mut self, endless: &'a syn::ExprLoop) {
        self.scoped(|walker| {
            walker.declare_label(endless.label.as_ref());
            walker.visit_block(&endless.body);
        });
    }

    fn visit_expr_block(&mut self, block: &'a syn::ExprBlock) {
        self.scoped(|walker| {
            walker.declare_label(block.label.as_ref());
            walker.visit_block(&block.block);
        });
    }

    fn visit_expr_for_loop(&mut self, each: &'a syn::ExprForLoop) {
        self.visit_expr(&each.expr);
        self.scoped(|walker| {
            walker.declare_label(each.label.as_ref());
            walker.bind(false, |walker| walker.visit_pat(&each.pat));
            walker.visit_block(&each.body);
        });
    }

    fn visit_expr_closure(&mut self, closure: &'a syn::ExprClosure) {
        self.with_binder(closure.lifetimes.as_ref(), |walker| {
            walker.visit_return_type(&closure.output);
            walker.bind(false, |walker| {
                closure
                    .inputs
                    .iter()
                    .for_each(|input| walker.visit_pat(input))
            });
            walker.visit_expr(&closure.body);
        });
    }

    fn visit_expr_break(&mut self, jump: &'a syn::ExprBreak) {
        jump.label
            .iter()
            .for_each(|label| self.refer_to_local(id(label.ident.span()), Space::Label));
        jump.expr.iter().for_each(|value| self.visit_expr(value));
    }

    fn visit_expr_continue(&mut self, jump: &'a syn::ExprContinue) {
        jump.label
            .iter()
            .for_each(|label| self.refer_to_local(id(label.ident.span()), Space::Label));
    }

    fn visit_lifetime(&mut self, lifetime: &'a syn::Lifetime) {
        self.refer_to_local(id(lifetime.ident.span()), Space::Lifetime);
    }

    fn visit_lifetime_param(&mut self, parameter: &'a syn::LifetimeParam) {
        parameter
            .bounds
            .iter()
            .for_each(|bound| self.visit_lifetime(bound));
    }

    fn visit_captured_param(&mut self, captured: &'a syn::CapturedParam) {
        match captured {
            syn::CapturedParam::Ident(ident) => self.refer_to_local(id(ident.span()), Space::Type),
            _ => visit::visit_captured_param(self, captured),
        }
    }

    fn visit_trait_bound(&mut self, bound: &'a syn::TraitBound) {
        self.with_binder(bound.lifetimes.as_ref(), |walker| {
            walker.visit_path(&bound.path)
        });
    }

    fn visit_predicate_type(&mut self, predicate: &'a syn::PredicateType) {
        self.with_binder(predicate.lifetimes.as_ref(), |walker| {
            visit::visit_predicate_type(walker, predicate)
        });
    }

    fn visit_type_fn_ptr(&mut self, pointer: &'a syn::TypeFnPtr) {
        self.with_binder(pointer.lifetimes.as_ref(), |walker| {
            visit::visit_type_fn_ptr(walker, pointer)
        });
    }

    fn visit_path(&mut self, path: &'a syn::Path) {
        self.path(None, path, Space::Type, Start::Lexical);
    }

    fn visit_vis_restricted(&mut self, restricted: &'a syn::VisRestricted) {
        self.path(None, &restricted.path, Space::Type, Start::Import);
    }

    fn visit_type_path(&mut self, ty: &'a syn::TypePath) {
        self.path(ty.qself.as_ref(), &ty.path, Space::Type, Start::Lexical);
    }

    fn visit_generic_argument(&mut self, argument: &'a syn::GenericArgument) {
        match argument {
            syn::GenericArgument::Type(syn::Type::Path(ty))
                if ty.qself.is_none() && ty.path.get_ident().is_some() =>
            {
                self.type_or_constant(id(ty.path.segments[0].ident.span()));
            }
            _ => visit::visit_generic_argument(self, argument),
        }
    }

    fn visit_expr_path(&mut self, expr: &'a syn::ExprPath) {
        self.path(
            expr.qself.as_ref(),
            &expr.path,
            Space::Value,
            Start::Lexical,
        );
    }

    fn visit_expr_struct(&mut self, literal: &'a syn::ExprStruct) {
        self.path(
            literal.qself.as_ref(),
            &literal.path,
            Space::Type,
            Start::Lexical,
        );
        for field in &literal.fields {
            let value = match &field.expr {
                Expr::Path(path) if path.qself.is_none() && path.attrs.is_empty() => {
                    path.path.get_ident()
                }
                _ => None,
            };
            self.field_init(&field.member, field.colon_token, value, None);
            self.visit_expr(&field.expr);
        }
        literal.rest.iter().for_each(|rest| self.visit_expr(rest));
    }

    fn visit_pat_struct(&mut self, pat: &'a syn::PatStruct) {
        self.path(pat.qself.as_ref(), &pat.path, Space::Type, Start::Lexical);
        for field in &pat.fields {
            if let Pat::Ident(binding @ syn::PatIdent { subpat: None, .. }) = &*field.pat {
                let keyword = binding
                    .by_ref
                    .map(|word| word.span)
                    .or(binding.mutability.map(|word| word.span));
                self.field_init(
                    &field.member,
                    field.colon_token,
                    Some(&binding.ident),
                    keyword.map(id),
                );
            }
            self.under(&field.attrs, |walker| walker.visit_pat(&field.pat));
        }
    }

    fn visit_pat_tuple_struct(&mut self, pat: &'a syn::PatTupleStruct) {
        self.path(pat.qself.as_ref(), &pat.path, Space::Value, Start::Lexical);
        pat.elems.iter().for_each(|element| self.visit_pat(element));
    }

    fn visit_pat_ident(&mut self, pat: &'a syn::PatIdent) {
        let is_surely_binding =
            pat.by_ref.is_some() || pat.mutability.is_some() || pat.subpat.is_some();
        self.identifier_pattern(id(pat.ident.span()), is_surely_binding);
        pat.subpat
            .iter()
            .for_each(|(_, inner)| self.visit_pat(inner));
    }

    fn visit_macro(&mut self, mac: &'a syn::Macro) {
        let Some(call) = self.index.call(mac) else {
            return;
        };
        match &call.meaning {
            Meaning::Opaque => self.mention(call),
            Meaning::Standard {
                name, arguments, ..
            } => {
                self.standard_macro_path(&mac.path, name);
                arguments
                    .iter()
                    .for_each(|arguments| self.standard_call(call, arguments));
            }
            Meaning::Expanded {
                definitions,
                is_textual,
                expansions,
            } => {
                self.own_macro_path(&mac.path, definitions, *is_textual);
                let was_conditional = self.is_conditional;
                self.is_conditional |= expansions.len() > 1;
                expansions
                    .iter()
                    .for_each(|expansion| expansion.visit(self));
                self.is_conditional = was_conditional;
            }
        }
    }
}

impl Walker<'_> {
    fn tick(&mut self) -> Position {
        self.position += 1;
        self.position
    }

    fn constrain(&mut self, symbol: usize, constraint: Constraint) {
        self.out.constraints.push((symbol, constraint));
    }
}
