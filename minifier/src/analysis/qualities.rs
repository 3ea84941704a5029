//! What follows from a type: whether its drop can show, whether it borrows, how large it is.

use crate::analysis::inference::std_types::{self, Holding};
use crate::analysis::inference::{self, Ty};
use crate::analysis::program::Program;
use crate::analysis::{definitions, scoping};
use crate::resolve::SymbolId;
use crate::scan::attributes;
use crate::syntax::NodeId;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Each is on the safe side where the type is not known.
#[derive(Clone, Copy)]
pub(crate) struct Qualities {
    /// Dropping it does nothing but free memory, and needs none of its borrows to be alive.
    pub drops_quietly: bool,
    pub is_copy: bool,
    /// It may own a collection, and so any amount of memory.
    pub may_own_collection: bool,
    pub may_borrow: bool,
    pub may_borrow_mutably: bool,
    /// It reaches no cell, raw pointer or closure, so only a `&mut` can change what it holds.
    pub is_plain: bool,
    /// It may reach a type of the program's own, whose `clone`, `cmp` or `fmt` can do anything.
    pub may_be_own: bool,
    /// An upper bound in bytes.
    pub size: Option<u64>,
}

/// The answers for the program's types that have no type arguments. `None` while one is worked out.
#[derive(Default)]
pub(crate) struct OwnQualities(RefCell<FxHashMap<SymbolId, Option<Qualities>>>);

const UNKNOWN: Qualities = Qualities {
    drops_quietly: false,
    is_copy: false,
    may_own_collection: true,
    may_borrow: true,
    may_borrow_mutably: true,
    is_plain: false,
    may_be_own: true,
    size: None,
};

const EMPTY: Qualities = Qualities {
    drops_quietly: true,
    is_copy: true,
    may_own_collection: false,
    may_borrow: false,
    may_borrow_mutably: false,
    is_plain: true,
    may_be_own: false,
    size: Some(0),
};

impl Qualities {
    /// Whether std's traits do nothing with it but read it.
    pub fn is_std_data(&self) -> bool {
        self.is_plain && !self.may_be_own
    }

    fn sized(self, size: u64) -> Self {
        Self {
            size: Some(size),
            ..self
        }
    }

    /// Those of a value that holds both.
    fn and(self, other: Self) -> Self {
        Self {
            drops_quietly: self.drops_quietly && other.drops_quietly,
            is_copy: self.is_copy && other.is_copy,
            may_own_collection: self.may_own_collection || other.may_own_collection,
            may_borrow: self.may_borrow || other.may_borrow,
            may_borrow_mutably: self.may_borrow_mutably || other.may_borrow_mutably,
            is_plain: self.is_plain && other.is_plain,
            may_be_own: self.may_be_own || other.may_be_own,
            size: self.size.zip(other.size).map(|(a, b)| a.saturating_add(b)),
        }
    }

    fn borrowed(self, is_mutable: bool) -> Self {
        Self {
            drops_quietly: true,
            is_copy: !is_mutable,
            may_own_collection: false,
            may_borrow: true,
            may_borrow_mutably: is_mutable,
            ..self.sized(16)
        }
    }
}

pub(crate) fn of_node(program: &Program<'_>, node: NodeId) -> Qualities {
    of(program, &inference::type_of(program, node))
}

pub(crate) fn of_variable(program: &Program<'_>, variable: SymbolId) -> Qualities {
    of(program, &inference::variable_type(program, variable))
}

pub(crate) fn of(program: &Program<'_>, ty: &Ty) -> Qualities {
    let parts = || {
        let each = ty.parts().iter().map(|part| of(program, part));
        each.fold(EMPTY, Qualities::and)
    };
    match ty {
        Ty::Unknown => UNKNOWN,
        Ty::Inert => Qualities {
            is_copy: false,
            ..UNKNOWN.borrowed(true)
        },
        Ty::Never => EMPTY,
        Ty::Number => EMPTY.sized(8),
        Ty::Primitive(name) => EMPTY.sized(primitive_size(name)),
        Ty::Tuple(_) | Ty::Slice(_) => parts(),
        Ty::Array(_, length) => {
            let element = parts();
            let size = element.size.zip(*length);
            Qualities {
                size: size.map(|(each, count)| each.saturating_mul(count)),
                ..element
            }
        }
        Ty::Reference { is_mutable, .. } => parts().borrowed(*is_mutable),
        Ty::RawPointer | Ty::Function => Qualities {
            is_plain: false,
            may_be_own: true,
            ..EMPTY.sized(16)
        },
        Ty::Closure(node) => of_closure(program, *node),
        Ty::Own(symbol, arguments) => of_own(program, ty, *symbol, arguments.is_empty()),
        Ty::Std("Iter", _) => {
            // It holds its second argument. Its items come from there, or from a closure.
            let item = of(program, &ty.part(0));
            Qualities {
                is_copy: false,
                ..of(program, &ty.part(1)).and(Qualities {
                    is_plain: item.is_plain,
                    may_be_own: item.may_be_own,
                    ..EMPTY.sized(48)
                })
            }
        }
        Ty::Std(name, _) => of_std(program, name, parts()),
    }
}

