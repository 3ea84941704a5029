//! Writes expressions, with the parentheses that their places need.

use super::{Code, Edit};
use crate::analysis::precedence::{Shape, needs_parentheses};
use crate::analysis::program::Program;
use crate::analysis::values::Constant;
use crate::syntax::NodeId;

/// Puts `code` in the place of the expression `node`, in parentheses if it needs them there.
pub(crate) fn replace(program: &Program<'_>, node: NodeId, code: Code, shape: Shape) -> Edit {
    let extent = program.extent(node);
    let is_wrapped = needs_parentheses(program, node, shape);
    Edit::replacing(
        extent.clone(),
        if is_wrapped {
            code.parenthesized()
        } else {
            code
        },
    )
    .guard_around(&extent)
}

impl Constant {
    pub fn code(&self, program: &Program<'_>, with_suffix: bool) -> Code {
        Code::new(self.operator).then(match &self.number {
            Some(number) if with_suffix => Code::new(&number.shortest()),
            Some(number) => Code::new(&number.without_suffix().shortest()),
            None => Code::copy_of(program, self.token..self.token + 1),
        })
    }
}
