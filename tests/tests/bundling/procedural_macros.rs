use crate::fixture::Fixture;

fn package(main: &str) -> Fixture {
    Fixture::new(&format!(
        r#"=== app 2021
        [dependencies]
        io = "1"
        --- src/main.rs
        {main}
        === vendor/io 2021
        [dependencies]
        io-derive = "1"
        --- vendor/io/src/lib.rs
        pub use io_derive::*;
        pub use records::{{Record, ONE}};
        pub trait Readable {{}}
        mod records {{
            pub const ONE: u8 = 1;
            #[derive(io_derive::Readable)] pub struct Record;
            impl Clone for Record {{ fn clone(&self) -> Self {{ Record }} }}
        }}
        pub fn doubled() -> u8 {{ twice!(2) }}
        pub fn quadrupled() -> u8 {{ 2 * doubled() }}
        #[macro_export] macro_rules! eight {{ () => {{ $crate::twice!(4) }} }}
        === vendor/io-derive 2021
        [lib]
        crate-type = ["proc-macro"]
        --- vendor/io-derive/src/lib.rs
        use proc_macro::TokenStream as Code;
        #[proc_macro] pub fn twice(input: Code) -> Code {{ format!("2 * {{input}}").parse().unwrap() }}
        #[proc_macro_attribute] pub fn fastout(_: Code, item: Code) -> Code {{ item }}
        #[proc_macro_derive(Readable)] pub fn readable(_: Code) -> Code {{ Code::new() }}"#
    ))
}

#[test]
fn one_that_nothing_live_uses_is_left_out() {
    let main = r#"use io::{fastout, Readable, ONE};
        struct Own; impl Readable for Own {}
        #[test] #[fastout] fn checks() {}
        fn main() { print!("{ONE}") }"#;
    let report = package(main).assert_all_bundled_print("1");
    assert_eq!((report.bundled.len(), report.warnings.len()), (1, 0));
}

#[test]
fn one_that_is_used_is_refused_by_name() {
    for (main, name) in [
        ("use io::fastout as quick; #[quick] fn main() {}", "quick"),
        (
            "#[derive(io::Readable)] struct S; fn main() { S; }",
            "Readable",
        ),
        ("fn main() { io::Record; }", "Readable"),
        ("fn main() { io::quadrupled(); }", "twice"),
        ("fn main() { io::eight!(); }", "twice"),
    ] {
        let refusal = package(main).bundle_with(&["io"]).unwrap_err().to_string();
        let expected = format!("cannot bundle `io_derive`: its procedural macro `{name}`");
        assert!(refusal.starts_with(&expected), "{main}: {refusal}");
    }
}
