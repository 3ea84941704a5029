//! The quick parser must give syn's tree, or nothing.

use crate::syntax::stream::{self, id};
use crate::text::lexer;
use crate::text::token::Tree;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::mem::discriminant;
use std::path::Path;
use syn::parse::Parse;
use syn::visit::{self, Visit};

/// The kind of each node of a tree, with the order in which nodes open and close.
#[derive(Default)]
struct Outline(Vec<String>);

macro_rules! outlined {
    ($($method:ident: $kind:ident),*) => {$(
        fn $method(&mut self, node: &syn::$kind) {
            self.0.push(format!("{} {:?}", stringify!($kind), discriminant(node)));
            visit::$method(self, node);
            self.0.push("end".to_owned());
        }
    )*};
}

impl Visit<'_> for Outline {
    outlined! {
        visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem, visit_stmt: Stmt,
        visit_expr: Expr, visit_pat: Pat, visit_type: Type, visit_meta: Meta, visit_lit: Lit,
        visit_generic_argument: GenericArgument, visit_type_param_bound: TypeParamBound,
        visit_use_tree: UseTree, visit_visibility: Visibility, visit_fn_arg: FnArg
    }
}

impl Outline {
    fn of(file: &syn::File) -> Vec<String> {
        let mut outline = Self::default();
        outline.visit_file(file);
        outline.add_tokens(file.to_token_stream(), "");
        outline.0
    }

    /// The input of macros and attributes is left out, as the quick parser does not copy it.
    fn add_tokens(&mut self, tokens: TokenStream, outer: &str) {
        let mut before = [String::new(), String::new()];
        for token in tokens {
            let text = match &token {
                TokenTree::Group(group) => format!("{:?}", group.delimiter()),
                _ => token.to_string(),
            };
            self.0.push(format!("{text} at {}", id(token.span())));
            let is_input = outer == "#" || before.iter().any(|text| text == "!");
            if let TokenTree::Group(group) = token
                && !is_input
            {
                self.add_tokens(group.stream(), &before[1]);
            }
            before = [std::mem::take(&mut before[1]), text];
        }
    }
}

/// Whether the quick parser took the code. If it did, syn must agree.
fn agrees(name: &str, code: &str) -> bool {
    let Ok(lexed) = lexer::lex(code, 0, 0) else {
        return false;
    };
    let (tree, all) = (Tree::new(&lexed.tokens), 0..lexed.tokens.len());
    let Some(quick) = super::parse(&tree, all.clone(), |parser| parser.file()) else {
        return false;
    };
    let full = stream::parse(&tree, all, syn::File::parse);
    let full = full.unwrap_or_else(|error| panic!("{name}: only syn refuses it: {error}"));
    let (quick, full) = (Outline::of(&quick), Outline::of(&full));
    let difference = quick.iter().zip(&full).find(|(quick, full)| quick != full);
    assert_eq!((difference, quick.len()), (None, full.len()), "{name}");
    true
}

fn sources(folder: &Path, found: &mut Vec<(String, String)>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        match std::fs::read_to_string(&path) {
            Ok(code) if path.extension().is_some_and(|ending| ending == "rs") => {
                found.push((path.display().to_string(), code))
            }
            _ => sources(&path, found),
        }
    }
}

/// `PARSED=FOLDER` compares the files of another folder, such as cargo's registry.
#[test]
fn real_files_get_syns_tree() {
    let mut files = Vec::new();
    match std::env::var_os("PARSED") {
        Some(folder) => sources(Path::new(&folder), &mut files),
        None => ["src/syntax", "../tests/hazards"]
            .into_iter()
            .for_each(|folder| sources(Path::new(folder), &mut files)),
    }
    let taken = files
        .iter()
        .filter(|(name, code)| agrees(name, code))
        .count();
    assert!(taken * 10 > files.len() * 9, "{taken} of {}", files.len());
}

/// Every short run of these pieces, most of which is no Rust, in each place where it could stand.
#[test]
fn odd_runs_of_tokens_get_syns_tree_or_none() {
    const PIECES: [&str; 40] = [
        "a", "b", "1", "-", "&", "*", "!", "|", "||", "<", ">", "=", "==", "+", "..", "..=", ".",
        "::", ":", ",", ";", "?", "@", "_", "'a", "as", "mut", "let", "if", "else", "return",
        "break", "dyn", "self", "()", "(a)", "[a]", "{}", "{a}", "m!{}",
    ];
    const PLACES: [&str; 5] = [
        "fn f() { § }",
        "fn f() { if § {} }",
        "fn f() { match a { § => a } }",
        "fn f() { match a { _ => § } }",
        "fn f(a: §) {}",
    ];
    let mut state: u64 = 1;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut taken = 0;
    for _ in 0..15_000 {
        let pieces: Vec<&str> = (0..2 + below(4))
            .map(|_| PIECES[below(PIECES.len())])
            .collect();
        let code = PLACES[below(PLACES.len())].replace('§', &pieces.join(" "));
        taken += usize::from(agrees(&code, &code));
    }
    assert!(taken > 300, "{taken}");
}
