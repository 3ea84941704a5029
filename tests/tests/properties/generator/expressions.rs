//! Expressions. Each is an `i32` from 0 to 1008 that can stand as an operand.

use super::Generator;
use super::scope::Scope;

const MAX_CALL_COST: usize = 300;

impl Generator {
    pub(super) fn expression(&mut self, scope: &Scope, depth: usize) -> String {
        self.cost += 1;
        let compound = match (depth, self.random.u8(..12)) {
            (0, 0) | (1.., 0..=2) => self.call(scope, depth.saturating_sub(1)),
            (0, 1 | 2) | (1.., 3 | 4) => self.macro_call(scope, depth.saturating_sub(1)),
            (0, 3) => Some(self.literal()),
            (0, 4) => Some(format!("trace({})", self.expression(scope, 0))),
            (0, _) => None,
            (_, 5) => Some(format!("({})", self.mixture(scope, depth - 1))),
            (_, 6 | 7) => Some(format!("({})", self.block(scope, depth))),
            (_, 8) => Some(self.labelled_block(scope, depth)),
            _ => Some(self.binder(scope, depth - 1)),
        };
        compound.unwrap_or_else(|| self.pick(&scope.numbers()).to_owned())
    }

    /// It depends on both operands and on their order. It needs parentheses as an operand.
    pub(super) fn mixture(&mut self, scope: &Scope, depth: usize) -> String {
        let (left, right) = (self.expression(scope, depth), self.expression(scope, 0));
        match self.random.u8(..3) {
            0 => format!("({left} * 31 + {right}) % 1009"),
            1 => format!("(2000 - ({left} - {right})) % 1009"),
            _ => format!("(({left} ^ {right}) + ({right} << 1)) % 1009"),
        }
    }

    fn call(&mut self, scope: &Scope, depth: usize) -> Option<String> {
        let mut callables = scope.callables();
        callables.retain(|&(_, cost)| cost <= MAX_CALL_COST);
        let (callee, cost) = self.try_pick(&callables)?;
        self.cost += cost;
        Some(format!("{callee}({})", self.expression(scope, depth)))
    }

    fn macro_call(&mut self, scope: &Scope, depth: usize) -> Option<String> {
        let name = self.try_pick(&scope.macros)?.name;
        Some(format!("{name}!({})", self.expression(scope, depth)))
    }

    fn labelled_block(&mut self, scope: &Scope, depth: usize) -> String {
        let (label, mut inner) = (self.name(), scope.clone());
        inner.labels.push(label);
        format!("('{label}: {})", self.block(&inner, depth))
    }

    /// A form that binds a name in one of its parts and not in the others.
    fn binder(&mut self, scope: &Scope, depth: usize) -> String {
        let name = self.name();
        let (subject, outside) = (self.expression(scope, depth), self.expression(scope, 0));
        let inside = self.expression(&scope.in_closure(name), depth);
        match self.random.u8(..4) {
            0 => format!(
                "(match {subject} {{ {name} if {name} % 2 == 0 => {{ {inside} }}, _ => {outside}, }})"
            ),
            1 => {
                format!("(if let {name} @ 0..=500 = {subject} {{ {inside} }} else {{ {outside} }})")
            }
            2 => format!("Some({subject}).map_or({outside}, |{name}: i32| {{ {inside} }})"),
            _ => format!(
                "(if matches!({subject}, {name} if {inside} > 300) {{ {outside} }} else {{ 1 }})"
            ),
        }
    }
}
