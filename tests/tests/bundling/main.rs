//! Bundles packages through the library, then compiles and runs the result.

mod dependencies;
mod editions;
mod features;
mod fixture;
mod includes;
mod macros;
mod modules;
mod packages;
