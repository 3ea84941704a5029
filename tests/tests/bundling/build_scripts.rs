use crate::fixture::{Fixture, assert_contains};

fn package(instruction: &str, items: &str) -> Fixture {
    Fixture::new(&format!(
        r#"=== app 2021
        --- build.rs
        fn main() {{ println!({instruction}) }}
        --- src/main.rs
        {items}
        fn main() {{ let fast = cfg!(target_os = "none"); print!("{{}}", fast) }}"#
    ))
}

const FAST: &str = r#""cargo::rustc-cfg=fast""#;
const COMPUTED: &str = r#""cargo::rustc-cfg={}", "fast""#;

#[test]
fn an_option_that_nothing_tests_does_not_matter() {
    for (instruction, items) in [
        (FAST, "#[cfg(faster)] fn main() {}"),
        (COMPUTED, "#[cfg_attr(not(test), derive(Clone))] struct S;"),
        (
            r#""cargo::rustc-cfg=has_{}", 1"#,
            "#[cfg(fast)] fn main() {}",
        ),
    ] {
        let fixture = package(instruction, items);
        fixture.assert_matches_cargo("false");
        let warnings = fixture.bundle("", |_| {}).unwrap().report.warnings;
        assert_contains(&warnings.concat(), "without the build script");
    }
}

#[test]
fn an_option_that_the_code_tests_is_refused() {
    for items in [
        "#[cfg(fast)] fn f() {}",
        "#[cfg_attr(any(unix, not(fast)), inline)] fn f() {}",
        "#[cfg_attr(unix, cfg(fast))] fn f() {}",
        "const FAST: bool = cfg!(fast);",
        "cfg_select! { fast => { fn f() {} } _ => {} }",
        "macro_rules! when { ($m:meta) => { #[cfg($m)] fn f() {} } } when!(fast);",
        "include!(\"part.rs\");",
    ] {
        for instruction in [FAST, COMPUTED, r#""cargo:rustc-cfg=fast=\"yes\"""#] {
            let fixture = package(instruction, items);
            fixture.write("src/part.rs", b"#[cfg(fast)] fn f() {}");
            assert_contains(&fixture.refusal(""), "may set `cfg(");
        }
    }
}

#[test]
fn a_script_that_sets_a_feature_is_refused() {
    let instruction = r#""cargo::rustc-cfg=feature=\"fast\"""#;
    let fixture = package(instruction, r#"#[cfg(feature = "fast")] fn f() {}"#);
    assert_contains(&fixture.refusal(""), "sets features");
}
