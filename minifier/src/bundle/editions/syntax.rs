//! Syntax that one edition has and another lacks.

use super::{Migration, Obstacle};
use crate::api::options::Edition;
use crate::bundle::imports::imports;
use crate::bundle::layout::{Layout, Zone};
use crate::text::token::{Kind, Name, Token};
use rustc_hash::FxHashSet;

/// The standard traits that old code writes as types. Of those named `Error`, only one is a trait.
const OBJECT_TRAITS: [&str; 11] = [
    "Any", "BufRead", "Debug", "Display", "Fn", "FnMut", "FnOnce", "Hasher", "Iterator", "Read",
    "Write",
];

const LATER_PRELUDE: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

impl Migration<'_, '_> {
    pub(super) fn escape_keywords(&mut self) -> Result<(), Obstacle> {
        let layout = self.layout;
        for (index, token) in layout.tokens.iter().enumerate() {
            let is_new_keyword = match token.text.as_str() {
                "async" | "await" | "try" => self.enters(Edition::E2018),
                "dyn" => self.enters(Edition::E2018) && !starts_bound(layout, index + 1),
                "gen" => self.enters(Edition::E2024),
                _ => false,
            };
            if !is_new_keyword || layout.zone(index) == Zone::Quoted {
                continue;
            }
            let stringifies = |name: &str| {
                let mut namesakes = self.layouts.iter().flat_map(|it| {
                    it.definitions
                        .iter()
                        .map(move |definition| (it, definition))
                });
                namesakes.any(|(home, it)| {
                    it.name == name && it.extent.clone().any(|at| home.text(at) == "stringify")
                })
            };
            if layout
                .parent(index)
                .and_then(|open| layout.called_macro(open))
                .is_some_and(stringifies)
            {
                return Err((
                    index,
                    "this name is a keyword there, and the macro would print its `r#`",
                ));
            }
            self.edits.replace_token(index, format!("r#{}", token.text));
        }
        Ok(())
    }

    /// Edition 2015 lets a trait's method give a parameter's type alone.
    pub(super) fn name_parameters(&mut self) {
        let layout = self.layout;
        let bodies = (layout.occurrences(&["trait"]))
            .filter_map(|keyword| layout.siblings(keyword).find(|&at| layout.text(at) == "{"));
        let methods = bodies.flat_map(|body| layout.children(layout.inside(body)));
        let lists = (methods.filter(|&at| layout.text(at) == "fn"))
            .filter_map(|at| layout.parameter_list(at));
        for parameter in lists.flat_map(|open| layout.parameters(layout.inside(open))) {
            let is_named = (layout.type_children(parameter.clone())).any(|at| layout.is_colon(at));
            let is_repetition = parameter.clone().any(|at| layout.reads(at, &["$", "("]));
            if !is_named && !is_repetition && layout.text(parameter.end - 1) != "self" {
                self.edits.insert(parameter.start, "_:");
            }
        }
    }

