//! Merges a run of `let`s into one that takes a tuple apart.

use crate::analysis::effects::Effects;
use crate::analysis::frames::Growth;
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::Let;
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::{
    borrows, call_graph, definitions, inference, kinds, qualities, scoping, types,
};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use crate::text::token::Name;
use rustc_hash::FxHashSet;
use syn::Pat;

/// A longer tuple is slow to compile, and saves next to nothing more.
const LONGEST: usize = 64;

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let mut growth = Growth::default();
    let blocks = program
        .editable()
        .filter(|(_, syntax)| matches!(syntax, Syntax::Block(block) if block.stmts.len() > 1));
    for (block, _) in blocks {
        let lets: Vec<Option<Let>> = program
            .index
            .children(block)
            .map(|statement| Let::at(program, statement))
            .collect();
        for stretch in lets
            .split(Option::is_none)
            .filter(|stretch| stretch.len() > 1)
        {
            let mut run = Run::default();
            for &declaration in stretch.iter().flatten() {
                if run.accepts(program, &declaration).is_err() {
                    std::mem::take(&mut run).merge(program, &mut growth, edits);
                }
                if let Ok(variables) = variables(program, &declaration) {
                    run.push(program, declaration, &variables);
                }
            }
            run.merge(program, &mut growth, edits);
        }
    }
}

#[derive(Default)]
struct Run {
    lets: Vec<Let>,
    variables: Vec<SymbolId>,
    names: FxHashSet<Name>,
    /// The earliest place at which one of its variables is used.
    first_use: Option<usize>,
}

/// The variables of a `let` that means the same as part of a tuple.
fn variables(program: &Program<'_>, declaration: &Let) -> Verdict<Vec<SymbolId>> {
    // `let (a, _) = pair` moves only `pair.0`, but a tuple would take all of `pair`.
    let is_whole = matches!(
        program.syntax(declaration.pattern),
        Syntax::Pat(Pat::Ident(_))
    );
    require(
        is_whole || !kinds::is_place(program, declaration.value),
        Refusal::OtherForm,
    )?;
    refuse_if(
        scoping::holds_opaque(program, declaration.statement),
        Refusal::Opaque,
    )?;
    let variables = declaration.variables(program).ok_or(Refusal::OtherForm)?;
    // At compile time, a tuple that holds a `Vec` cannot be taken apart.
    let has_destructor = || {
        variables
            .iter()
            .any(|&variable| !qualities::of_variable(program, variable).is_copy)
    };
    refuse_if(
        kinds::is_const_context(program, declaration.statement) && has_destructor(),
        Refusal::ConstContext,
    )?;
    Ok(variables)
}

/// In a debug build a tuple takes its elements' room again, unless it is a pair of scalars.
fn has_room(program: &Program<'_>, lets: &[Let], growth: &mut Growth) -> Verdict {
    let ty = |declaration: &Let| match declaration.ty {
        Some(ty) => types::of_annotation(program, ty),
        None => inference::type_of(program, declaration.value),
    };
    let is_pair = lets.len() == 2 && lets.iter().all(|part| ty(part).is_scalar());
    refuse_if(
        !is_pair && call_graph::may_recurse(program, lets[0].statement),
        Refusal::FrameGrows,
    )?;
    lets.iter()
        .try_for_each(|part| growth.add_value(program, part.statement, &ty(part)))
}

impl Run {
    fn accepts(&self, program: &Program<'_>, next: &Let) -> Verdict {
        let Some(last) = self.lets.last() else {
            return Ok(());
        };
        let is_independent = self
            .first_use
            .is_none_or(|first| first >= program.extent(next.statement).end);
        require(
            self.lets.len() < LONGEST && is_independent,
            Refusal::OtherForm,
        )?;
        let is_taken = |variable: &SymbolId| {
            self.names
                .contains(&program.resolution.symbols[*variable].name)
        };
        refuse_if(
            variables(program, next)?.iter().any(is_taken),
            Refusal::NameChanges,
        )?;
        // `let a = cell.borrow().len(); let b = cell.take();` would still hold the borrow.
        refuse_if(
            temporaries::leaves_temporaries(program, last.value, Temporaries::Noisy),
            Refusal::DropMoves,
        )?;
        refuse_if(
            temporaries::extends_temporary(program, next.value),
            Refusal::DropMoves,
        )?;
        refuse_if(prolongs_borrow(program, last), Refusal::BorrowChanges)?;
        refuse_if(
            self.reorders_drops_on_exit(program, next.value),
            Refusal::DropMoves,
        )
    }

    /// If `value` stops half way, the tuple's elements are dropped before its temporaries.
    fn reorders_drops_on_exit(&self, program: &Program<'_>, value: NodeId) -> bool {
        let is_noisy =
            |&variable: &SymbolId| !qualities::of_variable(program, variable).drops_quietly;
        let may_exit_visibly = || {
            let effects = Effects::of(program, value);
            effects.may_jump
                || (effects.may_stop() && definitions::own_type_may_implement(program, &["drop"]))
        };
        self.variables.iter().any(is_noisy)
            && temporaries::leaves_temporaries(program, value, Temporaries::Noisy)
            && may_exit_visibly()
    }

    fn push(&mut self, program: &Program<'_>, declaration: Let, variables: &[SymbolId]) {
        self.variables.extend(variables);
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
    fn merge(self, program: &Program<'_>, growth: &mut Growth, edits: &mut Edits) {
        let saving =
            |lets: &[Let]| merged(program, lets).map_or(0, |edit| edit.saving(program).max(0));
        let mut parts: Vec<&[Let]> = self
            .lets
            .split(|declaration| declaration.ty.is_some())
            .collect();
        if parts.len() > 1 && saving(&self.lets) >= parts.iter().map(|part| saving(part)).sum() {
            parts = vec![&self.lets];
        }
        for part in parts.into_iter().filter(|part| part.len() > 1) {
            if has_room(program, part, growth).is_ok() {
                edits.offer_all(program, merged(program, part));
                continue;
            }
            let pairs = part
                .chunks_exact(2)
                .filter(|pair| has_room(program, pair, growth).is_ok());
            edits.offer_all(program, pairs.filter_map(|pair| merged(program, pair)));
        }
    }
}

/// Whether the value of a `let` holds a borrow that is dead at once, but would last through the
/// next value in a tuple.
fn prolongs_borrow(program: &Program<'_>, declaration: &Let) -> bool {
    let is_dead = |&variable: &SymbolId| {
        qualities::of_variable(program, variable).may_borrow
            && !borrows::is_first_value_read(program, variable)
    };
    declaration.variables(program).iter().flatten().any(is_dead)
        && scoping::outer_mentions(program, declaration.value)
            .next()
            .is_some()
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
