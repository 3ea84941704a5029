//! Moves the value of a variable to its one use.

use super::{Binding, capture};
use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::precedence::{self, Precedence, Shape, of_operator};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::statements::{self, Let};
use crate::analysis::temporaries::{self, Temporaries};
use crate::analysis::usage::{self, Usage};
use crate::analysis::{
    borrows, context, expected, kinds, lints, order, qualities, scoping, types, values,
};
use crate::api::options::Edition;
use crate::edit::{Code, Edit, expression};
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Pat, Stmt};

/// A value and the place that it is to go to.
struct Move {
    declaration: Let,
    /// The variable's one use: a path, or a format string that captures it.
    target: NodeId,
    /// The statement after the `let`, and the one that holds the use.
    next: NodeId,
    statement: NodeId,
    is_capture: bool,
}

pub(super) fn inline(program: &Program<'_>, binding: &Binding) -> Verdict<Edit> {
    let (declaration, [only]) = (binding.declaration, program.uses(binding.variable)) else {
        return Err(Refusal::OtherForm);
    };
    let (target, value) = (program.node_at(only.token), declaration.value);
    require(
        program.is_editable(target) && !program.pins.is_spelled_out[only.token],
        Refusal::Opaque,
    )?;
    let next = statements::following(program, declaration.statement).ok_or(Refusal::OtherForm)?;
    let planned = Move {
        declaration,
        target,
        next,
        statement: order::statement_holding(program, next, target).ok_or(Refusal::OtherForm)?,
        is_capture: only.is_capture,
    };
    let position = match only.is_capture {
        true => capture::position(program, target, binding.variable)?,
        false => 0,
    };
    let later = program
        .operands(program.parent(target))
        .filter(|&later| later > target);
    // A place is borrowed until all the operands are there: `print!("{} {}", v[0], v.pop())`.
    let stays_borrowed =
        kinds::is_place(program, value) && planned.usage(program) == Usage::Borrowed;
    let also_passed: Vec<NodeId> = later
        .take(if stays_borrowed { usize::MAX } else { position })
        .collect();
    order::may_move(program, value, next, target, &also_passed)?;
    let relied_on = planned.keeps_type(program)?;
    planned.fits_place(program)?;
    planned.keeps_drops(program, binding)?;

    let code = Code::copy_of(program, program.extent(value));
    let edit = match program.shorthand_at(only.token) {
        _ if only.is_capture => {
            capture::as_argument(program, target, binding.variable, position, value)?
        }
        Some(_) => {
            let field = Code::new(program.text(only.token)).text(":");
            Edit::replacing(program.extent(target), field.then(code))
        }
        None => expression::replace(program, target, code, Shape::of(program, value)),
    };
    let passed = program.extent(next).start..program.extent(planned.statement).start;
    Ok(edit.and(relied_on).guard(passed))
}

impl Move {
    fn usage(&self, program: &Program<'_>) -> Usage {
        match self.is_capture {
            true => Usage::Borrowed,
            false => usage::of(program, self.target),
        }
    }

    /// Whether the value has the variable's type in its new place too. The edit guards the
    /// annotation that this rests on.
    fn keeps_type(&self, program: &Program<'_>) -> Verdict<Edit> {
        let Let { value, ty, .. } = self.declaration;
        let is_same = |other: &NodeId| ty.is_some_and(|ty| types::are_same(program, ty, *other));
        if let Some(other) = expected::annotation_for(program, self.target).filter(is_same) {
            return Ok(Edit::default().guard(program.extent(other)));
        }
        require(
            ty.is_none_or(|ty| expected::has_type_anyway(program, value, ty)),
            Refusal::TypeChanges,
        )?;
        // A closure takes its signature from its place, and `300 as u8` makes the literal a `u8`.
        let is_pliable = matches!(program.expr(value), Some(Expr::Closure(_)))
            || (values::is_cast(program, self.target)
                && !inference::settled_type(program, value).is_exact());
        let is_bent = || {
            !self.is_capture
                && !expected::expects_nothing(program, self.target)
                && expected::bends_to_expectation(program, value)
        };
        let is_block = program.expr(value).is_some_and(precedence::is_block_like);
        let is_coerced = is_block
            && expected::needs_deref_coercion(
                program,
                self.target,
                &inference::type_of(program, value),
            );
        refuse_if(is_pliable || is_coerced || is_bent(), Refusal::TypeChanges)?;
        Ok(Edit::default())
    }

