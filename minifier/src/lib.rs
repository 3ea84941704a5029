//! A Rust source minifier.
