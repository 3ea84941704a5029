//! Puts the value of a `const` in the place of its name.

mod chains;

use crate::analysis::precedence::Shape;
use crate::analysis::program::Program;
use crate::analysis::scoping;
use crate::analysis::values::{self, Constant};
use crate::edit::expression;
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Item, Type};

/// `const NAME: ty = value;`
struct Declaration {
    item: NodeId,
    symbol: SymbolId,
    ty: NodeId,
    value: NodeId,
}

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    let declarations: Vec<Declaration> = program
        .editable()
        .filter(|(_, syntax)| matches!(syntax, Syntax::Item(Item::Const(_))))
        .filter_map(|(item, _)| declaration(program, item))
        .collect();
    chains::settle(program, &declarations, edits);
    for declaration in &declarations {
        edits.offer_all(program, inline(program, declaration));
    }
}

fn declaration(program: &Program<'_>, item: NodeId) -> Option<Declaration> {
    if program.has_attributes(item) {
        return None;
    }
    let mut parts = program.index.children(item);
    Some(Declaration {
        item,
        symbol: *program.resolution.scopes.declared_by(item).first()?,
        ty: parts.find(|&part| matches!(program.syntax(part), Syntax::Type(_)))?,
        value: program.operands(item).next()?,
    })
}

fn inline(program: &Program<'_>, declaration: &Declaration) -> Option<Edit> {
    let &Declaration {
        item,
        symbol,
        ty,
        value,
    } = declaration;
    if program.uses(symbol).is_empty() || !program.is_alone(symbol) {
        return None;
    }
    match values::constant(program, value) {
        Some(constant) => with_constant(program, declaration, constant.with_type(program, ty)?),
        None => {
            Some(constructed_argument(program, symbol, ty, value)?.delete(program.extent(item)))
        }
    }
}

/// Removes the declaration, and puts `constant` at its uses.
fn with_constant(
    program: &Program<'_>,
    declaration: &Declaration,
    constant: Constant,
) -> Option<Edit> {
    let mut substitution = Substitution::new(program);
    substitution.replace_uses(declaration.symbol, &Replacement::Constant(constant))?;
    Some(
        substitution
            .finish()
            .delete(program.extent(declaration.item)),
    )
}

/// `const TICK: Duration = Duration::from_millis(9)`, used once as an argument. Such a call has the
/// same type in any place, and does nothing but give its value.
fn constructed_argument(
    program: &Program<'_>,
    symbol: SymbolId,
    ty: NodeId,
    value: NodeId,
) -> Option<Edit> {
    let [only] = program.uses(symbol) else {
        return None;
    };
    let (place, type_name, call) = (
        program.node_at(only.token),
        program.extent(ty),
        program.extent(value),
    );
    let is_constructor = matches!(program.syntax(ty), Syntax::Type(Type::Path(_)))
        && program
            .foreign(type_name.end - 1)
            .is_some_and(|path| path.join("::") == "std::time::Duration")
        && matches!(program.expr(value), Some(Expr::Call(_)))
        && program.foreign(call.start + type_name.len() - 1) == program.foreign(type_name.end - 1);
    let is_argument = matches!(
        program.expr(program.parent(place)),
        Some(Expr::Call(_) | Expr::MethodCall(_))
    ) && program.extent(place).len() == 1;
    let can_move = is_constructor
        && is_argument
        && program.is_editable(place)
        && scoping::can_move(program, value, place);
    can_move.then(|| expression::replace(program, place, Code::copy_of(program, call), Shape::ATOM))
}