    /// Whether the compiler and any macro take the value where they took the variable.
    fn fits_place(&self, program: &Program<'_>) -> Verdict {
        let value = self.declaration.value;
        refuse_if(scoping::holds_opaque(program, value), Refusal::Opaque)?;
        // `panic!(text)` prints the text as it is, and `panic!("{}")` does not.
        refuse_if(
            !self.is_capture && program.is_format_string_position(self.target),
            Refusal::Opaque,
        )?;
        let is_merged = values::merges_into_format(program, value)
            && match self.is_capture {
                true => !program.may_merge_format_pieces(self.target),
                false => values::shows_if_literal(program, self.target),
            };
        refuse_if(is_merged, Refusal::EffectsReordered)?;
        refuse_if(
            lints::is_watched_argument(program, value),
            Refusal::TripsLint,
        )?;
        require(
            context::fits_depth(program, value, self.target),
            Refusal::TooDeep,
        )?;
        // Under `#[fastout]`, a `print!` among the arguments of another borrows the buffer twice.
        let calls_macro = || {
            program
                .index
                .subtree(value)
                .any(|inner| program.call(inner).is_some())
        };
        refuse_if(
            program.is_wrapped(self.target) && calls_macro(),
            Refusal::Wrapped,
        )
    }

    /// Whether the value and its temporaries are dropped when they were, as far as can show.
    fn keeps_drops(&self, program: &Program<'_>, binding: &Binding) -> Verdict {
        let value = self.declaration.value;
        refuse_if(
            temporaries::extends_temporary(program, value),
            Refusal::DropMoves,
        )?;
        let is_result = kinds::tail(program, program.parent(self.statement)) == Some(self.target);
        let ends_temporaries = is_result && program.settings.is_at_least(Edition::E2024);
        let leaves_noisy = !ends_temporaries
            && temporaries::leaves_temporaries(program, value, Temporaries::Noisy);
        refuse_if(leaves_noisy, Refusal::DropMoves)?;
        if self.takes_value(program) {
            return Ok(());
        }
        // From here on the value is a temporary, which is dropped at the end of the statement.
        let is_borrowed = self.borrows_temporary(program)?;
        if kinds::is_place(program, value) {
            return require(self.may_borrow_place(program), Refusal::BorrowChanges);
        }
        if self.drops_at_same_point(program) {
            return Ok(());
        }
        require(
            qualities::of_variable(program, binding.variable).drops_quietly,
            Refusal::DropMoves,
        )?;
        let ends_in_time = || {
            self.is_capture || borrows::ends_with_temporary(program, self.target, self.statement)
        };
        require(!is_borrowed || ends_in_time(), Refusal::BorrowChanges)
    }

    /// Whether the use only moves or copies the variable, or goes through the reference in it.
    fn takes_value(&self, program: &Program<'_>) -> bool {
        let (holder, value) = (program.parent(self.target), self.declaration.value);
        let is_followed = || match inference::type_of(program, self.target) {
            // `let r = list[0]; f(&r.name); list.clear()` would keep `list` borrowed.
            _ if kinds::is_place(program, value) && types::variable(program, value).is_none() => {
                false
            }
            Ty::Reference { .. } if matches!(program.expr(holder), Some(Expr::MethodCall(_))) => {
                matches!(
                    inference::callee(program, holder),
                    Callee::Own(_) | Callee::Std(_, Ty::Std(..) | Ty::Slice(_) | Ty::Primitive(_))
                )
            }
            Ty::Reference { .. } => self.usage(program) == Usage::Projected,
            _ => false,
        };
        !self.is_capture
            && (self.usage(program) == Usage::Value
                || (!kinds::is_place(program, value) && is_followed()))
    }

