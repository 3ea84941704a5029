//! Merges a run of `let`s into one that takes a tuple apart.

use crate::analysis::kinds;
use crate::analysis::program::Program;
use crate::analysis::statements::Let;
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::{scoping, types, values};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::{Role, SymbolId};
use crate::syntax::stream::id;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use syn::{Expr, Pat};

/// A longer tuple is slow to compile, and saves next to nothing more.
const LONGEST: usize = 64;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut recursive: FxHashMap<NodeId, bool> = FxHashMap::default();
    for (block, _) in program
        .editable()
        .filter(|(_, syntax)| matches!(syntax, Syntax::Block(block) if block.stmts.len() > 1))
    {
        // In a debug build a tuple takes its elements' room again, in every frame.
        let function = program
            .index
            .ancestors(block)
            .find(|&outer| program.index.nodes[outer].is_item())
            .unwrap_or(0);
        let is_recursive = *recursive
            .entry(function)
            .or_insert_with(|| names_itself(program, function));
        let is_small =
            |declaration: &Let| !is_recursive || values::is_arithmetic(program, declaration.value);
        let mut run = Run::default();
        for statement in program.index.children(block) {
            let candidate = Let::at(program, statement)
                .filter(is_small)
                .and_then(|declaration| Some((declaration, variables(program, &declaration)?)));
            if !candidate.as_ref().is_some_and(|(declaration, variables)| {
                run.accepts(program, declaration, variables)
            }) {
                std::mem::take(&mut run).merge(program, edits);
            }
            candidate
                .into_iter()
                .for_each(|(declaration, variables)| run.push(program, declaration, &variables));
        }
        run.merge(program, edits);
    }
}

fn names_itself(program: &Program<'_>, function: NodeId) -> bool {
    let mut rest = program
        .extent(function)
        .skip_while(|&at| program.text(at) != "fn")
        .skip(1);
    rest.next().is_some_and(|name| {
        rest.any(|at| program.text(at) == program.text(name) && program.text(at + 1) == "(")
    })
}

#[derive(Default)]
struct Run {
    lets: Vec<Let>,
    names: FxHashSet<Name>,
    /// The earliest place at which one of its variables is used.
    first_use: Option<usize>,
    /// The last value may hold a borrow that nothing needs. In a tuple it would last through the next.
    would_prolong_borrow: bool,
    /// A variable's drop may show. On an early exit it would come before a later value's temporaries.
    holds_noisy: bool,
}

/// The variables of a `let` that means the same as part of a tuple.
fn variables(program: &Program<'_>, declaration: &Let) -> Option<Vec<SymbolId>> {
    // A tuple takes all of its element, where a pattern takes only what it binds.
    let is_whole = matches!(
        program.syntax(declaration.pattern),
        Syntax::Pat(Pat::Ident(_))
    ) || !kinds::is_place(program, declaration.value);
    // Debug builds copy the element, which a huge one has no room for.
    let may_be_huge = program.survey.has_large_arrays
        && !matches!(
            program.expr(declaration.value),
            Some(
                Expr::Lit(_)
                    | Expr::Macro(_)
                    | Expr::Binary(_)
                    | Expr::Cast(_)
                    | Expr::Reference(_)
            )
        );
    (is_whole && !may_be_huge && !scoping::holds_opaque(program, declaration.statement))
        .then_some(())?;
    let parts = program
        .index
        .subtree(declaration.pattern)
        .filter(|&part| !matches!(program.syntax(part), Syntax::Pat(Pat::Tuple(_))));
    let variable = |part: NodeId| match program.syntax(part) {
        Syntax::Pat(Pat::Ident(pat)) if pat.by_ref.is_none() => program
            .own(id(pat.ident.span()))
            .filter(|&symbol| program.role(symbol) == Role::Variable),
        _ => None,
    };
    parts.map(variable).collect()
}

/// Whether evaluating `value` may stop half way. A panic shows only in a `Drop` of the program's own.
fn may_exit_visibly(program: &Program<'_>, value: NodeId) -> bool {
    program.survey.implements_drop
        || program.extent(value).any(|at| {
            matches!(
                program.text(at),
                "?" | "return" | "break" | "continue" | "await" | "!"
            )
        })
}

