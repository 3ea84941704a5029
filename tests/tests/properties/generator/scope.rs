//! What each name means at a point of a generated program, so that the program is valid.

/// The pools are tiny, so names collide all the time. They hold short names too, which a
/// minifier must not capture, and the namespaces share spellings.
pub const VALUES: [&str; 6] = ["alpha", "beta", "gamma", "delta", "a", "b"];
pub const CONSTANTS: [&str; 3] = ["LIMIT", "STEP", "A"];

pub type Name = &'static str;

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Number,
    /// A function or closure of one number, and roughly how many steps a call takes.
    Callable {
        cost: usize,
    },
    /// It hides outer meanings but cannot be used here.
    Unusable,
}

#[derive(Clone)]
struct Value {
    name: Name,
    meaning: Meaning,
    is_local: bool,
}

#[derive(Clone)]
pub struct Macro {
    pub name: Name,
    /// A local of the place where the macro is defined.
    pub captured: Option<Name>,
}

#[derive(Clone, Default)]
pub struct Scope {
    values: Vec<Value>,
    pub macros: Vec<Macro>,
    pub labels: Vec<Name>,
    /// The finished modules, each with its functions and their costs.
    pub modules: Vec<(Name, Vec<(Name, usize)>)>,
}

impl Scope {
    pub fn bind_local(&mut self, name: Name, meaning: Meaning) {
        self.bind(name, meaning, true);
    }

    pub fn bind_item(&mut self, name: Name, meaning: Meaning) {
        // Items have no hygiene, so this one would take the place of a macro's local.
        self.macros.retain(|known| known.captured != Some(name));
        self.bind(name, meaning, false);
    }

    fn bind(&mut self, name: Name, meaning: Meaning, is_local: bool) {
        self.values.retain(|value| value.name != name);
        self.values.push(Value {
            name,
            meaning,
            is_local,
        });
    }

    pub fn with_number(&self, name: Name) -> Self {
        let mut scope = self.clone();
        scope.bind_local(name, Meaning::Number);
        scope
    }

    pub fn in_closure(&self, parameter: Name) -> Self {
        Self {
            labels: Vec::new(),
            ..self.with_number(parameter)
        }
    }

    /// A nested function still sees the outer locals, but it is an error to use them.
    pub fn in_function(&self, parameter: Name) -> Self {
        let mut scope = Self {
            labels: Vec::new(),
            macros: Vec::new(),
            ..self.clone()
        };
        scope.values.retain(|value| !value.is_local);
        scope.with_number(parameter)
    }

    pub fn numbers(&self) -> Vec<Name> {
        let numbers = self
            .values
            .iter()
            .filter(|value| value.meaning == Meaning::Number);
        numbers.map(|value| value.name).collect()
    }

    /// The name or path of everything that can be called, with its cost.
    pub fn callables(&self) -> Vec<(String, usize)> {
        let named = self.values.iter().filter_map(|value| match value.meaning {
            Meaning::Callable { cost } => Some((value.name.to_owned(), cost)),
            _ => None,
        });
        let by_path = self.modules.iter().flat_map(|(module, functions)| {
            (functions.iter()).map(move |(name, cost)| (format!("crate::{module}::{name}"), *cost))
        });
        named.chain(by_path).collect()
    }
}
