//! What rustc reports about a program: the type of each expression and pattern, and the target of
//! each call. Only -O2 has it.

use crate::analysis::program::Program;
use crate::scan::standard_library;
use crate::syntax::NodeId;
use crate::text::number::INTEGERS;
use crate::text::token::{Extent, Tree};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syn::{Expr, UnOp};

/// One step that rustc takes for some tokens. `v.len()` has one for `v`, then one for its borrow.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// rustc's name for it: `Literal`, `Call`, `Borrow` and so on.
    pub kind: SmolStr,
    /// For a function, its generic arguments.
    pub ty: SmolStr,
    /// The full path of the function that the step names.
    pub function: Option<SmolStr>,
}

#[derive(Default)]
pub(crate) struct Reported {
    /// By [`bare`] tokens and by expansion, which is 0 outside macros.
    pub steps: FxHashMap<(Extent, u32), Vec<Step>>,
}

/// `extent` without the parentheses around it, which rustc counts as part of an expression.
pub(crate) fn bare(tree: &Tree<'_>, mut extent: Extent) -> Extent {
    while extent.len() > 2
        && tree.text(extent.start) == "("
        && tree.skip(extent.start) == extent.end
    {
        extent = extent.start + 1..extent.end - 1;
    }
    extent
}

impl Reported {
    pub fn at(&self, program: &Program<'_>, extent: Extent) -> &[Step] {
        self.steps
            .get(&(bare(&program.tree, extent), 0))
            .map_or(&[], Vec::as_slice)
    }