fn primitive_size(name: &str) -> u64 {
    match name {
        "bool" => 1,
        "char" => 4,
        _ => name[1..].parse().map_or(8, |bits: u64| bits / 8),
    }
}

fn of_std(program: &Program<'_>, name: &str, parts: Qualities) -> Qualities {
    let owning = Qualities {
        is_copy: false,
        ..parts
    };
    match std_types::named(name).map(|(_, holding)| holding) {
        Some(Holding::Copied) => parts.and(EMPTY.sized(16)),
        Some(Holding::InPlace) => owning.and(parts),
        // An `io::Error` may box any other error.
        Some(Holding::OnHeap) if name == "Error" => Qualities {
            drops_quietly: !definitions::any_type_may_implement(program, &["drop"]),
            is_plain: !definitions::any_type_may_implement(program, &["drop", "fmt"]),
            ..owning.sized(8)
        },
        Some(Holding::OnHeap) => Qualities {
            drops_quietly: parts.drops_quietly && !program.survey.has_allocator,
            may_own_collection: name != "String",
            ..owning.sized(48)
        },
        Some(Holding::Shared) => Qualities {
            drops_quietly: false,
            is_plain: false,
            ..owning.sized(16)
        },
        Some(Holding::Handle) => Qualities {
            is_plain: false,
            ..owning.sized(8)
        },
        None => UNKNOWN,
    }
}

/// A closure holds each variable that it names, or a borrow of it.
fn of_closure(program: &Program<'_>, closure: NodeId) -> Qualities {
    if scoping::holds_opaque(program, closure) {
        return UNKNOWN;
    }
    let captures = scoping::outer_mentions(program, closure).map(|mention| {
        let held = of(program, &mention.ty(program));
        held.and(held.borrowed(true))
    });
    Qualities {
        is_plain: false,
        may_be_own: true,
        ..captures.fold(EMPTY, Qualities::and)
    }
}

fn of_own(program: &Program<'_>, ty: &Ty, symbol: SymbolId, may_keep: bool) -> Qualities {
    let answers = &program.own_qualities().0;
    if let Some(&known) = answers.borrow().get(&symbol) {
        // A type that holds itself finds `None` here.
        return known.unwrap_or(UNKNOWN);
    }
    answers.borrow_mut().insert(symbol, None);
    let of_fields = |(_, fields): (usize, &syn::Fields)| {
        let types = fields
            .iter()
            .map(|field| inference::of_field(program, ty, field));
        types.fold(EMPTY, |all, field| all.and(of(program, &field)))
    };
    let layouts = inference::layouts(program, symbol).into_iter();
    let fields = layouts.map(of_fields).fold(EMPTY, |all, next| Qualities {
        size: all.size.zip(next.size).map(|(all, next)| all.max(next)),
        ..all.and(next)
    });
    let item = program.resolution.symbols[symbol].node;
    let qualities = Qualities {
        drops_quietly: fields.drops_quietly && !definitions::may_implement(program, symbol, "drop"),
        is_copy: fields.is_copy && derives_copy(program, item),
        may_be_own: true,
        ..fields.and(EMPTY.sized(8))
    };
    match may_keep {
        true => answers.borrow_mut().insert(symbol, Some(qualities)),
        false => answers.borrow_mut().remove(&symbol),
    };
    qualities
}

fn derives_copy(program: &Program<'_>, item: NodeId) -> bool {
    let tree = &program.tree;
    let mut lists = program
        .index
        .attributes(item)
        .filter(|&open| program.text(open + 1) == "derive");
    lists.any(|open| {
        let entries = attributes::arguments(tree, &tree.inside(open));
        entries
            .iter()
            .any(|entry| attributes::std_derive(tree, entry) == Some("Copy"))
    })
}

/// Whether autoderef on a value of this type only follows pointers. A `LazyCell` runs a closure.
pub(crate) fn derefs_quietly(program: &Program<'_>, ty: &Ty) -> bool {
    match ty.autoderef().last() {
        Some(Ty::Own(symbol, _)) => !definitions::may_implement(program, symbol, "deref"),
        Some(Ty::Unknown | Ty::Inert) => {
            let uses = |name: &str| program.definitions().uses_foreign(name);
            !definitions::any_type_may_implement(program, &["deref"])
                && !uses("LazyCell")
                && !uses("LazyLock")
        }
        _ => true,
    }
}
