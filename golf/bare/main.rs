//! Builds `golfed.rs`, which is the whole game. As a module and not the crate's root, it can be
//! exempt from rustfmt, and left out where it cannot link.

#![cfg_attr(tiny, no_std, no_main)]

#[cfg(tiny)]
#[rustfmt::skip]
#[allow(warnings)]
mod golfed;

#[cfg(not(tiny))]
fn main() -> std::process::ExitCode {
    eprintln!(
        "This is not the game. On x86-64 Linux, `scripts/play bare` plays it and \
         `cargo build --profile tiny --bin bare` builds it."
    );
    std::process::ExitCode::FAILURE
}
