//! -O2 compiles under one configuration, but its result must hold under the others too.

use end_to_end::program::Program;
use halfkilo::Level;

fn printed_with(flags: &[&str], source: &str) -> String {
    let program = Program::new(source);
    let minified = program.minify(&program.options(Level::Typed)).unwrap();
    minified.run_with(flags).unwrap()
}

#[test]
fn a_branch_that_only_a_release_build_takes_keeps_its_suffix() {
    let source = r#"fn show(value: impl std::fmt::Display) { print!("{value}") }
        fn main() { if cfg!(debug_assertions) { show(1) } else { show(!0u8) } }"#;
    assert_eq!(printed_with(&["-O"], source), "255");
}

#[test]
fn code_under_another_cfg_keeps_its_members_and_derives() {
    let source = r#"#[derive(Clone)] struct Tally { total_count: u8 }
        fn main() {
            let tally: Tally = Tally { total_count: 4 };
            #[cfg(judge)] print!("{}", tally.clone().total_count);
            print!("{}", tally.total_count);
        }"#;
    assert_eq!(printed_with(&["--cfg=judge"], source), "44");
}
