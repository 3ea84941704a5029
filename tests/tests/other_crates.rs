//! Programs that another crate takes part in: as a macro that they call, or as their user.

use halfkilo::{Edition, Level, Options};
use std::path::Path;
use std::process::Command;

fn options() -> Options {
    let mut options = Options::default();
    options.edition = Some(Edition::E2021);
    options
}

fn rustc(folder: &Path, name: &str, source: &str, arguments: &[&str]) {
    let file = format!("{name}.rs");
    std::fs::write(folder.join(&file), source).unwrap();
    let output = Command::new("rustc")
        .args([&file, "--edition=2021", "-L."])
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{source}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// What `program` prints when it is linked with the crate `other`.
fn printed(crate_type: &str, other: &str, program: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    rustc(
        folder.path(),
        "other",
        other,
        &["--crate-type", crate_type, "--extern=proc_macro"],
    );
    rustc(folder.path(), "program", program, &["--extern=other"]);
    String::from_utf8(
        Command::new(folder.path().join("program"))
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

fn minified(source: &str, options: &Options) -> String {
    halfkilo::minify(source, options).unwrap().text
}

#[test]
fn an_opaque_macro_keeps_the_names_that_it_mentions_and_no_others() {
    let other = r#"#[macro_export] macro_rules! show { ($value:expr) => { print!("{}={}", stringify!($value), $value) } }"#;
    let source = "fn main() { let mut unmentioned = 1; unmentioned += 1; let mentioned = unmentioned; other::show!(mentioned + 1); }";
    let program = minified(source, &options());
    assert!(!program.contains("unmentioned"), "{program}");
    assert_eq!(printed("lib", other, &program), "mentioned + 1=3");
}

#[test]
fn a_foreign_macro_can_count_on_imports_and_on_an_impls_generics() {
    let other = "#[macro_export] macro_rules! getter { () => { fn get(&self) -> &'text str { cmp::max(self.0, \"a\") } } }";
    let source =
        "use std::cmp; struct Word<'a>(&'a str); impl<'text> Word<'text> { other::getter!(); }
        fn main() { print!(\"{}\", Word(\"b\").get()) }";
    assert_eq!(printed("lib", other, &minified(source, &options())), "b");
}

#[test]
fn a_derive_can_reach_into_the_module_that_its_attribute_names() {
    let other = r#"use proc_macro::TokenStream;
        #[proc_macro_derive(Show, attributes(show))]
        pub fn show(input: TokenStream) -> TokenStream {
            let text = input.to_string();
            format!("fn shown() -> u8 {{ {}::write_out() }}", text.split('"').nth(1).unwrap()).parse().unwrap()
        }"#;
    let source = r#"mod as_number { pub fn write_out() -> u8 { 7 } }
        #[derive(other::Show)] #[show(with = "as_number")] struct Record;
        fn main() { print!("{}", shown()) }"#;
    assert_eq!(
        printed("proc-macro", other, &minified(source, &options())),
        "7"
    );
}

#[test]
fn a_library_keeps_its_public_api_at_every_level() {
    let source = "mod hidden {
            #[derive(Debug)] pub struct Pair { pub left: u8, right: u8 }
            impl Pair { pub fn new(left: u8) -> Self { Self { left, right: private_helper(left) } } pub fn right(&self) -> u8 { self.right } }
            pub fn private_helper(value: u8) -> u8 { value + 1 }
        }
        pub use hidden::Pair;
        #[doc(hidden)] pub fn for_macro() -> u8 { 9 }
        #[macro_export] macro_rules! nine { () => { $crate::for_macro() } }";
    let program = r#"fn main() { let pair = other::Pair::new(1); print!("{pair:?} {} {} {}", pair.left, pair.right(), other::nine!()) }"#;
    for level in [Level::Syntax, Level::Typed] {
        let mut options = options();
        (options.lib, options.level) = (true, level);
        let library = minified(source, &options);
        assert!(!library.contains("private_helper"), "{library}");
        assert_eq!(
            printed("lib", &library, program),
            "Pair { left: 1, right: 2 } 1 2 9"
        );
    }
}

#[test]
fn a_file_with_no_main_still_works_as_a_module() {
    let source = "pub(crate) fn double(value: u8) -> u8 { value * 2 } pub(super) mod math { pub fn one() -> u8 { 1 } }";
    let program = format!(
        "mod util {{ {} }} fn main() {{ print!(\"{{}}\", util::double(util::math::one())) }}",
        minified(source, &options())
    );
    assert_eq!(printed("lib", "", &program), "2");
}

#[test]
fn keep_saves_an_item_that_only_an_expansion_names() {
    let other = "#[macro_export] macro_rules! run { () => { print!(\"{}\", part_one()) } }";
    let mut options = options();
    options.keep = vec!["part_one".to_owned()];
    let program = minified(
        "fn part_one() -> u8 { 1 } fn main() { other::run!() }",
        &options,
    );
    assert_eq!(printed("lib", other, &program), "1");
}

#[test]
fn the_names_in_proconios_input_are_shortened() {
    let other = "#[macro_export] macro_rules! input {
        () => {};
        (mut $name:tt: $kind:tt, $($rest:tt)*) => { let mut $name = $crate::read!($kind); $crate::input!($($rest)*); };
        ($name:tt: $kind:tt, $($rest:tt)*) => { let $name = $crate::read!($kind); $crate::input!($($rest)*); };
    }
    #[macro_export] macro_rules! read {
        ([$kind:tt; $length:expr]) => { (0..$length).map(|_| $crate::read!($kind)).collect::<Vec<_>>() };
        (($($kind:tt),*)) => { ($($crate::read!($kind)),*) };
        ($kind:ty) => { \"2\".parse::<$kind>().unwrap() };
    }";
    let source = r#"extern crate other as proconio;
        use proconio::input;
        type Weight = u64;
        fn main() {
            let extra = 1;
            input! { count: usize, (rows, columns): (u8, u8), mut weights: [[Weight; rows]; count + extra], count: char, }
            weights.pop();
            print!("{weights:?} {columns} {count:?}");
        }"#;
    let program = minified(source, &options());
    for name in ["count", "rows", "columns", "weights", "extra", "Weight"] {
        assert!(!program.contains(name), "{program}");
    }
    assert_eq!(printed("lib", other, &program), "[[2, 2], [2, 2]] 2 '2'");
}

/// Like proconio's `#[fastout]`, it gives the body its own `print!` and `println!`, which write to
/// a buffer that is printed at the end.
const FASTOUT: &str = r##"
#[proc_macro_attribute]
pub fn fastout(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let body = item.into_iter().last().unwrap();
    let wrapped = r#"fn main() {
        use std::fmt::Write;
        let mut out = String::new();
        macro_rules! print { ($($t:tt)*) => { out.write_fmt(format_args!($($t)*)).unwrap() } }
        macro_rules! println { ($($t:tt)*) => { { print!($($t)*); out.push('\n') } } }
        BODY;
        std::print!("[{out}]")
    }"#;
    wrapped.replace("BODY", &body.to_string()).parse().unwrap()
}
"##;

#[test]
fn nothing_moves_into_or_out_of_a_wrapped_function_and_its_macros_stay() {
    let source = r#"
        use other::fastout;
        fn helper() { println!("helper"); }
        #[fastout]
        fn main() {
            print!("a");
            let shown = { print!("b"); 1 };
            println!("{}", shown);
            helper();
            println!("c"); println!("d"); println!("e"); println!("f"); println!("g");
        }"#;
    let mut options = options();
    options.raw_controls = true;
    let program = minified(source, &options);
    assert!(!program.contains("helper()"), "{program}");
    assert_eq!(
        printed("proc-macro", FASTOUT, &program),
        "helper\n[ab1\nc\nd\ne\nf\ng\n]"
    );
}
