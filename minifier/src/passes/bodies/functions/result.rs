//! Writes the body so that it gives the function's result, with its type, by every way out.

use super::Inlining;
use super::parameters::{Bound, Parameter};
use crate::analysis::inference::{self, Ty};
use crate::analysis::precedence::Shape;
use crate::analysis::program::Program;
use crate::analysis::refusal::{Refusal, Verdict, refuse_if, require};
use crate::analysis::{context, expected, jumps, kinds, qualities, statements, types, unit};
use crate::edit::{Code, Edit, expression};
use crate::scan::versions;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Stmt};

pub(super) enum Form {
    /// `{ let p = a; body }`. Any `return` or `?` in it leaves the caller, which ends with the call.
    Block,
    /// `'a: { … break 'a value … }` for these `return`s.
    Labelled(Vec<NodeId>),
    /// `(|p: T| -> R { body })(a)`, in which `?` still works.
    Closure,
}

impl Form {
    pub fn of(
        program: &Program<'_>,
        inlining: &Inlining<'_>,
        parameters: &[Parameter],
    ) -> Verdict<Self> {
        let exits: Vec<NodeId> = jumps::leaving(program, inlining.body).collect();
        if exits.is_empty() || ends_caller(program, inlining) {
            return Ok(Self::Block);
        }
        let only_returns = exits
            .iter()
            .all(|&exit| matches!(program.expr(exit), Some(Expr::Return(_))));
        // A `break` with no label cannot leave a labelled block.
        let has_jump =
            |parameter: &Parameter| jumps::leaving(program, parameter.argument).next().is_some();
        if only_returns
            && program.settings.has_rust(versions::LABELLED_BLOCKS)
            && !parameters.iter().any(has_jump)
        {
            return Ok(Self::Labelled(exits));
        }
        // In `|text: &str| -> &str`, nothing says that the result borrows from `text`.
        let may_borrow = |ty: &Ty| qualities::of(program, ty).may_borrow;
        let is_tied = may_borrow(&inference::returned(program, inlining.signature))
            && parameters.iter().any(|parameter| may_borrow(&parameter.ty));
        refuse_if(
            is_tied || inlining.signature.generics.lifetimes().next().is_some(),
            Refusal::BorrowChanges,
        )?;
        Ok(Self::Closure)
    }

    /// The edit of the call. `inside` holds the changes to the body.
    pub fn write(
        &self,
        program: &Program<'_>,
        inlining: &Inlining<'_>,
        bound: Vec<Bound>,
        inside: Edit,
    ) -> Verdict<Edit> {
        match self {
            Self::Block => as_block(program, inlining, bound, inside),
            Self::Labelled(returns) => as_labelled_block(program, inlining, bound, inside, returns),
            Self::Closure => Ok(as_closure(program, inlining, bound, inside)),
        }
    }
}

/// Whether the call is the last thing that the caller does, and both have one result type.
fn ends_caller(program: &Program<'_>, inlining: &Inlining<'_>) -> bool {
    let (call, caller) = (inlining.call, context::body_owner(program, inlining.call));
    let Some(signature) = context::signature(program, caller) else {
        return false;
    };
    match (
        expected::result_of(program, inlining.item),
        expected::result_of(program, caller),
    ) {
        (Some(own), Some(callers)) => {
            expected::annotation_for(program, call) == Some(callers)
                && types::are_same(program, own, callers)
        }
        (None, None) => {
            let statement = program.parent(call);
            signature.asyncness.is_none()
                && matches!(program.syntax(statement), Syntax::Stmt(Stmt::Expr(..)))
                && program.parent(program.parent(statement)) == caller
                && statements::following(program, statement).is_none()
        }
        _ => false,
    }
}

/// The `let`s of the parameters, and the bytes of annotations in them.
fn declarations(bound: Vec<Bound>) -> (Code, usize) {
    let (mut code, mut annotations) = (Code::default(), 0);
    for parameter in bound {
        code = code.text("let").then(parameter.pattern);
        if !parameter.has_type_anyway {
            annotations += 1 + parameter.ty.size();
            code = code.text(":").then(parameter.ty);
        }
        code = code.text("=").then(parameter.value).text(";");
    }
    (code, annotations)
}

/// What later passes will take off: the braces, and at -O2 the annotations that prove needless.
fn expected_saving(program: &Program<'_>, annotations: usize) -> isize {
    1 + if program.expects_typed_pass() {
        annotations as isize
    } else {
        0
    }
}

/// How the function's result type is kept.
enum Typing {
    /// The outcomes have it by themselves, or the call's place asks for it. The edit guards that.
    Given(Edit),
    /// It needs `let result: Type = …; result`.
    Annotated(NodeId),
    Unit,
}

fn typing(program: &Program<'_>, inlining: &Inlining<'_>, returns: &[NodeId]) -> Typing {
    let written = expected::result_of(program, inlining.item);
    let Some(ty) = written.filter(|&ty| !types::of_annotation(program, ty).is_unit()) else {
        return Typing::Unit;
    };
    let is_same = |&other: &NodeId| types::are_same(program, other, ty);
    if let Some(other) = expected::annotation_for(program, inlining.call).filter(is_same) {
        return Typing::Given(Edit::default().guard(program.extent(other)));
    }
    let values = returns.iter().map(|&exit| program.operands(exit).next());
    let mut outcomes = values.chain([kinds::tail(program, inlining.body)]);
    let has_type = |value: NodeId| {
        expected::has_type_anyway(program, value, ty)
            && (expected::expects_nothing(program, inlining.call)
                || !expected::bends_to_expectation(program, value))
    };
    // A block that never ends fits any place, as the call did.
    match types::of_annotation(program, ty) == Ty::Never
        || outcomes.all(|value| value.is_some_and(has_type))
    {
        true => Typing::Given(Edit::default()),
        false => Typing::Annotated(ty),
    }
}

