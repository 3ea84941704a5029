//! A type, as far as it is known.

use crate::resolve::SymbolId;
use crate::scan::standard_library;
use crate::syntax::NodeId;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    Unknown,
    /// Not known, but small and with no destructor. It may borrow.
    Inert,
    Never,
    /// Some integer or float, like a literal with no suffix.
    Number,
    Primitive(&'static str),
    Tuple(Rc<[Ty]>),
    Array(Rc<Ty>, Option<u64>),
    Slice(Rc<Ty>),
    Reference {
        target: Rc<Ty>,
        is_mutable: bool,
    },
    RawPointer,
    /// A function or a pointer to one.
    Function,
    Closure(NodeId),
    /// A struct or enum of the program's, with its type arguments.
    Own(SymbolId, Rc<[Ty]>),
    /// One of [`super::std_types`]. All of std's iterators are `Iter<item, what it holds>`.
    Std(&'static str, Rc<[Ty]>),
}

#[rustfmt::skip]
const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

impl Ty {
    pub const BOOL: Self = Self::Primitive("bool");

    pub fn unit() -> Self {
        Self::Tuple(Rc::new([]))
    }

    pub fn primitive(name: &str) -> Option<Self> {
        let found = PRIMITIVES.into_iter().find(|primitive| *primitive == name);
        found.map(Self::Primitive)
    }

    pub fn std<const N: usize>(name: &'static str, parts: [Self; N]) -> Self {
        Self::Std(name, Rc::new(parts))
    }

    pub fn borrowed(self, is_mutable: bool) -> Self {
        Self::Reference {
            target: Rc::new(self),
            is_mutable,
        }
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Tuple(parts) if parts.is_empty())
    }

    pub fn is_number(&self) -> bool {
        match self {
            Self::Primitive(name) => standard_library::is_number_type(name),
            ty => *ty == Self::Number,
        }
    }

    /// A number, `bool` or `char`.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Number | Self::Primitive(_)) && *self != Self::Primitive("str")
    }

    /// Whether a value can turn into another type where that is expected, as `&String` to `&str`.
    pub fn may_coerce(&self) -> bool {
        !matches!(
            self,
            Self::Number | Self::Primitive(_) | Self::Tuple(_) | Self::Array(..) | Self::Own(..)
        ) && !matches!(self, Self::Std(name, _) if !matches!(*name, "Box" | "Rc" | "Arc"))
    }

    pub fn without_references(&self) -> &Self {
        match self {
            Self::Reference { target, .. } => target.without_references(),
            ty => ty,
        }
    }

    /// The types that it is written with, such as `u8` in `Vec<u8>`.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Tuple(parts) | Self::Own(_, parts) | Self::Std(_, parts) => parts,
            Self::Array(part, _) | Self::Slice(part) | Self::Reference { target: part, .. } => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    pub fn part(&self, position: usize) -> Self {
        self.parts().get(position).cloned().unwrap_or(Self::Unknown)
    }

    /// Whether it stands for one type only, lifetimes aside.
    pub fn is_exact(&self) -> bool {
        let is_named = match self {
            Self::Std(name, _) => *name != "Iter",
            Self::Array(_, length) => length.is_some(),
            Self::Primitive(_) | Self::Tuple(_) | Self::Slice(_) | Self::Own(..) => true,
            ty => matches!(ty, Self::Reference { .. }),
        };
        is_named && self.parts().iter().all(Self::is_exact)
    }

    /// What autoderef reaches next, where that is std's doing.
    pub fn dereferenced(&self) -> Option<Self> {
        match self {
            Self::Reference { .. } | Self::Std("Box" | "Rc" | "Arc", _) => Some(self.part(0)),
            Self::Std("Vec", _) | Self::Array(..) => Some(Self::Slice(Rc::new(self.part(0)))),
            Self::Std("String", _) => Some(Self::Primitive("str")),
            _ => None,
        }
    }

    pub fn autoderef(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::dereferenced)
    }

    /// What a `for` loop over it yields.
    pub fn item(&self) -> Self {
        let (owner, borrow) = match self {
            Self::Reference { target, is_mutable } => (&**target, Some(*is_mutable)),
            ty => (ty, None),
        };
        let lend = |ty: Self, may_change: bool| match borrow {
            Some(is_mutable) => ty.borrowed(is_mutable && may_change),
            None => ty,
        };
        match owner {
            Self::Std("Iter" | "Range" | "RangeInclusive" | "RangeFrom", _) => owner.part(0),
            Self::Std("Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "BinaryHeap" | "Option", _)
            | Self::Array(..)
            | Self::Slice(_) => lend(owner.part(0), true),
            Self::Std("HashMap" | "BTreeMap", _) => Self::Tuple(Rc::new([
                lend(owner.part(0), false),
                lend(owner.part(1), true),
            ])),
            _ => Self::Unknown,
        }
    }

    /// All that two descriptions of one type show together. `Unknown` if they disagree.
    pub fn merged(&self, other: &Self) -> Self {
        let parts = || {
            let pairs = self.parts().iter().zip(other.parts());
            pairs.map(|(left, right)| left.merged(right)).collect()
        };
        match (self, other) {
            (Self::Unknown | Self::Never, known) | (known, Self::Unknown | Self::Never) => {
                known.clone()
            }
            (Self::Number, known) | (known, Self::Number) if known.is_number() => known.clone(),
            _ if self.parts().len() != other.parts().len() => Self::Unknown,
            (Self::Tuple(_), Self::Tuple(_)) => Self::Tuple(parts()),
            (Self::Std(left, _), Self::Std(right, _)) if left == right => Self::Std(left, parts()),
            (Self::Own(left, _), Self::Own(right, _)) if left == right => Self::Own(*left, parts()),
            (Self::Array(left, length), Self::Array(right, other)) if length == other => {
                Self::Array(Rc::new(left.merged(right)), *length)
            }
            _ if self == other => self.clone(),
            _ => Self::Unknown,
        }
    }

    /// The type of an `if` whose branches have these two. A pointer may still be coerced.
    pub fn joined(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Never, ty) | (ty, Self::Never) => ty.clone(),
            _ if self == other => self.clone(),
            (Self::Unknown, ty) if ty.may_coerce() => Self::Unknown,
            (Self::Unknown, ty) => ty.clone(),
            (ty, _) if ty.may_coerce() => Self::Unknown,
            _ => self.merged(other),
        }
    }

    /// `let b = (a, a); let c = (b, b);` doubles a type each time, so large ones are forgotten.
    pub fn bounded(self) -> Self {
        fn fits(ty: &Ty, room: &mut usize) -> bool {
            *room = room.saturating_sub(1);
            *room > 0 && ty.parts().iter().all(|part| fits(part, room))
        }
        if fits(&self, &mut 96) {
            self
        } else {
            Self::Unknown
        }
    }
}
