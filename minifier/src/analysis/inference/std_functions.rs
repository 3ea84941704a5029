//! Reads `std_functions.txt`.

use super::{Ty, std_types};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::LazyLock;

/// How a method takes its receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Receiver {
    Value,
    Shared,
    Mutable,
}

#[derive(Clone, Copy)]
pub(crate) struct StdFunction {
    pub receiver: Option<Receiver>,
    pub may_panic: bool,
    /// It calls trait methods or destructors of the types involved.
    pub runs_traits: bool,
    pub does_anything: bool,
    result: &'static str,
}

/// By owner, name and number of arguments.
type Table = FxHashMap<(&'static str, &'static str, usize), StdFunction>;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for line in include_str!("std_functions.txt").lines() {
        let cells: Vec<&str> = line.split(" | ").collect();
        let [owners, receiver, names, count, result, effects] = cells[..] else {
            continue;
        };
        let function = StdFunction {
            receiver: match receiver {
                "self" => Some(Receiver::Value),
                "&self" => Some(Receiver::Shared),
                "&mut" => Some(Receiver::Mutable),
                _ => None,
            },
            may_panic: effects.contains("panic"),
            runs_traits: effects.contains("traits"),
            does_anything: effects == "any",
            result,
        };
        let count: usize = count.parse().expect("the table gives a number");
        for owner in owners.split(' ') {
            table.extend(
                names
                    .split(' ')
                    .map(|name| ((owner, name, count), function)),
            );
        }
    }
    table
});

pub(super) fn find(owner: &str, name: &str, arguments: usize) -> Option<StdFunction> {
    let table: &FxHashMap<(&str, &str, usize), StdFunction> = &TABLE;
    table.get(&(owner, name, arguments)).copied()
}

/// What the table calls the owner `ty`.
pub(super) fn owner_name(ty: &Ty) -> Option<&'static str> {
    match ty {
        _ if ty.is_number() => Some("number"),
        Ty::Primitive(name) | Ty::Std(name, _) => Some(name),
        Ty::Slice(_) => Some("slice"),
        _ => None,
    }
}

impl StdFunction {
    /// The type of the result. `letter` gives the types of `A`, `R` and `F`.
    pub(super) fn result(&self, owner: &Ty, letter: &dyn Fn(&str) -> Ty) -> Ty {
        let mut reader = ResultReader {
            rest: self.result,
            owner,
            letter,
        };
        reader.read()
    }
}

struct ResultReader<'r> {
    rest: &'static str,
    owner: &'r Ty,
    letter: &'r dyn Fn(&str) -> Ty,
}

impl ResultReader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn list(&mut self, end: &str) -> Rc<[Ty]> {
        let mut parts = Vec::new();
        while !self.eat(end) {
            parts.push(self.read());
            self.eat(",");
        }
        parts.into()
    }

    fn read(&mut self) -> Ty {
        if self.eat("&") {
            let is_mutable = self.eat("mut ");
            return self.read().borrowed(is_mutable);
        } else if self.eat("*") {
            return self.read().part(0);
        } else if self.eat("(") {
            return Ty::Tuple(self.list(")"));
        } else if self.eat("[") {
            return Ty::Slice(Rc::new(self.list("]")[0].clone()));
        }
        let end = self.rest.find(['<', '>', ',', ')', ']']);
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let parts = if self.eat("<") {
            self.list(">")
        } else {
            Rc::new([])
        };
        match word {
            "_" => Ty::Unknown,
            "~" => Ty::Inert,
            "!" => Ty::Never,
            "Self" => self.owner.clone(),
            "T" => self.owner.part(0),
            "U" => self.owner.part(1),
            "I" => (self.letter)("A").item(),
            "A" | "R" | "F" => (self.letter)(word),
            _ => Ty::primitive(word)
                .or_else(|| Some(Ty::Std(std_types::named(word)?.0, parts)))
                .expect("the table names known types"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_can_be_read() {
        let rows = include_str!("std_functions.txt")
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        for row in rows {
            assert_eq!(row.split(" | ").count(), 6, "{row}");
        }
        let owner = Ty::std("Vec", [Ty::BOOL]);
        for function in TABLE.values() {
            function.result(&owner, &|_| Ty::Number);
        }
        let pop = find("Vec", "pop", 0).unwrap();
        assert_eq!(
            pop.result(&owner, &|_| Ty::Unknown),
            Ty::std("Option", [Ty::BOOL])
        );
    }
}
