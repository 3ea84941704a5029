//! Under the `tiny` profile on x86-64 Linux, sets `cfg(tiny)` and links by `link.ld`.

use std::env;
use std::path::Path;

const LINKER_ARGUMENTS: [&str; 4] = [
    // No C library, and none of its start-up files.
    "-nostdlib",
    // No dynamic loader, and a fixed address, so nothing is left to relocate.
    "-static",
    "-no-pie",
    // Only the bytes that the script lists, without the linker's own headers and tables.
    "-Wl,--oformat=binary,--build-id=none,--no-eh-frame-hdr",
];

fn main() {
    println!("cargo::rustc-check-cfg=cfg(tiny)");
    println!("cargo::rerun-if-changed=link.ld");
    // A build script is not told the profile's name, but its output folder is named after it.
    let is_tiny: bool = variable("OPT_LEVEL") == "z"
        && Path::new(&variable("OUT_DIR"))
            .iter()
            .any(|folder| folder == "tiny");
    if !is_tiny || variable("TARGET") != "x86_64-unknown-linux-gnu" {
        return;
    }
    println!("cargo::rustc-cfg=tiny");
    let script: String = format!("-T{}/link.ld", variable("CARGO_MANIFEST_DIR"));
    for argument in LINKER_ARGUMENTS.into_iter().chain([script.as_str()]) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
