//! Integer constants that are worked out from others, as in `const AREA: u32 = SIDE * SIDE`.
//! A whole chain of them is settled at once, where inlining and folding would take two rounds a link.

use super::Declaration;
use crate::analysis::program::Program;
use crate::analysis::types;
use crate::analysis::values::{self, Constant};
use crate::edit::{Edit, Edits};
use crate::resolve::{Role, SymbolId};
use crate::syntax::NodeId;
use crate::text::number::Number;
use rustc_hash::FxHashMap;
use syn::{BinOp, Expr};

/// How deep the expression of one constant may be.
const DEPTH: usize = 32;

/// A constant whose value is known.
struct Link<'d> {
    declaration: &'d Declaration,
    number: Number,
    /// The constants that it names, once for each time.
    sources: Vec<SymbolId>,
}

pub(super) fn settle(program: &Program<'_>, declarations: &[Declaration], edits: &mut Edits) {
    let links = links(program, declarations);
    // How many uses of each constant are gone so far.
    let mut gone: FxHashMap<SymbolId, usize> = FxHashMap::default();
    for link in links.iter().rev() {
        let Declaration { symbol, item, .. } = *link.declaration;
        let uses = program.uses(symbol).len();
        let is_unused = program.is_alone(symbol) && gone.get(&symbol) == Some(&uses);
        let is_settled = if is_unused {
            edits.offer(program, Edit::deleting(program.extent(item)))
        } else {
            !link.sources.is_empty() && uses > 0 && fold(program, link, edits)
        };
        for &source in link.sources.iter().filter(|_| is_settled) {
            *gone.entry(source).or_default() += 1;
        }
    }
}

/// Puts the value at the uses if that pays, or else in the place of its expression.
fn fold(program: &Program<'_>, link: &Link<'_>, edits: &mut Edits) -> bool {
    let declaration = link.declaration;
    let constant = Constant {
        operator: "",
        token: program.extent(declaration.value).start,
        number: Some(link.number.clone()),
    };
    let is_only_user =
        |&&source: &&SymbolId| program.is_alone(source) && program.uses(source).len() == 1;
    let freed: isize = (link.sources.iter().filter(is_only_user))
        .map(|&source| program.extent(program.resolution.symbols[source].node))
        .map(|item| Edit::deleting(item).saving(program))
        .sum();
    let folded = Edit::replacing(
        program.extent(declaration.value),
        constant.code(program, false),
    );
    let inlined = super::with_constant(program, declaration, constant);
    let inlining = inlined.as_ref().map_or(0, |edit| edit.saving(program));
    match inlined {
        // It clashes if a use is in a constant that has just gone. Then it follows next round.
        Some(inlined) if inlining > folded.saving(program).max(0) => {
            edits.offer(program, inlined) || edits.take(folded)
        }
        _ => edits.offer(program, folded.bonus(freed)),
    }
}

/// The constants whose values are known, each after those that it names.
fn links<'d>(program: &Program<'_>, declarations: &'d [Declaration]) -> Vec<Link<'d>> {
    let sources = |declaration: &Declaration| -> Vec<SymbolId> {
        let tokens = program.extent(declaration.value);
        let symbols = tokens.filter_map(|token| program.own(token));
        symbols
            .filter(|&symbol| program.role(symbol) == Role::Const)
            .collect()
    };
    let mut missing: Vec<usize> = Vec::new();
    let mut users: FxHashMap<SymbolId, Vec<usize>> = FxHashMap::default();
    for (index, sources) in declarations.iter().map(sources).enumerate() {
        missing.push(sources.len());
        for source in sources {
            users.entry(source).or_default().push(index);
        }
    }
    let mut ready: Vec<usize> = (0..missing.len()).filter(|&at| missing[at] == 0).collect();
    let mut known: FxHashMap<SymbolId, u128> = FxHashMap::default();
    let mut links: Vec<Link<'d>> = Vec::new();
    while let Some(index) = ready.pop() {
        let declaration = &declarations[index];
        let Some((value, suffix)) = value_of(program, declaration, &known) else {
            continue;
        };
        known.insert(declaration.symbol, value);
        links.push(Link {
            declaration,
            number: Number::from_integer(value, suffix),
            sources: sources(declaration),
        });
        for &user in users.get(&declaration.symbol).into_iter().flatten() {
            missing[user] -= 1;
            ready.extend((missing[user] == 0).then_some(user));
        }
    }
    links
}

/// The value of a constant, and the name of its type.
fn value_of<'a>(
    program: &Program<'a>,
    declaration: &Declaration,
    known: &FxHashMap<SymbolId, u128>,
) -> Option<(u128, &'a str)> {
    let ty = types::primitive(program, declaration.ty)?;
    // A `usize` may have only 32 bits.
    let bits: u32 = match ty.strip_prefix(['i', 'u'])? {
        "size" => 32,
        bits => bits.parse().ok()?,
    };
    let largest = u128::MAX >> (128 - bits + u32::from(ty.starts_with('i')));
    let value = evaluate(program, declaration.value, largest, known, DEPTH)?;
    Some((value, ty))
}

/// The value of `node`, if each step of it lies between zero and `largest`.
fn evaluate(
    program: &Program<'_>,
    node: NodeId,
    largest: u128,
    known: &FxHashMap<SymbolId, u128>,
    depth: usize,
) -> Option<u128> {
    let depth = depth.checked_sub(1)?;
    let operand = |position: usize| {
        let operand = program.operands(node).nth(position)?;
        evaluate(program, operand, largest, known, depth)
    };
    let value = match program.expr(node)? {
        Expr::Lit(_) => values::constant(program, node)?.number?.integer()?,
        Expr::Path(_) => *known.get(&program.own(program.extent(node).end - 1)?)?,
        Expr::Paren(_) => operand(0)?,
        // `(A + B) as u64` is worked out in another type, and `A as u8 as u64` may cut `A` short.
        Expr::Cast(cast) if matches!(*cast.expr, Expr::Path(_)) => operand(0)?,
        // The count of a shift has a type of its own, so it must be plain.
        Expr::Binary(binary) if is_shift(&binary.op) && !is_plain(&binary.right) => return None,
        Expr::Binary(binary) => apply(&binary.op, operand(0)?, operand(1)?)?,
        _ => return None,
    };
    (value <= largest).then_some(value)
}

fn apply(operator: &BinOp, left: u128, right: u128) -> Option<u128> {
    match operator {
        BinOp::Add(_) => left.checked_add(right),
        BinOp::Sub(_) => left.checked_sub(right),
        BinOp::Mul(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Rem(_) => left.checked_rem(right),
        BinOp::BitAnd(_) => Some(left & right),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitXor(_) => Some(left ^ right),
        BinOp::Shl(_) => left.checked_mul(1u128.checked_shl(right.try_into().ok()?)?),
        BinOp::Shr(_) => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

fn is_shift(operator: &BinOp) -> bool {
    matches!(operator, BinOp::Shl(_) | BinOp::Shr(_))
}

fn is_plain(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(_) | Expr::Path(_))
}
