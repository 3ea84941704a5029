//! Other programs: finding the toolchain, and starting and stopping processes.

pub(crate) mod toolchain;

use std::io;
use std::process::{Command, Output, Stdio};

/// Runs a command to its end, with no input.
pub(crate) fn output(command: &mut Command) -> io::Result<Output> {
    command.stdin(Stdio::null()).output()
}
