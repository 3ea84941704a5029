//! The order of evaluation: what a statement does before it comes to one of its expressions.

use crate::analysis::effects::Effects;
use crate::analysis::inference::{self, Callee, Ty};
use crate::analysis::precedence::{Precedence, of_operator};
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::usage::{self, is_first_operand};
use crate::analysis::{kinds, qualities, scoping};
use crate::syntax::{NodeId, Syntax};
use syn::Expr;

/// Whether `value`, which runs just before the statement `from`, may run in the place of `node`
/// instead. `also_passed` is code after `node` that is to count as if it came first.
pub(crate) fn may_move(
    program: &Program<'_>,
    value: NodeId,
    from: NodeId,
    node: NodeId,
    also_passed: &[NodeId],
) -> Verdict {
    let statement = statement_holding(program, from, node).ok_or(Refusal::OtherForm)?;
    let operands = operands_before(program, node, statement)?;
    let mut passed = passed_statements(program, from, statement)
        .chain(operands)
        .chain(also_passed.iter().copied())
        .peekable();
    if passed.peek().is_none() {
        return Ok(());
    }
    let moved = Effects::of(program, value);
    passed.try_for_each(|earlier| {
        refuse_if(
            scoping::hides_names_of(program, earlier, value),
            Refusal::NameChanges,
        )?;
        let mut effects = Effects::of(program, earlier);
        if is_only_reserved(program, earlier) && !qualities::of_node(program, value).may_borrow {
            effects.count_writes_as_reads();
        }
        moved.may_pass(program, &effects)
    })
}

/// How many statements code may move past, which keeps the time linear.
const FURTHEST: usize = 12;

/// The statement that holds `node`: `from`, or one soon after it.
pub(crate) fn statement_holding(
    program: &Program<'_>,
    from: NodeId,
    node: NodeId,
) -> Option<NodeId> {
    let mut onward = kinds::statements_from(program, from).take(FURTHEST);
    onward.find(|&statement| program.index.subtree(statement).contains(&node))
}

fn passed_statements<'p>(
    program: &'p Program<'_>,
    from: NodeId,
    until: NodeId,
) -> impl Iterator<Item = NodeId> + 'p {
    kinds::statements_from(program, from).take_while(move |&earlier| earlier < until)
}

/// The operands that are evaluated before `node` in `statement`, if that evaluates it exactly once.
pub(crate) fn operands_before(
    program: &Program<'_>,
    node: NodeId,
    statement: NodeId,
) -> Verdict<Vec<NodeId>> {
    let mut earlier = Vec::new();
    for inner in program
        .index
        .ancestors(node)
        .take_while(|&inner| inner != statement)
    {
        let outer = program.parent(inner);
        require(is_run_once(program, inner), Refusal::NotRunOnce)?;
        // A format string borrows what it captures after the arguments are evaluated.
        let is_other =
            |&other: &NodeId| other != inner && !program.is_format_string_position(other);
        let others = program.operands(outer).filter(is_other);
        match runs_right_side_first(program, outer) {
            Some(true) => earlier.extend(others.filter(|&other| other > inner)),
            Some(false) => earlier.extend(others.take_while(|&other| other < inner)),
            None => earlier.extend(others),
        }
        refuse_if(earlier.len() > 4 * FURTHEST, Refusal::OtherForm)?;
    }
    Ok(earlier)
}

/// `a = b` evaluates `b` first. So does `a += b` for numbers, but not for other types.
fn runs_right_side_first(program: &Program<'_>, node: NodeId) -> Option<bool> {
    let is_scalar = |part: NodeId| inference::settled_type(program, part).is_scalar();
    match program.expr(node) {
        Some(Expr::Assign(_)) => Some(true),
        _ if kinds::is_assignment(program, node) => {
            program.operands(node).all(is_scalar).then_some(true)
        }
        _ => Some(false),
    }
}

/// Whether `node` is evaluated exactly once each time that its parent is.
fn is_run_once(program: &Program<'_>, node: NodeId) -> bool {
    let (holder, is_first) = (program.parent(node), is_first_operand(program, node));
    let is_once = match program.syntax(holder) {
        Syntax::Expr(Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_)) => is_first,
        Syntax::Expr(Expr::Binary(binary)) => {
            is_first || !matches!(of_operator(&binary.op), Precedence::And | Precedence::Or)
        }
        Syntax::Expr(
            Expr::Closure(_) | Expr::Async(_) | Expr::While(_) | Expr::Repeat(_) | Expr::Const(_),
        ) => false,
        Syntax::Expr(_) => true,
        Syntax::Stmt(_) => program
            .operands(holder)
            .next()
            .is_none_or(|first| first == node),
        Syntax::Call(_) => match program.call(holder).and_then(|call| call.standard()) {
            Some(("assert_eq" | "assert_ne", ..)) => program
                .operands(holder)
                .take(2)
                .any(|operand| operand == node),
            // `vec!` allocates first.
            Some(("vec", ..)) => !program.survey.has_allocator,
            Some((name, ..)) => {
                name.contains("print") || matches!(name, "format" | "write" | "writeln")
            }
            None => false,
        },
        _ => false,
    };
    is_once && !program.has_attributes(holder)
}

/// `v.push(v.len())` compiles, since the `&mut v` starts only with the call. That holds for a
/// receiver that is reached without `Deref` or indexing.
fn is_only_reserved(program: &Program<'_>, operand: NodeId) -> bool {
    let call = program.parent(operand);
    let is_direct = |part: NodeId| {
        matches!(program.expr(part), Some(Expr::Path(_) | Expr::Field(_)))
            && matches!(
                inference::type_of(program, part).without_references(),
                Ty::Own(..) | Ty::Tuple(_) | Ty::Std("Vec" | "String" | "VecDeque", _)
            )
    };
    let is_receiver = matches!(program.expr(call), Some(Expr::MethodCall(_)))
        && usage::of(program, operand) == usage::Usage::Mutated;
    is_receiver
        && program.index.subtree(operand).all(is_direct)
        && matches!(
            inference::callee(program, call),
            Callee::Own(_) | Callee::Std(_, Ty::Std(..))
        )
}
