//! The root, its modules, and the items that a module or block can hold.

use super::Generator;
use super::scope::{CONSTANTS, Meaning, Name, Scope, VALUES};

const SUPPORT: &str = r#"
struct Pair { alpha: i32, beta: i32 }

fn trace(value: i32) -> i32 {
    println!("{}", value);
    value
}
"#;

impl Generator {
    pub(super) fn root(&mut self, depth: usize) -> String {
        let mut scope = Scope::default();
        let mut code = SUPPORT.to_owned() + &self.constants(&CONSTANTS, &mut scope);
        let (early, late) = {
            let mut names = self.names(&VALUES, 3);
            (names.split_off(names.len() / 2), names)
        };
        for name in &late {
            scope.bind_item(name, Meaning::Unusable);
        }
        code += &self.functions(&early, "", &mut scope, depth - 1).0.concat();
        for name in self.names(&VALUES, 2) {
            code += &self.module(name, &mut scope, depth - 1);
        }
        if let Some((module, functions)) = self.try_pick(&scope.modules) {
            code += &format!("use {module}::*;\n");
            // The root's own items hide what a glob brings.
            for (name, cost) in functions {
                if !early.contains(&name) && !late.contains(&name) {
                    scope.bind_item(name, Meaning::Callable { cost });
                }
            }
        }
        code += &self.functions(&late, "", &mut scope, depth - 1).0.concat();
        let [first, second] = [(); 2].map(|()| self.block(&scope, depth));
        code + &format!("fn main() {{\ntrace({first});\ntrace({second});\n}}\n")
    }

    fn module(&mut self, name: Name, outer: &mut Scope, depth: usize) -> String {
        let mut scope = outer.clone();
        let (constants, names) = (self.names(&CONSTANTS, 1), self.names(&VALUES, 3));
        let constants = self.constants(&constants, &mut scope);
        let (code, functions) = self.functions(&names, "pub ", &mut scope, depth);
        outer.modules.push((name, functions));
        format!(
            "mod {name} {{\nuse super::*;\n{constants}{}}}\n",
            code.concat()
        )
    }

    /// Items for a block that will also bind `locals`. They are in scope all through the block.
    pub(super) fn block_items(
        &mut self,
        locals: &[Name],
        scope: &mut Scope,
        depth: usize,
    ) -> Vec<String> {
        let module = self.try_pick(&scope.modules);
        match (self.random.u8(..8), module) {
            (0, Some((module, functions))) => {
                for (name, cost) in functions {
                    scope.bind_item(name, Meaning::Callable { cost });
                }
                vec![format!("use crate::{module}::*;\n")]
            }
            (1, Some((module, functions))) if !functions.is_empty() => {
                let ((name, cost), alias) = (self.pick(&functions), self.name());
                scope.bind_item(alias, Meaning::Callable { cost });
                vec![format!("use crate::{module}::{{{name} as {alias}}};\n")]
            }
            (2, _) => {
                let names = self.names(&CONSTANTS, 2);
                vec![self.constants(&names, scope)]
            }
            (3 | 4, _) => {
                let (name, parameter) = (self.name(), self.name());
                let mut inner = scope.clone();
                for hidden in locals.iter().chain([&name]) {
                    inner.bind_item(hidden, Meaning::Unusable);
                }
                let (code, cost) = self.function(name, parameter, &inner, depth);
                scope.bind_item(name, Meaning::Callable { cost });
                vec![code]
            }
            _ => Vec::new(),
        }
    }

    fn constants(&mut self, names: &[Name], scope: &mut Scope) -> String {
        let mut code = String::new();
        for name in names {
            scope.bind_item(name, Meaning::Number);
            let keyword = self.pick(&["const", "const", "static"]);
            code += &format!("{keyword} {name}: i32 = {};\n", self.literal());
        }
        code
    }

    /// Each may call only those before it, so there is no recursion.
    fn functions(
        &mut self,
        names: &[Name],
        visibility: &str,
        scope: &mut Scope,
        depth: usize,
    ) -> (Vec<String>, Vec<(Name, usize)>) {
        for name in names {
            scope.bind_item(name, Meaning::Unusable);
        }
        let define = |&name: &Name| {
            let parameter = self.name();
            let (code, cost) = self.function(name, parameter, scope, depth);
            scope.bind_item(name, Meaning::Callable { cost });
            (format!("{visibility}{code}"), (name, cost))
        };
        names.iter().map(define).unzip()
    }

    fn function(
        &mut self,
        name: Name,
        parameter: Name,
        scope: &Scope,
        depth: usize,
    ) -> (String, usize) {
        let scope = scope.in_function(parameter);
        self.costed(|this| {
            let body = match this.random.u8(..3) {
                0 => format!("{{\nreturn {};\n}}", this.expression(&scope, depth)),
                _ => this.block(&scope, depth),
            };
            format!("fn {name}({parameter}: i32) -> i32 {body}\n")
        })
    }
}
