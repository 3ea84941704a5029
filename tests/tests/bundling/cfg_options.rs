//! `cfg` and `release`.

use crate::fixture::{Fixture, assert_contains};
use end_to_end::program::Program;
use halfkilo::{Level, Options};

fn minified(source: &str, cfg: &[&str], release: bool) -> Program {
    let mut options = Program::new(source).options(Level::Syntax);
    options.cfg = cfg.iter().map(|spec| spec.to_string()).collect();
    options.release = release;
    Program::new(halfkilo::minify(source, &options).unwrap().text)
}

#[test]
fn debugging_code_goes_with_what_only_it_uses() {
    let source = r#"
        macro_rules! debug { ($($x:expr),*) => { $(#[cfg(debug_assertions)] println!("{:?}", $x);)* } }
        macro_rules! trace { ($($t:tt)*) => { if cfg!(debug_assertions) { println!($($t)*); } } }
        #[cfg(not(ONLINE_JUDGE))] macro_rules! show { ($x:expr) => { println!("{}", $x) } }
        #[cfg(ONLINE_JUDGE)] macro_rules! show { ($x:expr) => {} }
        fn dump(items: &[i64]) -> String { format!("GONE{items:?}") }
        fn main() {
            let items = vec![1i64, 2];
            let count = 2;
            debug!(dump(&items), count);
            trace!("GONE {} {}", dump(&items), count);
            show!(dump(&items));
            debug_assert!(dump(&items).is_empty(), "GONE");
            if !cfg!(ONLINE_JUDGE) { println!("GONE {count}") }
            print!("{}", items[0] + count);
        }"#;
    let program = minified(source, &["ONLINE_JUDGE"], true);
    assert!(
        !program.source.contains("GONE") && !program.source.contains("macro"),
        "{}",
        program.source
    );
    program.prints("3").unwrap();
}

#[test]
fn debugging_code_stays_where_it_decides_a_type() {
    for (statement, expected) in [
        ("debug_assert!(check(wide));", "8"),
        ("trace!(check(wide));", "8"),
        ("if cfg!(debug_assertions) { check(wide); }", "8"),
        ("for copy in [wide] { debug_assert!(check(copy)); }", "8"),
        ("let (copy, _) = (wide, 0); trace!(check(copy));", "8"),
        ("#[cfg(debug_assertions)] check(wide);", "4"),
    ] {
        let source = format!(
            r#"macro_rules! trace {{ ($x:expr) => {{ if cfg!(debug_assertions) {{ dbg!($x); }} }} }}
            fn check(_: u64) -> bool {{ panic!() }}
            fn main() {{ let wide = 0; {statement} print!("{{}}", size_of_val(&wide)) }}"#
        );
        minified(&source, &[], true).prints(expected).unwrap();
    }
}

#[test]
fn a_short_source_is_no_result_once_an_option_is_set() {
    let source = r#"#[cfg(a)]fn main(){print!("{}",cfg!(b="c"))}"#;
    minified(source, &["a", r#"b="c""#], false)
        .prints("true")
        .unwrap();
    let source = r#"fn main(){let a=0;debug_assert!(a>0u8);print!("{a}")}"#;
    minified(source, &[], true).prints("0").unwrap();
}

#[test]
fn one_value_of_a_target_option_rules_out_the_others() {
    let source =
        r#"#[cfg(target_os = "linux")] fn main() {} #[cfg(target_os = "macos")] fn main() { 0; }"#;
    assert_eq!(
        minified(source, &[r#"target_os="linux""#], false).source,
        "fn main(){}"
    );
}

#[test]
fn an_option_reaches_every_crate_and_a_feature_only_the_root() {
    let fixture = Fixture::new(
        r#"=== app 2021
        [features]
        fast = ["dep/wide"]
        [dependencies]
        dep.path = "dep"
        --- src/main.rs
        fn main() { print!("{} {:?}", cfg!(feature = "fast"), dep::ON) }
        === dep 2021
        [features]
        wide = []
        fast = []
        --- dep/src/lib.rs
        pub const ON: [bool; 3] = [cfg!(judge), cfg!(feature = "wide"), cfg!(feature = "fast")];"#,
    );
    let cfg = ["judge", r#"feature="fast""#].map(str::to_owned).to_vec();
    let bundled = fixture.bundle("", |options| options.cfg = cfg).unwrap();
    assert_eq!(fixture.run(&bundled.text, &[]), "true [true, true, false]");
}

#[test]
fn a_malformed_option_is_refused() {
    for spec in ["", "a=b", "not(a)", "a b", "\"a"] {
        let mut options = Options::default();
        options.cfg = vec![spec.to_owned()];
        let refusal = halfkilo::minify("", &options).unwrap_err().to_string();
        assert_contains(&refusal, "is no cfg option");
    }
}
