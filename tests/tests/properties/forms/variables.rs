//! What may be done with each variable at a point of a program, so that rustc accepts the program.

use fastrand::Rng;

pub type Name = &'static str;

const COPY_TYPES: [Name; 4] = ["int", "size", "bool", "option"];

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Move,
    Change,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    /// An unfinished statement or a living reference reads it.
    Borrowed,
    /// An unfinished statement changes it.
    Changing,
    Moved,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    pub is_reference: bool,
    ty: Name,
    is_mutable: bool,
    is_used: bool,
    state: State,
}

#[derive(Clone, Default)]
pub struct Context {
    variables: Vec<Variable>,
    /// The variables below these heights may not be moved, and not be changed.
    movable_from: usize,
    changeable_from: usize,
    pub is_in_loop: bool,
    /// The type that a `return` takes here.
    pub result: Option<Name>,
    /// The borrows of the current statement outlast it.
    pub holds_borrows: bool,
}

impl Context {
    pub fn height(&self) -> usize {
        self.variables.len()
    }

    pub fn leave(&mut self, height: usize) {
        self.variables.truncate(height);
    }

    /// `mode` is `mut`, `ref` or nothing.
    pub fn declare(&mut self, name: Name, ty: Name, mode: &str) {
        self.variables.push(Variable {
            name,
            ty,
            is_reference: mode == "ref",
            is_mutable: mode == "mut",
            is_used: false,
            state: State::Free,
        });
    }

    pub fn forbid_moves(&mut self) {
        self.movable_from = self.height();
        // A `break` in a loop's condition would be that loop's.
        self.is_in_loop = false;
    }

    pub fn enter_closure(&mut self) {
        self.forbid_moves();
        self.changeable_from = self.height();
        self.result = None;
    }

    pub fn restore_limits(&mut self, outside: &Self) {
        self.movable_from = outside.movable_from;
        self.changeable_from = outside.changeable_from;
        self.is_in_loop = outside.is_in_loop;
        self.result = outside.result;
    }

    pub fn end_statement(&mut self, before: &Self) {
        if std::mem::take(&mut self.holds_borrows) {
            return;
        }
        for (index, variable) in self.variables.iter_mut().enumerate() {
            if variable.state != State::Moved {
                variable.state = before
                    .variables
                    .get(index)
                    .map_or(State::Free, |old| old.state);
            }
        }
    }

    pub fn newest_if_unused(&self) -> Option<usize> {
        let newest = self.height().checked_sub(1)?;
        (!self.is_used(newest)).then_some(newest)
    }

    pub fn is_used(&self, index: usize) -> bool {
        self.variables[index].is_used
    }

    /// Picks a variable that allows `access`, most often the newest, and notes the access.
    pub fn take(&mut self, ty: Name, access: Access, random: &mut Rng) -> Option<Variable> {
        let access = match access {
            Access::Move if COPY_TYPES.contains(&ty) => Access::Read,
            other => other,
        };
        let fitting: Vec<usize> = (0..self.height())
            .filter(|&index| self.variables[index].ty == ty && self.allows(index, access))
            .collect();
        let unused = fitting.iter().rev().find(|&&index| !self.is_used(index));
        let &index = match unused {
            Some(unused) if random.u8(..4) > 0 => unused,
            _ => random.choice(&fitting)?,
        };
        let variable = &mut self.variables[index];
        variable.is_used = true;
        variable.state = match access {
            Access::Read => State::Borrowed,
            Access::Move => State::Moved,
            Access::Change => State::Changing,
        };
        Some(variable.clone())
    }

    fn allows(&self, index: usize, access: Access) -> bool {
        let variable = &self.variables[index];
        let mut later = self.variables[index + 1..].iter();
        let is_free = variable.state == State::Free;
        later.all(|other| other.name != variable.name)
            && match access {
                Access::Read => is_free || variable.state == State::Borrowed,
                Access::Move => is_free && !variable.is_reference && index >= self.movable_from,
                Access::Change => is_free && variable.is_mutable && index >= self.changeable_from,
            }
    }
}
