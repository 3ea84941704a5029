//! Valid programs whose values log their drops, borrows and conversions, put together from the forms
//! in `forms.txt`. A rewrite that moves an effect, or ends a borrow at another time, shows in what
//! they print or in an error of rustc's.

mod variables;

use end_to_end::program::Program;
use fastrand::Rng;
use halfkilo::Edition;
use std::sync::LazyLock;
use variables::{Access, Context, Name};

/// Few, so that they hide each other all the time.
const NAMES: [Name; 7] = ["alpha", "beta", "gamma", "delta", "omega", "a", "b"];

struct Form {
    kind: Name,
    code: &'static str,
    items: &'static str,
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms: Vec<Form> = Vec::new();
    for line in include_str!("forms.txt").lines() {
        if let Some(items) = line.strip_prefix("  where ") {
            forms.last_mut().unwrap().items = items;
        } else if let Some((kind, code)) = line.split_once(": ").filter(|_| !line.starts_with("//"))
        {
            forms.push(Form {
                kind,
                code,
                items: "",
            });
        }
    }
    forms
});

/// One use of a form.
struct Instance {
    names: [Name; 3],
    number: usize,
    /// The variable that `$(it)` repeats.
    changed: Name,
    /// How things stood before the form.
    outside: Context,
    depth: usize,
}

struct Generator {
    random: Rng,
    forms: Vec<&'static Form>,
    context: Context,
    items: Vec<String>,
    instances: usize,
}

pub fn program(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    // Each program has only some of the forms, so that rare ones meet. A kind's first is always there.
    let share = random.u8(2..7);
    let is_first = |at: usize| FORMS[..at].iter().all(|form| form.kind != FORMS[at].kind);
    let chosen = (0..FORMS.len()).filter(|&at| random.u8(..8) < share || is_first(at));
    let mut generator = Generator {
        forms: chosen.map(|at| &FORMS[at]).collect(),
        random,
        context: Context::default(),
        items: Vec::new(),
        instances: 0,
    };
    let (count, depth) = (generator.random.usize(4..10), generator.random.usize(2..4));
    let body = generator.statements(count, depth);
    let code = format!("{}fn main() {{\n{body}}}\n", generator.items.concat());
    let edition = [Edition::E2021, Edition::E2024][generator.random.usize(..2)];
    Program::new(with_support(code)).edition(edition)
}

fn with_support(mut code: String) -> String {
    let paragraphs: Vec<&str> = include_str!("support.txt").split("\n\n").collect();
    // A paragraph may need those above it.
    for paragraph in paragraphs[1..].iter().rev() {
        let (word, items) = paragraph["// ".len()..].split_once('\n').unwrap();
        if code.contains(word) {
            code = format!("{items}\n{code}");
        }
    }
    code
}

