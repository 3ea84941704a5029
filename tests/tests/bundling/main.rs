//! Bundles packages through the library, then compiles and runs the result.

mod build_scripts;
mod dependencies;
mod editions;
mod features;
mod fixture;
mod includes;
mod macros;
mod modules;
mod packages;
