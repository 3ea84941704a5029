//! Why a rewrite is not made. A fact is yes, no or unknown, and unknown refuses too.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The code is not of the form that the rewrite takes.
    OtherForm,
    /// A macro reads or writes these tokens, or a name in them must stay.
    Opaque,
    /// Another crate's attribute wraps the item: under `#[fastout]`, `print!` is another macro.
    Wrapped,
    /// A name would mean something else in the new place.
    NameChanges,
    /// Inference or a coercion could give another type.
    TypeChanges,
    /// The code would run not once, but never or many times.
    NotRunOnce,
    /// Two effects would change places.
    EffectsReordered,
    /// A variable would be read or written at another time.
    VariableConflict,
    /// A borrow would last too long, or its owner not long enough.
    BorrowChanges,
    /// A destructor that may show would run at another time.
    DropMoves,
    /// A collection would be freed later, which can break a judge's memory limit.
    MemoryHeldLonger,
    /// Two copies of a value would have one address, or the reverse.
    AddressChanges,
    /// A stack frame would grow where frames are large or many.
    FrameGrows,
    /// The new form is not allowed at compile time.
    ConstContext,
    /// What lives across an `await` decides whether a future is `Send`.
    AsyncContext,
    /// A lint that is an error by default could newly fire.
    TripsLint,
    /// The code would nest more deeply than compilers take well.
    TooDeep,
    /// The version of Rust that was asked for lacks the new form.
    RustTooOld,
}

pub(crate) type Verdict<T = ()> = Result<T, Refusal>;

pub(crate) fn require(holds: bool, otherwise: Refusal) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn refuse_if(holds: bool, refusal: Refusal) -> Verdict {
    require(!holds, refusal)
}
