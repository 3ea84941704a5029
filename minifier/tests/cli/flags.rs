//! Each flag reaches the library, and wrong usage is refused.

use crate::{Folder, MINIFIED, SOURCE, assert_holds, halfkilo};

const NAMED: &str = "
fn first_name(n: u8) -> u8 { if n > 0 { second_name(n - 1) } else { first_name(1) } }
fn second_name(n: u8) -> u8 { if n > 0 { third_name(n - 1) } else { second_name(1) } }
fn third_name(n: u8) -> u8 { if n > 0 { first_name(n - 1) } else { third_name(1) } }
fn main() { first_name(3); }";

#[test]
fn it_reads_a_file_or_standard_input_and_adds_no_newline() {
    assert_eq!(Folder::new().run("main.rs").text(), MINIFIED);
    for arguments in ["", "-", "-o -"] {
        assert_eq!(halfkilo(arguments, SOURCE).text(), MINIFIED);
    }
}

#[test]
fn the_level_is_1_unless_given_and_the_last_one_counts() {
    assert_holds(&halfkilo("-O0", NAMED).text(), "first_name");
    let default = halfkilo("", NAMED).text();
    assert!(!default.contains("_name"), "{default}");
    assert_eq!(halfkilo("-O0 -O1", NAMED).text(), default);
}

#[test]
fn keep_repeats_and_takes_lists() {
    let listed = halfkilo("--keep first_name,third_name", NAMED).text();
    let kept = ["first_name", "second_name", "third_name"].map(|name| listed.contains(name));
    assert_eq!(kept, [true, false, true], "{listed}");
    assert_eq!(
        halfkilo("--keep first_name --keep third_name", NAMED).text(),
        listed
    );
}

#[test]
fn skip_repeats_and_takes_lists() {
    assert_holds(&halfkilo("--skip names", NAMED).text(), "second_name");
    let passes: Vec<&str> = halfkilo::passes().map(|(name, _)| name).collect();
    assert_eq!(
        halfkilo(&format!("--skip {}", passes.join(",")), NAMED).text(),
        halfkilo(&format!("--skip {}", passes.join(" --skip ")), NAMED).text()
    );
}

#[test]
fn each_switch_keeps_what_it_names() {
    let source = r#"
        // Copyright the authors
        pub fn offered() {}
        #[test] fn checked() {}
        fn main() { print!("\x1b[H"); }"#;
    let plain = halfkilo("", source).text();
    for (flag, kept) in [
        ("--lib", "offered"),
        ("--keep-tests", "#[test]"),
        ("--keep-license", "Copyright the authors"),
        ("--raw-controls", "\x1b[H"),
    ] {
        assert!(!plain.contains(kept), "{plain}");
        assert_holds(&halfkilo(flag, source).text(), kept);
    }
}

#[test]
fn the_edition_unlocks_its_rewrites() {
    let source = r#"fn main() { let n = std::env::args().count(); panic!("{} {}", n, n); }"#;
    assert_holds(
        &halfkilo("--edition 2021", source).text(),
        "panic!(\"{a} {a}\")",
    );
    assert_holds(
        &halfkilo("--edition 2018", source).text(),
        "panic!(\"{} {}\",",
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for (arguments, part) in [
        ("--skip nmaes", "names"),
        ("-O4", "0, 1, 2, 3"),
        ("-O3", "--cases"),
        ("-O3 --cases . --readable", "up to -O2"),
        ("--rust-version newest", "1.70"),
        ("--edition 2020", "2021"),
        ("--unit words", "utf16"),
        ("--budget lots", "--budget"),
        ("--lib --bin game", "cannot be used with"),
        ("one.rs two.rs", "two.rs"),
        ("--stast", "--stats"),
        ("--unit \x1b[2J", "␛[2J"),
    ] {
        assert_holds(&halfkilo(arguments, SOURCE).failure(2), part);
    }
}

#[test]
fn help_has_examples_and_version_has_the_number() {
    assert_holds(&halfkilo("--help", "").text(), "Examples:\n  halfkilo ");
    let version = format!("halfkilo {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(halfkilo("--version", "").text(), version);
}

#[test]
fn bin_picks_a_binary_and_the_needed_crates_are_named() {
    let manifest = r#"
        package = { name = "pair", edition = "2021" }
        dependencies = { fastrand = "2" }
        bin = [{ name = "hello", path = "main.rs" }, { name = "dice", path = "dice.rs" }]"#;
    let dice = "fn main(){fastrand::bool();}";
    let folder = Folder::new()
        .with("Cargo.toml", manifest)
        .with("dice.rs", dice);
    assert_eq!(folder.run(". --bin hello").text(), MINIFIED);
    let run = folder.run(". --bin dice");
    assert_eq!(run.stdout, dice);
    assert_eq!(
        run.stderr,
        "note: the output needs these crates: fastrand\n"
    );
    assert_holds(&folder.run(".").failure(1), "--bin");
    for arguments in ["main.rs --bin dice", "--bin dice"] {
        assert_holds(&folder.run(arguments).stderr, "--bin is ignored");
    }
}

#[test]
fn cfg_and_release_settle_conditions() {
    let source = r#"fn main() {
        #[cfg(debug_assertions)] print!("debug");
        #[cfg(not(judge))] print!("local");
    }"#;
    for (flags, expected) in [
        ("", [true, true]),
        ("--release", [false, true]),
        ("--cfg judge", [true, false]),
    ] {
        let text = halfkilo(flags, source).text();
        assert_eq!(
            ["\"debug", "\"local"].map(|it| text.contains(it)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn the_rust_version_holds_back_what_is_newer() {
    let source = r#"fn main() { let n = std::env::args().count(); print!("{} {}", n, n); }"#;
    assert_holds(&halfkilo("--rust-version 1.58", source).text(), "{a} {a}");
    assert!(
        !halfkilo("--rust-version 1.57", source)
            .text()
            .contains("{a}")
    );
}

#[test]
fn check_writes_only_what_compiles() {
    let folder = Folder::new().with("bad.rs", "fn main() { std::process::exit(\"text\"); }");
    assert_eq!(folder.run("main.rs -O0 --check").text(), MINIFIED);
    assert_holds(
        &folder.run("bad.rs --check -o out.rs").failure(1),
        "mismatched types",
    );
    assert!(!folder.path("out.rs").exists());
}
