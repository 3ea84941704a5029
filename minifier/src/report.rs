//! What a run gives back. Every size is in the [`Unit`](crate::Unit) of the options.

/// A minified program and the account of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Minified {
    /// The program.
    pub text: String,
    /// Its sizes, its names and any warnings.
    pub report: Report,
}

/// Where the bytes went. The lists from `passes` on are empty unless
/// [`Options::details`](crate::Options::details) is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The size of the source, over all its files.
    pub size_before: usize,
    /// The size of the result.
    pub size_after: usize,
    /// Steps that were left out or undone, and why.
    pub warnings: Vec<String>,
    /// The registry crates that the result of a package still refers to.
    pub needed_crates: Vec<String>,
    /// What each pass saved, in order. The savings add up to the difference of the two sizes.
    pub passes: Vec<Saving>,
    /// The result's size by item, largest first, under the original names.
    pub items: Vec<Share>,
    /// The result's size by kind of token, largest first.
    pub kinds: Vec<Share>,
    /// The names that changed, most used first.
    pub renamed: Vec<Renamed>,
    /// The program's own names that did not change, most costly first.
    pub kept: Vec<Kept>,
}

/// What one pass saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saving {
    /// The pass.
    pub pass: &'static str,
    /// Negative where a pass adds text, as bundling can.
    pub saved: isize,
}

/// A part of the result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Share {
    /// An item such as `fn main`, or a kind such as `strings`.
    pub name: String,
    /// Its size.
    pub size: usize,
}

/// A name that was shortened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Renamed {
    /// The name in the source.
    pub original: String,
    /// The name in the result.
    pub new: String,
    /// What it names, such as `function`.
    pub kind: &'static str,
    /// Where it is defined, as `file:line:column`.
    pub place: String,
    /// How often it stands in the result.
    pub uses: usize,
}

/// A name that was kept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kept {
    /// The name.
    pub name: String,
    /// What it names, such as `function`.
    pub kind: &'static str,
    /// Why it was kept.
    pub reason: &'static str,
    /// Where it is defined, as `file:line:column`.
    pub place: String,
    /// How much smaller the result would be with a one-letter name.
    pub cost: usize,
}