impl Run {
    fn accepts(&self, program: &Program<'_>, declaration: &Let, variables: &[SymbolId]) -> bool {
        let Some(last) = self.lets.last() else {
            return true;
        };
        self.lets.len() < LONGEST
            && self
                .first_use
                .is_none_or(|first| first >= program.extent(declaration.statement).end)
            && !variables.iter().any(|&variable| {
                self.names
                    .contains(&program.resolution.symbols[variable].name)
            })
            && !temporaries::leaves_temporaries(program, last.value, Temporaries::Noisy)
            && !temporaries::extends_temporary(program, declaration.value)
            && !self.would_prolong_borrow
            && !(self.holds_noisy
                && may_exit_visibly(program, declaration.value)
                && temporaries::leaves_temporaries(program, declaration.value, Temporaries::Noisy))
    }

    fn push(&mut self, program: &Program<'_>, declaration: Let, variables: &[SymbolId]) {
        let is_read = |&variable: &SymbolId| {
            let is_read_at = |token: usize| {
                (program.text(token + 1) != "=" || program.token(token + 1).joined)
                    && !program.tree.reads(token.saturating_sub(2), &["_", "="])
            };
            !program.uses(variable).is_empty()
                && (program
                    .uses(variable)
                    .iter()
                    .all(|occurrence| is_read_at(occurrence.token))
                    || types::holds_scalar(program, variable))
        };
        let may_borrow = || {
            !values::is_arithmetic(program, declaration.value)
                && (scoping::variables_in(program, declaration.value)
                    .next()
                    .is_some()
                    || program
                        .extent(declaration.value)
                        .any(|at| program.text(at) == "self"))
        };
        self.would_prolong_borrow = !variables.iter().all(is_read) && may_borrow();
        self.holds_noisy |= !variables
            .iter()
            .all(|&variable| types::variable_drops_quietly(program, variable));
        self.lets.push(declaration);
        self.names.extend(
            variables
                .iter()
                .map(|&variable| program.resolution.symbols[variable].name.clone()),
        );
        let uses = variables
            .iter()
            .filter_map(|&variable| program.uses(variable).first())
            .map(|occurrence| program.site(occurrence.token));
        self.first_use = uses.chain(self.first_use).min();
    }

    /// Merges all, or only the stretches with no annotation, whichever saves more.
    fn merge(self, program: &Program<'_>, edits: &mut Edits) {
        let Some(whole) = merged(program, &self.lets) else {
            return;
        };
        let parts: Vec<Edit> = self
            .lets
            .split(|declaration| declaration.ty.is_some())
            .filter_map(|part| merged(program, part))
            .collect();
        let is_whole_better =
            whole.saving(program) >= parts.iter().map(|part| part.saving(program).max(0)).sum();
        for edit in if is_whole_better { vec![whole] } else { parts } {
            edits.offer(program, edit);
        }
    }
}

/// The values stay where they are, so that other rewrites can work on them meanwhile.
fn merged(program: &Program<'_>, lets: &[Let]) -> Option<Edit> {
    let [first, .., last] = lets else { return None };
    let tuple = |parts: Vec<Code>| Code::separated(parts, ",").parenthesized();
    let mut head = Code::new("let").then(tuple(
        lets.iter()
            .map(|part| Code::copy_of(program, program.extent(part.pattern)))
            .collect(),
    ));
    if lets.iter().any(|part| part.ty.is_some()) {
        head = head.text(":").then(tuple(
            lets.iter()
                .map(|part| {
                    part.ty.map_or(Code::new("_"), |ty| {
                        Code::copy_of(program, program.extent(ty))
                    })
                })
                .collect(),
        ));
    }
    let start = Edit::replacing(
        program.extent(first.statement).start..program.extent(first.value).start,
        head.text("=("),
    );
    let joined = lets.windows(2).fold(start, |edit, pair| {
        edit.replace(
            program.extent(pair[0].value).end..program.extent(pair[1].value).start,
            Code::new(","),
        )
    });
    let end = program.extent(last.value).end;
    Some(joined.replace(end..end + 1, Code::new(");")))
}
