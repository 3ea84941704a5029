//! Puts the value of a `const` in the place of its name.

use crate::analysis::precedence::Shape;
use crate::analysis::program::Program;
use crate::analysis::{scoping, values};
use crate::edit::expression;
use crate::edit::substitution::{Replacement, Substitution};
use crate::edit::{Code, Edit, Edits};
use crate::resolve::SymbolId;
use crate::syntax::{NodeId, Syntax};
use syn::{Expr, Item, Type};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, syntax) in program.editable() {
        if matches!(syntax, Syntax::Item(Item::Const(_))) && !program.has_attributes(node) {
            edits.offer_all(program, inline(program, node));
        }
    }
}

fn inline(program: &Program<'_>, item: NodeId) -> Option<Edit> {
    let &symbol = program.resolution.scopes.declared_by(item).first()?;
    (!program.uses(symbol).is_empty() && program.is_alone(symbol)).then_some(())?;
    let value = program.operands(item).next()?;
    let ty = program
        .index
        .children(item)
        .find(|&child| matches!(program.syntax(child), Syntax::Type(_)))?;
    let uses = match values::constant(program, value) {
        Some(constant) => {
            let mut substitution = Substitution::new(program);
            substitution.replace_uses(
                symbol,
                &Replacement::Constant(constant.with_type(program, ty)?),
            )?;
            substitution.finish()
        }
        None => constructed_argument(program, symbol, ty, value)?,
    };
    Some(uses.delete(program.extent(item)))
}

/// `const X: T = T::new(..)`, used once as an argument. The call's type cannot depend on its place.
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
