//! Decides which macro a call means.
//!
//! Calls must be expanded before paths can be resolved, because they define items. So outside
//! textual scope this only guesses by name; the resolver checks each guess afterwards.

use crate::scan::known_macros::{self, MacroInput};
use crate::scan::survey::Survey;
use crate::text::token::{Name, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) enum Callee {
    /// The name tokens of the definitions; `cfg` may leave several.
    Own {
        definitions: Vec<usize>,
        is_textual: bool,
    },
    Known(Name, MacroInput),
    Unknown,
}

struct MacroDefinition {
    name_token: usize,
    is_conditional: bool,
}

pub(crate) struct MacroScope<'s> {
    survey: &'s Survey,
    /// Names whose guess turned out wrong.
    distrusted: &'s FxHashSet<Name>,
    textual: FxHashMap<Name, Vec<MacroDefinition>>,
    /// The names in `textual`, in the order of their definitions.
    order: Vec<Name>,
    /// Definitions that a path can reach, being exported or imported.
    by_path: FxHashMap<Name, Vec<usize>>,
}

impl<'s> MacroScope<'s> {
    pub fn new(survey: &'s Survey, distrusted: &'s FxHashSet<Name>) -> Self {
        Self {
            survey,
            distrusted,
            textual: FxHashMap::default(),
            order: Vec::new(),
            by_path: FxHashMap::default(),
        }
    }

    pub fn offer_by_path(&mut self, name: Name, name_token: usize, is_exported: bool) {
        let is_aliased = || {
            self.survey
                .aliases
                .values()
                .flatten()
                .any(|original| *original == name)
        };
        if is_exported || self.survey.imported.contains(&name) || is_aliased() {
            let definitions = self.by_path.entry(name).or_default();
            definitions.extend((!definitions.contains(&name_token)).then_some(name_token));
        }
    }

    pub fn define(&mut self, name: Name, name_token: usize, is_conditional: bool) {
        self.order.push(name.clone());
        self.textual.entry(name).or_default().push(MacroDefinition {
            name_token,
            is_conditional,
        });
    }

    pub fn height(&self) -> usize {
        self.order.len()
    }

    /// Ends the scope of the definitions made since [`Self::height`] was `height`.
    pub fn leave(&mut self, height: usize) {
        for name in self.order.drain(height..) {
            self.textual.get_mut(&name).and_then(Vec::pop);
        }
    }

    /// Notes that `cfg` may end the scope of those definitions here.
    pub fn doubt(&mut self, height: usize) {
        let names: FxHashSet<&Name> = self.order[height..].iter().collect();
        for name in names {
            let count = self.order[height..]
                .iter()
                .filter(|defined| *defined == name)
                .count();
            self.textual
                .get_mut(name)
                .into_iter()
                .flatten()
                .rev()
                .take(count)
                .for_each(|definition| definition.is_conditional = true);
        }
    }

    /// The definitions of `name` in textual scope, and whether one is there under every `cfg`.
    pub fn textual(&self, name: &Name) -> (Vec<usize>, bool) {
        let mut found = Vec::new();
        for definition in self.textual.get(name).into_iter().flatten().rev() {
            found.push(definition.name_token);
            if !definition.is_conditional {
                return (found, true);
            }
        }
        (found, false)
    }

    /// What the call whose path ends at `name_token` means.
    pub fn callee(&self, tree: &Tree<'_>, name_token: usize, is_single: bool) -> Callee {
        let name = tree.tokens[name_token].name();
        if self.distrusted.contains(&name) {
            return Callee::Unknown;
        }
        let (definitions, is_certain) = if is_single {
            self.textual(&name)
        } else {
            (Vec::new(), false)
        };
        if !definitions.is_empty() {
            let may_be_foreign =
                known_macros::standard(&name).is_some() || self.survey.imports_unnamed_macros;
            return if is_certain || !may_be_foreign {
                Callee::Own {
                    definitions,
                    is_textual: true,
                }
            } else {
                Callee::Unknown
            };
        }
        if let Some(input) = known_macros::at(tree, name_token, self.survey) {
            return Callee::Known(name, input);
        }
        let original = match self.survey.aliases.get(&name) {
            Some(originals) if !self.by_path.contains_key(&name) => &originals[0],
            _ => &name,
        };
        match (self.by_path.get(original), known_macros::standard(original)) {
            (Some(definitions), _) => Callee::Own {
                definitions: definitions.clone(),
                is_textual: false,
            },
            (None, Some(input)) if *original != name => Callee::Known(original.clone(), input),
            _ => Callee::Unknown,
        }
    }
}
