//! Writes each number, string and character in its shortest form.

use crate::analysis::program::Program;
use crate::analysis::values;
use crate::edit::{Code, Edit, Edits};
use crate::syntax::Syntax;
use crate::text::literal;
use crate::text::number::Number;
use crate::text::token::Kind;
use syn::{Expr, Pat};

pub(crate) fn run(program: &Program<'_>, edits: &mut Edits) {
    for (node, _) in program.editable().filter(|(_, syntax)| {
        matches!(
            syntax,
            Syntax::Expr(Expr::Lit(_)) | Syntax::Pat(Pat::Lit(_))
        )
    }) {
        let at = program.extent(node).end - 1;
        let token = program.token(at);
        let shortest = match token.kind {
            _ if token.text.len() == 1 => None,
            Kind::Literal if token.is_number() && values::is_length(program, node) => {
                Number::parse(&token.text).map(|number| number.without_suffix().shortest())
            }
            Kind::Literal if token.is_number() => {
                Number::parse(&token.text).map(|number| number.shortest())
            }
            Kind::Literal if token.text.contains(['\\', '#']) || token.text.contains("r\"") => {
                literal::decode(&token.text)
                    .map(|(flavor, value)| literal::respell(flavor, &value, &token.text))
            }
            _ => None,
        };
        if let Some(shortest) = shortest.filter(|shortest| shortest.len() < token.text.len()) {
            edits.offer(program, Edit::replacing(at..at + 1, Code::new(&shortest)));
        }
    }
}
