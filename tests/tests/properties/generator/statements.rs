//! Blocks and their statements.

use super::Generator;
use super::scope::{CONSTANTS, Macro, Meaning, Name, Scope, VALUES};

impl Generator {
    pub(super) fn block(&mut self, outer: &Scope, depth: usize) -> String {
        let (mut scope, depth) = (outer.clone(), depth.saturating_sub(1));
        let locals: Vec<Name> = (0..self.random.usize(1..5)).map(|_| self.name()).collect();
        let items = match depth {
            0 => Vec::new(),
            _ => self.block_items(&locals, &mut scope, depth),
        };
        let mut lines = Vec::new();
        for local in locals {
            lines.push(self.binding(local, &mut scope, depth));
            lines.extend(self.effect(&mut scope, depth));
        }
        for item in items {
            lines.insert(self.random.usize(..=lines.len()), item);
        }
        format!("{{\n{}{}\n}}", lines.concat(), self.mixture(&scope, depth))
    }

    fn binding(&mut self, name: Name, scope: &mut Scope, depth: usize) -> String {
        let form = self.random.u8(..10);
        if form == 0 {
            let parameter = self.name();
            let inner = scope.in_closure(parameter);
            let (body, cost) = self.costed(|this| this.expression(&inner, depth));
            scope.bind_local(name, Meaning::Callable { cost });
            return format!("let {name} = |{parameter}: i32| {body};\n");
        }
        let value = self.expression(scope, depth);
        let (before, after) = (
            self.expression(scope, 0),
            self.expression(&scope.with_number(name), 0),
        );
        let field = self.pick(&["alpha", "beta"]);
        let pattern = if field == name && self.random.bool() {
            name.to_owned()
        } else {
            format!("{field}: {name}")
        };
        scope.bind_local(name, Meaning::Number);
        match form {
            1 => format!("let {name}: i32 = {value};\n"),
            2 => format!("let (_, {name}) = (trace({before}), {value});\n"),
            3 => {
                format!("let Some({name}) = Some({value}) else {{ panic!(\"{{}}\", {before}) }};\n")
            }
            4 => format!("let mut {name} = {value};\n{name} = ({name} * 2 + {after}) % 1009;\n"),
            5 => format!(
                "let Pair {{ {pattern}, .. }} = Pair {{ beta: {before}, alpha: {value} }};\n"
            ),
            _ => format!("let {name} = {value};\n"),
        }
    }

    fn effect(&mut self, scope: &mut Scope, depth: usize) -> Option<String> {
        let (first, second) = (self.pick(&scope.numbers()), self.pick(&scope.numbers()));
        Some(match self.random.u8(..12) {
            0 => format!(
                "println!(\"{{}} {{}}\", {first}, {});\n",
                self.expression(scope, depth)
            ),
            1 => format!("println!(\"{{{first}}} {{:>4}} {{0}}\", {second});\n"),
            2 => format!(
                "println!(\"{{{first}}} {{{0}}}\", {0} = {second});\n",
                self.name()
            ),
            3 | 4 => self.macro_definition(scope),
            5 => {
                let label = self.try_pick(&scope.labels)?;
                format!("if {first} % 3 == 0 {{ break '{label} {second}; }}\n")
            }
            6 => {
                let (counter, label) = (self.name(), self.name());
                let mut inner = scope.with_number(counter);
                inner.labels.retain(|&outer| outer != label);
                let (body, cost) = self.costed(|this| this.expression(&inner, depth));
                self.cost += 2 * cost;
                format!(
                    "'{label}: for {counter} in 0..3 {{\n\
                     if {counter} == 1 {{ continue '{label}; }}\ntrace({body});\n}}\n"
                )
            }
            _ => return None,
        })
    }

    /// The body's locals and label are hygienic; its constant is looked up at each call.
    fn macro_definition(&mut self, scope: &mut Scope) -> String {
        let [name, parameter, own, label] = [(); 4].map(|()| self.name());
        let locals: Vec<Name> = scope
            .numbers()
            .into_iter()
            .filter(|name| VALUES.contains(name))
            .collect();
        let (captured, constant) = (self.try_pick(&locals), self.pick(&CONSTANTS));
        scope.macros.retain(|known| known.name != name);
        scope.macros.push(Macro { name, captured });
        let captured = captured.unwrap_or("7");
        format!(
            "macro_rules! {name} {{\n(${parameter}:expr) => {{ '{label}: {{\n\
             let {own} = {captured} + {constant};\n\
             if {own} % 5 == 0 {{ break '{label} 5; }}\n\
             (${parameter} * 3 + {own}) % 1009\n}} }};\n}}\n"
        )
    }
}