    /// Writes the `dyn` that was optional.
    pub(super) fn mark_trait_objects(&mut self) {
        let layout = self.layout;
        let declared = |keywords: &'static [&str]| -> FxHashSet<&str> {
            let pairs = layout
                .tokens
                .windows(2)
                .filter(|pair| pair[0].is_any(keywords));
            pairs.map(|pair| pair[1].text.as_str()).collect()
        };
        let (traits, types) = (
            declared(&["trait"]),
            declared(&["struct", "enum", "type", "union"]),
        );
        let renamed: FxHashSet<Name> = (imports(layout).into_iter().flat_map(|it| it.leaves))
            .filter(|leaf| match &leaf.path[..] {
                [root, .., last] if root == "std" && OBJECT_TRAITS.contains(&last.as_str()) => true,
                path => path == ["std", "error", "Error"],
            })
            .filter_map(|leaf| leaf.binding)
            .collect();
        for (index, token) in layout.tokens.iter().enumerate() {
            let name = token.text.as_str();
            let start = layout.path_start(index);
            let is_trait = match name {
                "Error" if start < index => {
                    layout.text(index.wrapping_sub(3)) == "error" && !types.contains(name)
                        || layout.reads_back(index, 6, &["std", ":", ":", "error"])
                }
                _ => {
                    (traits.contains(name)
                        || OBJECT_TRAITS.contains(&name)
                        || renamed.contains(name))
                        && !types.contains(name)
                }
            };
            if is_trait
                && token.is_name()
                && layout.is_live(index)
                && holds_object(layout, start, index)
                && !(start == index && is_generic_parameter(layout, index))
            {
                self.edits.insert(start, "dyn");
            }
        }
    }

    pub(super) fn update_range_patterns(&mut self) {
        let layout = self.layout;
        for at in layout.occurrences(&[".", ".", "."]) {
            let is_bound = |token: &Token| matches!(token.kind, Kind::Literal | Kind::Ident);
            let is_range = layout.tokens[..at].last().is_some_and(is_bound)
                && (layout.tokens.get(at + 3))
                    .is_some_and(|it| is_bound(it) || it.is_any(&["-", "$"]));
            let is_macro_syntax = self.layouts.iter().any(|other| {
                let mut matchers = other.definitions.iter().flat_map(|it| it.extent.clone());
                layout.zone(at) != Zone::Code
                    && matchers.any(|at| {
                        other.zone(at) == Zone::Matcher && other.reads(at, &[".", ".", "."])
                    })
            });
            if is_range && layout.tokens[at + 1].joined && !is_macro_syntax {
                self.edits.replace(at..at + 3, "..=");
            }
        }
    }

    /// Keeps a fragment specifier to what it matched, where it may now match more.
    pub(super) fn pin_fragment(&mut self, old: &str, new: &str) {
        let mut given_new_expressions: FxHashSet<&str> = FxHashSet::default();
        for other in self.layouts {
            let starts = other
                .occurrences(&["_"])
                .chain(other.occurrences(&["const", "{"]));
            let calls = starts.flat_map(|at| other.ancestors(at).take(3));
            given_new_expressions.extend(calls.filter_map(|open| other.called_macro(open)));
        }
        let layout = self.layout;
        for (index, token) in layout.tokens.iter().enumerate() {
            let is_specifier = token.is(old)
                && layout.zone(index) == Zone::Matcher
                && layout.text_before(index) == ":";
            let definition = layout.definition_around(index).filter(|_| is_specifier);
            if definition
                .is_some_and(|it| old != "expr" || given_new_expressions.contains(it.name.as_str()))
            {
                self.edits.replace_token(index, new);
            }
        }
    }

    /// Edition 2024 asks for `unsafe` in more places, and denies references to a `static mut`.
    pub(super) fn mark_unsafe(&mut self) {
        let layout = self.layout;
        let in_unsafe_block = |index: usize| {
            layout
                .ancestors(index)
                .any(|open| layout.text_before(open) == "unsafe")
        };
        for (index, token) in layout
            .tokens
            .iter()
            .enumerate()
            .filter(|(at, _)| layout.is_live(*at))
        {
            let (before, after) = (layout.text_before(index), layout.text(index + 1));
            match token.text.as_str() {
                "extern" if before != "unsafe" => {
                    let abi = usize::from(layout.kind(index + 1) == Some(Kind::Literal));
                    if layout.text(index + 1 + abi) == "{" {
                        self.edits.insert(index, "unsafe");
                    }
                }
                "no_mangle" | "export_name" | "link_section"
                    if before == "[" && layout.opens_attribute(index - 1) =>
                {
                    self.edits.insert(index, "unsafe(");
                    self.edits.insert(layout.partner(index - 1), ")");
                }
                "set_var" | "remove_var"
                    if after == "("
                        && layout.text(index.wrapping_sub(3)) == "env"
                        && !in_unsafe_block(index) =>
                {
                    self.edits.insert(layout.path_start(index), "(unsafe{");
                    self.edits.insert(layout.skip(index + 1), "})");
                }
                _ => {}
            }
        }
        if layout.occurrences(&["static", "mut"]).next().is_some() {
            self.edits.insert(0, "#![allow(static_mut_refs)]");
        }
    }

    /// Imports the traits that joined the prelude in edition 2021, in the modules that use them.
    pub(super) fn import_prelude(&mut self) {
        let layout = self.layout;
        let module_of = |index: usize| layout.modules(index).next();
        let imports = imports(layout);
        for (home, name, method) in LATER_PRELUDE {
            let mut covered: FxHashSet<Option<usize>> = (imports.iter().flat_map(|it| &it.leaves))
                .filter(|leaf| leaf.binding.as_deref() == Some(name))
                .map(|leaf| module_of(leaf.root))
                .collect();
            covered.extend(layout.occurrences(&["trait", name]).map(module_of));
            let uses =
                (0..layout.tokens.len()).filter(|&at| layout.tokens[at].is_any(&[name, method]));
            for at in layout.occurrences(&[name]) {
                // A macro's body can land in any module.
                if layout.zone(at) == Zone::Transcriber
                    && !layout.follows_separator(at)
                    && layout.text_before(at) != "$"
                {
                    self.edits.insert(at, format!("::core::{home}::"));
                }
            }
            for module in uses.map(module_of).filter(|&module| covered.insert(module)) {
                let start = layout.after_inner_attributes(layout.contents(module).start);
                self.edits
                    .insert(start, format!("use ::core::{home}::{name};"));
            }
        }
    }

    pub(super) fn check_let_chains(&self) -> Result<(), Obstacle> {
        let layout = self.layout;
        let has_more = |keyword: usize| {
            (layout
                .siblings(keyword)
                .skip_while(|&at| layout.text(at) != "="))
            .take_while(|&at| layout.text(at) != "{")
            .any(|at| layout.reads(at, &["&", "&"]) && layout.text_before(at) != "=")
        };
        let is_chained = |&keyword: &usize| match layout.text_before(keyword) {
            "if" | "while" => has_more(keyword),
            before => before == "&",
        };
        match layout.occurrences(&["let"]).find(is_chained) {
            Some(index) => Err((index, "`let` chains exist only from edition 2024 on")),
            None => Ok(()),
        }
    }
}