    /// The type of an expression before any coercion.
    pub fn type_of(&self, program: &Program<'_>, node: NodeId) -> Ty<'_> {
        let kinds: &[&str] = match program.expr(node) {
            Some(Expr::Paren(_)) => return self.type_of(program, node + 1),
            Some(Expr::Macro(_)) => {
                let name = program.call(node).and_then(|call| call.standard_name());
                return Ty(if name == Some("format") { STRING } else { "" });
            }
            Some(Expr::Closure(_)) => return Ty("fn"),
            Some(Expr::Call(_) | Expr::MethodCall(_)) => &["Call", "Adt"],
            Some(Expr::Index(_)) => &["Index", "Deref"],
            Some(Expr::Unary(unary)) if matches!(unary.op, UnOp::Deref(_)) => &["Deref"],
            _ => &[],
        };
        let steps = self.at(program, program.extent(node));
        let is_own = |step: &&Step| {
            step.function.is_none() && (kinds.is_empty() || kinds.contains(&step.kind.as_str()))
        };
        match steps.iter().find(is_own) {
            Some(step) => Ty(&step.ty),
            None if steps.iter().all(|step| step.function.is_none()) => Ty(""),
            None => Ty("fn"),
        }
    }

    /// The type of an expression after its place has borrowed or coerced it.
    pub fn adjusted_type_of(&self, program: &Program<'_>, node: NodeId) -> Ty<'_> {
        let steps = self.at(program, program.extent(node));
        let scope = steps.iter().find(|step| step.kind == "Scope");
        Ty(scope.map_or("", |step| &step.ty))
    }

    /// The function that a path, the name of a method, or an overloaded operator calls.
    pub fn callee(&self, program: &Program<'_>, extent: Extent) -> Option<&Step> {
        self.at(program, extent)
            .first()
            .filter(|step| step.function.is_some())
    }
}

impl Step {
    /// Whether it names a function of std, which may be the method of a trait.
    pub fn is_standard(&self) -> bool {
        let root = self
            .function
            .as_deref()
            .and_then(|path| path.split(':').next());
        root.is_some_and(|root| standard_library::CRATES.contains(&root))
    }
}

pub(crate) const STRING: &str = "std::string::String";

/// A type as rustc prints it, without lifetimes: `&mut std::vec::Vec<u8>`. Functions and closures are
/// `fn`. It is empty if it is not known, and then every question is answered with no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ty<'t>(pub &'t str);

/// The collections that can be iterated by reference, and that have `len`.
#[rustfmt::skip]
const COLLECTIONS: [&str; 7] =
    ["Vec", "VecDeque", "HashMap", "HashSet", "BTreeMap", "BTreeSet", "BinaryHeap"];

/// With the collections, std's types that change only through `&mut` and run no code of their own.
#[rustfmt::skip]
const DATA: [&str; 14] = [
    "Box", "Duration", "Option", "Ordering", "ParseFloatError", "ParseIntError", "Path", "PathBuf",
    "PhantomData", "RandomState", "Result", "Reverse", "String", "Utf8Error",
];

impl<'t> Ty<'t> {
    pub fn is_known(self) -> bool {
        !self.0.is_empty()
    }

    /// Whether it is std's type of this name, with any arguments.
    pub fn is(self, name: &str) -> bool {
        let path = self.0.split('<').next().unwrap_or_default();
        path.starts_with("std::") && path.rsplit("::").next() == Some(name)
    }

    pub fn is_integer(self) -> bool {
        INTEGERS.contains(&self.0)
    }

    pub fn is_unsigned(self) -> bool {
        self.is_integer() && self.0.starts_with('u')
    }

    pub fn is_float(self) -> bool {
        matches!(self.0, "f32" | "f64")
    }

    pub fn is_scalar(self) -> bool {
        self.is_integer() || self.is_float() || matches!(self.0, "bool" | "char")
    }

    /// Whether an integer type holds `value` on every target that has std.
    pub fn holds(self, value: u128) -> bool {
        let bits: u32 = self
            .0
            .get(1..)
            .and_then(|bits| bits.parse().ok())
            .unwrap_or(32);
        self.is_integer() && value <= u128::MAX >> (128 - bits + u32::from(!self.is_unsigned()))
    }

    /// What a `&` refers to.
    pub fn shared(self) -> Self {
        let inner = self.0.strip_prefix('&');
        Ty(inner
            .filter(|inner| !inner.starts_with("mut "))
            .unwrap_or(""))
    }

    /// What a `&mut` refers to.
    pub fn mutable(self) -> Self {
        Ty(self.0.strip_prefix("&mut ").unwrap_or(""))
    }

    /// The type behind any references.
    pub fn peeled(self) -> Self {
        match (self.shared(), self.mutable()) {
            (inner, _) | (_, inner) if inner.is_known() => inner.peeled(),
            _ => self,
        }
    }

    /// A `Vec`, an array or a slice.
    pub fn is_list(self) -> bool {
        self.is("Vec") || self.0.starts_with('[')
    }

    pub fn is_collection(self) -> bool {
        self.is_list() || COLLECTIONS.iter().any(|name| self.is(name))
    }

    /// One of std's ranges, adapters, or iterators over a slice or text.
    pub fn is_iterator(self) -> bool {
        [
            "std::iter::",
            "std::slice::",
            "std::str::",
            "std::ops::Range",
            "std::vec::IntoIter",
        ]
        .iter()
        .any(|start| self.0.starts_with(start))
    }

    /// Each path and word in it.
    pub fn parts(self) -> impl Iterator<Item = Ty<'t>> {
        self.0
            .split(|letter: char| !letter.is_alphanumeric() && !"_:#/".contains(letter))
            .filter(|word| *word != "mut" && word.starts_with(|first: char| !first.is_numeric()))
            .map(Ty)
    }

    /// Whether it is made of scalars, text and std's collections alone. Comparing, cloning, printing
    /// or dropping such a value runs no code of the program.
    pub fn is_data(self) -> bool {
        let is_data = |part: Ty<'_>| {
            part.is_scalar()
                || part.0 == "str"
                || part.is_collection()
                || DATA.iter().any(|name| part.is(name))
        };
        self.is_known() && !self.0.contains('*') && self.parts().all(is_data)
    }
}