impl Generator {
    fn statements(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    /// Most rewrites are about a variable and its next use, so this looks for such a use.
    fn statement(&mut self, depth: usize) -> String {
        let unused = self.context.newest_if_unused();
        for tries_left in (0..self.random.usize(1..12)).rev() {
            let (before, items) = (self.context.clone(), self.items.len());
            let code = self.form("statement", depth);
            if tries_left == 0 || unused.is_none_or(|unused| self.context.is_used(unused)) {
                self.context.end_statement(&before);
                return code;
            }
            self.context = before;
            self.items.truncate(items);
        }
        unreachable!("the last try is taken")
    }

    /// Tries forms of this kind until one fits.
    fn form(&mut self, kind: Name, depth: usize) -> String {
        let mut forms = self.forms.clone();
        forms.retain(|form| form.kind == kind);
        self.random.shuffle(&mut forms);
        for form in forms {
            let (before, items) = (self.context.clone(), self.items.len());
            if let Some(code) = self.instantiate(form, depth) {
                return code;
            }
            self.context = before;
            self.items.truncate(items);
        }
        unreachable!("the first form of each kind always fits")
    }

    fn instantiate(&mut self, form: &Form, depth: usize) -> Option<String> {
        let mut names = NAMES;
        self.random.shuffle(&mut names);
        self.instances += 1;
        let mut instance = Instance {
            names: [names[0], names[1], names[2]],
            number: self.instances,
            changed: "",
            outside: self.context.clone(),
            depth,
        };
        let code = self.fill(form.code, &mut instance)?;
        self.context.restore_limits(&instance.outside);
        if !form.code.starts_with("let ") {
            self.context.leave(instance.outside.height());
        }
        let caller = std::mem::take(&mut self.context);
        instance.outside = Context::default();
        let items = self.fill(form.items, &mut instance);
        self.context = caller;
        self.items
            .extend(Some(items? + "\n").filter(|items| items.len() > 1));
        Some(code)
    }

    fn fill(&mut self, template: &'static str, instance: &mut Instance) -> Option<String> {
        let mut parts = template.split("$(");
        let mut code = parts.next()?.to_owned();
        for part in parts {
            let (hole, rest) = part.split_once(')').unwrap();
            if !self.note(hole, instance)? {
                code += &self.hole(hole, rest, instance)?;
            }
            code += rest;
        }
        Some(code)
    }

    /// Takes in a hole that gives no code, and says whether it is one. `None` if the form cannot be here.
    fn note(&mut self, hole: &'static str, instance: &Instance) -> Option<bool> {
        let context = &mut self.context;
        match hole.split_once(' ').unwrap_or((hole, "")) {
            ("in", "loop") => context.is_in_loop.then_some(())?,
            ("in", result) => (context.result == Some(result)).then_some(())?,
            ("returns", result) => context.result = Some(result),
            ("repeats", _) => context.forbid_moves(),
            ("closure", _) => context.enter_closure(),
            ("hold", _) => context.holds_borrows = true,
            ("end", _) => {
                context.leave(instance.outside.height());
                context.restore_limits(&instance.outside);
            }
            _ => {
                let Some((binding, ty)) = hole.split_once(": ") else {
                    return Some(false);
                };
                let (mode, letter) = binding.split_once(' ').unwrap_or(("", binding));
                context.declare(instance.name(letter), ty, mode);
            }
        }
        Some(true)
    }

    fn hole(&mut self, hole: Name, rest: &str, instance: &mut Instance) -> Option<String> {
        let deeper = instance.depth.checked_sub(1);
        if let Some(ty) = hole.strip_prefix("mut ") {
            instance.changed = self
                .context
                .take(ty, Access::Change, &mut self.random)?
                .name;
            return Some(instance.changed.to_owned());
        }
        if let Some(ty) = hole.strip_prefix('&') {
            return self.operand(ty, Access::Read, rest, deeper);
        }
        Some(match hole {
            "x" | "y" | "z" => instance.name(hole).to_owned(),
            "it" => instance.changed.to_owned(),
            "n" => self.random.u16(..1000).to_string(),
            "k" => instance.number.to_string(),
            "body" | "loop" => {
                let (height, in_loop) = (self.context.height(), self.context.is_in_loop);
                self.context.is_in_loop |= hole == "loop";
                let count = self.random.usize(1..4);
                let code = self.statements(count, deeper?);
                self.context.is_in_loop = in_loop;
                if rest.starts_with(" }") {
                    self.context.leave(height);
                }
                format!("\n{code}")
            }
            "result" => self.operand(self.context.result?, Access::Move, rest, deeper)?,
            ty => self.operand(ty, Access::Move, rest, deeper)?,
        })
    }

    fn operand(
        &mut self,
        ty: Name,
        access: Access,
        rest: &str,
        depth: Option<usize>,
    ) -> Option<String> {
        let wants_variable = depth.is_none() || self.random.u8(..4) > 0;
        let variable = wants_variable.then(|| self.context.take(ty, access, &mut self.random));
        Some(match variable.flatten() {
            Some(found) if found.is_reference && !rest.starts_with(['.', '[', '(']) => {
                format!("(*{})", found.name)
            }
            Some(found) => found.name.to_owned(),
            None => match depth {
                Some(depth) => self.form(ty, depth),
                None => self.instantiate(FORMS.iter().find(|form| form.kind == ty).unwrap(), 0)?,
            },
        })
    }
}

impl Instance {
    fn name(&self, letter: &str) -> Name {
        self.names["xyz".find(letter).unwrap()]
    }
}