fn starts_bound(layout: &Layout, index: usize) -> bool {
    layout.tokens.get(index).is_some_and(|token| {
        token.is_name()
            || token.kind == Kind::Lifetime
            || token.is_any(&["for", "self", "super", "crate", "?", "$"])
    }) || (layout.text(index) == "(" && layout.is_separator(index + 1))
}

/// Whether an item around the name at `index` declares it, as in `impl<Data> List<Data>`.
fn is_generic_parameter(layout: &Layout, index: usize) -> bool {
    let declares = |keyword: usize| {
        let open = match layout.text(keyword) {
            "impl" => keyword + 1,
            "fn" | "struct" | "enum" | "trait" | "type" => keyword + 2,
            _ => return false,
        };
        layout.text(open) == "<"
            && (layout
                .parameters(open + 1..layout.after_angles(open) - 1)
                .iter())
            .any(|it| layout.text(it.start) == layout.text(index))
    };
    let previous = |&at: &usize| {
        let is_first = matches!(layout.text_before(at), "" | ";" | "{" | "}" | "(" | "[");
        (!is_first).then(|| layout.partner(at - 1))
    };
    let mut around = std::iter::once(index).chain(layout.ancestors(index));
    around.any(|inner| std::iter::successors(Some(inner), previous).any(declares))
}

/// Whether the path from `start` to `last` stands where a trait can only be a type.
fn holds_object(layout: &Layout, start: usize, last: usize) -> bool {
    let start =
        start - usize::from(layout.text_before(start) == "(" && layout.text(last + 1) == "+");
    let is_constructor = layout.text(last + 1) == "(" && !layout.text(last).starts_with("Fn");
    let is_lifetime = layout.kind(start.wrapping_sub(1)) == Some(Kind::Lifetime);
    let is_pointee = match layout.text_before(start) {
        "&" | "mut" => true,
        "const" => layout.text(start.wrapping_sub(2)) == "*",
        "<" => matches!(
            layout.text(start.wrapping_sub(2)),
            "Box" | "Rc" | "Arc" | "Weak" | "RefCell" | "Mutex"
        ),
        "for" => matches!(layout.text(last + 1), "{" | "+"),
        "impl" => layout.text(last + 1) == "{" && layout.can_start_item(start - 1),
        _ => is_lifetime && layout.text(start.wrapping_sub(2)) == "&",
    };
    is_pointee && !is_constructor && !layout.is_separator(last + 1)
}