/// `let result: Type = value; result`.
fn annotated(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    ty: NodeId,
    value: Code,
) -> Verdict<(Code, usize)> {
    let name = program
        .placeholder('r', program.extent(ty).start)
        .ok_or(Refusal::NameChanges)?;
    let head = Code::new("let")
        .name(&name)
        .text(":")
        .then(inlining.type_code(program, ty))
        .text("=");
    let size = head.size() + 2;
    Ok((head.then(value).text(";").name(&name), size))
}

fn body_code(program: &Program<'_>, inlining: &Inlining<'_>, inside: Edit) -> (Code, isize) {
    inside.rendered(
        program,
        program.tree.inside(program.extent(inlining.body).start),
    )
}

fn as_block(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    bound: Vec<Bound>,
    mut inside: Edit,
) -> Verdict<Edit> {
    let (lets, mut annotations) = declarations(bound);
    let typing = typing(program, inlining, &[]);
    if let Typing::Annotated(ty) = typing {
        let tail = program.extent(kinds::tail(program, inlining.body).ok_or(Refusal::TypeChanges)?);
        let (in_tail, before) = inside.split_at(tail.start);
        let (value, bonus) = in_tail.rendered(program, tail.clone());
        let (code, size) = annotated(program, inlining, ty, value)?;
        inside = before.replace(tail, code).bonus(bonus);
        annotations += size;
    }
    let (body, bonus) = body_code(program, inlining, inside);
    let block = Code::new("{").then(lets).then(body).text("}");
    let edit = placed(program, inlining, typing, block, Shape::BLOCK)?;
    Ok(edit.bonus(bonus + expected_saving(program, annotations)))
}

fn as_labelled_block(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    bound: Vec<Bound>,
    inside: Edit,
    returns: &[NodeId],
) -> Verdict<Edit> {
    let name = program
        .placeholder('l', program.extent(inlining.body).start)
        .ok_or(Refusal::NameChanges)?;
    let label = format!("'{name}");
    let inside = returns.iter().fold(inside, |edit, &exit| {
        let start = program.extent(exit).start;
        edit.replace(start..start + 1, Code::new("break").text(&label))
    });
    // Each label will be two bytes long.
    let excess = ((label.len() - 2) * (returns.len() + 1)) as isize;
    let (lets, mut annotations) = declarations(bound);
    let (body, bonus) = body_code(program, inlining, inside);
    let mut block = Code::new(&label).text(":{").then(lets).then(body).text("}");
    let (typing, mut shape) = (typing(program, inlining, returns), Shape::LABELLED_BLOCK);
    if let Typing::Annotated(ty) = typing {
        let (code, size) = annotated(program, inlining, ty, block)?;
        (block, shape) = (Code::new("{").then(code).text("}"), Shape::BLOCK);
        annotations += size;
    }
    let edit = placed(program, inlining, typing, block, shape)?;
    Ok(edit.bonus(bonus + excess + expected_saving(program, annotations) - 1))
}

fn as_closure(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    bound: Vec<Bound>,
    inside: Edit,
) -> Edit {
    let (inputs, arguments): (Vec<Code>, Vec<Code>) = bound
        .into_iter()
        .map(|parameter| {
            (
                parameter.pattern.text(":").then(parameter.ty),
                parameter.value,
            )
        })
        .unzip();
    let output = match expected::result_of(program, inlining.item) {
        Some(ty) => Code::new("->").then(inlining.type_code(program, ty)),
        None => Code::default(),
    };
    let (body, bonus) = body_code(program, inlining, inside);
    let closure = Code::separated(inputs, ",").barred().then(output);
    let closure = closure.text("{").then(body).text("}").parenthesized();
    let call = closure.then(Code::separated(arguments, ",").parenthesized());
    expression::replace(program, inlining.call, call, Shape::ATOM).bonus(bonus)
}

/// Puts a block in the place of the call.
fn placed(
    program: &Program<'_>,
    inlining: &Inlining<'_>,
    typing: Typing,
    block: Code,
    shape: Shape,
) -> Verdict<Edit> {
    let (call, statement) = (inlining.call, program.parent(inlining.call));
    let in_place = |block: Code| expression::replace(program, call, block, shape);
    match typing {
        Typing::Given(relied_on) => return Ok(in_place(block).and(relied_on)),
        Typing::Annotated(_) => return Ok(in_place(block)),
        Typing::Unit => {}
    }
    // A block with no `;` after it must be `()`, as the body had to be.
    let has_semicolon = matches!(
        program.syntax(statement),
        Syntax::Stmt(Stmt::Expr(_, Some(_)))
    );
    let is_followed = statements::following(program, statement).is_some();
    if has_semicolon && (is_followed || unit::must_be_unit(program, program.parent(statement))) {
        let extent = program.extent(statement);
        return Ok(Edit::replacing(extent.clone(), block).guard_around(&extent));
    }
    require(
        unit::is_unit(program, inlining.body) || unit::must_be_unit(program, call),
        Refusal::TypeChanges,
    )?;
    Ok(in_place(block))
}
