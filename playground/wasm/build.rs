//! Makes room for deep syntax. The linker's own megabyte of stack ends at a few hundred levels.

const STACK_SIZE: usize = 32 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_SIZE}");
    }
}