    /// Whether the use borrows the temporary, and does not only take parts out of it.
    fn borrows_temporary(&self, program: &Program<'_>) -> Verdict<bool> {
        let place = usage::whole_place(program, self.target);
        let holder = program.parent(place);
        match (usage::of(program, place), program.syntax(holder)) {
            _ if self.is_capture => Ok(true),
            (Usage::Value, _) => Ok(false),
            // `f() += 1` is no assignment that Rust takes.
            (Usage::Assigned, _) | (Usage::Mutated, Syntax::Expr(Expr::Binary(_))) => {
                Err(Refusal::OtherForm)
            }
            (Usage::Matched, _) => match binds_by_reference(program, holder) {
                true => Err(Refusal::BorrowChanges),
                false => Ok(false),
            },
            (Usage::Unknown, Syntax::Expr(Expr::MethodCall(_)))
            | (Usage::Borrowed | Usage::Mutated, _) => Ok(true),
            _ => Err(Refusal::OtherForm),
        }
    }

    /// A scalar can be printed or compared where it lies: `let a = v[0]; a == 1`.
    fn may_borrow_place(&self, program: &Program<'_>) -> bool {
        let value = self.declaration.value;
        let only_reads = match program.syntax(program.parent(self.target)) {
            Syntax::Expr(Expr::Binary(binary)) => of_operator(&binary.op) == Precedence::Compare,
            syntax => matches!(syntax, Syntax::Call(_)),
        };
        // A field of a packed struct cannot be borrowed.
        let is_laid_out = |part: NodeId| match inference::type_of(program, part).autoderef().last()
        {
            Some(Ty::Own(owner, _)) => {
                let item = program.resolution.symbols[owner].node;
                program.index.has_attribute(&program.tree, item, &["repr"])
            }
            _ => false,
        };
        only_reads
            && self.usage(program) == Usage::Borrowed
            && inference::type_of(program, value).is_scalar()
            && kinds::is_variable_place(program, value)
            && !program.index.subtree(value).any(is_laid_out)
    }

    /// In a block's last statement, a temporary is dropped just when the variable would have been.
    /// Not so in `print!("{}", if a == b {…})`, where the condition drops it before the printing.
    fn drops_at_same_point(&self, program: &Program<'_>) -> bool {
        let is_last =
            self.statement == self.next && statements::following(program, self.next).is_none();
        let path = program.index.ancestors(self.target).skip(1);
        let mut path = path.take_while(|&outer| outer >= self.statement);
        let is_dropped_at_end = |outer: NodeId| match program.syntax(outer) {
            Syntax::Stmt(Stmt::Expr(Expr::Macro(_), _) | Stmt::Macro(_)) => true,
            Syntax::Stmt(statement) => matches!(statement, Stmt::Expr(_, Some(_))),
            Syntax::Call(_) => {
                program.extent(outer).start == program.extent(self.statement).start
                    && !temporaries::call_leaves_temporaries(program, outer, Temporaries::Noisy)
            }
            Syntax::Expr(Expr::Macro(_)) => outer == self.statement + 1,
            Syntax::Expr(expr) => matches!(
                expr,
                Expr::MethodCall(_)
                    | Expr::Call(_)
                    | Expr::Field(_)
                    | Expr::Reference(_)
                    | Expr::Paren(_)
            ),
            _ => false,
        };
        // An earlier temporary would now be dropped after this one.
        let is_harmless = |&earlier: &NodeId| {
            (kinds::is_variable_place(program, earlier)
                || matches!(program.expr(earlier), Some(Expr::Path(_)))
                    && usage::of(program, earlier) == Usage::Unknown
                || qualities::of_node(program, earlier).drops_quietly)
                && !temporaries::leaves_temporaries(program, earlier, Temporaries::Noisy)
        };
        let holder = program.parent(self.target);
        is_last
            && path.all(is_dropped_at_end)
            && order::operands_before(program, self.target, self.statement)
                .is_ok_and(|earlier| earlier.iter().all(is_harmless))
            && (!self.is_capture
                || program
                    .operands(holder)
                    .all(|argument| is_harmless(&argument)))
    }
}

/// Whether a pattern of the `match` or `let` at `holder` has a `ref`.
fn binds_by_reference(program: &Program<'_>, holder: NodeId) -> bool {
    program
        .index
        .subtree(holder)
        .any(|inner| match program.syntax(inner) {
            Syntax::Pat(Pat::Ident(binding)) => binding.by_ref.is_some(),
            Syntax::Pat(pattern) => matches!(pattern, Pat::Macro(_)),
            _ => false,
        })
}
