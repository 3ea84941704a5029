//! Why a name stays.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reason {
    Requested,
    Main,
    Public,
    NoMain,
    Linked,
    Test,
    Unseen,
    Opaque,
    Quoted,
    MixedUse,
    Debug,
    TypeName,
    Marker,
    ModulePath,
    Foreign,
    Ambiguous,
    Member,
    Unfollowed,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Requested => "asked for with --keep",
            Self::Main => "the entry point",
            Self::Public => "part of the public API",
            Self::NoMain => "the file has no main, so code elsewhere may use it",
            Self::Linked => "the linker or the compiler knows it by name",
            Self::Test => "the test harness prints it",
            Self::Unseen => "code that cannot be seen may use any name",
            Self::Opaque => "in the input of an opaque macro",
            Self::Quoted => "a macro prints or matches its spelling",
            Self::MixedUse => "a macro also uses it as a name that cannot change",
            Self::Debug => "derived Debug can print it",
            Self::TypeName => "type_name can print it",
            Self::Marker => "the Debug text of a PhantomData or MaybeUninit can print it",
            Self::ModulePath => "module_path! can print it",
            Self::Foreign => "defined outside the program",
            Self::Ambiguous => "it may also mean something outside the program",
            Self::Member => "a member, which only -O2 can follow",
            Self::Unfollowed => "the compiler does not account for every use of it",
        }
    }
}
