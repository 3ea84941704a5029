use crate::fixture::{Fixture, assert_contains};

const SAME: (&str, &str) = ("2021", "2021");

#[test]
fn crates_are_reached_from_every_module() {
    Fixture::new(
        r#"=== app 2021
        [dependencies]
        short = { path = "long-name", package = "long-name" }
        base.path = "base"
        --- src/main.rs
        use app::own;
        use short::{self, inner::two};
        mod a { pub mod b {
            use {base as renamed, ::short::inner};
            pub fn sum() -> u8 { renamed::one() + inner::two() + ::base::one() + <base::Unit>::N }
        } }
        fn main() { print!("{} {} {} {}", own(), two(), a::b::sum(), short::base::one()) }
        --- src/lib.rs
        pub fn own() -> &'static str { let _: base::Unit = short::unit(); module_path!() }
        === long-name 2021
        [dependencies]
        base.path = "../base"
        --- long-name/src/lib.rs
        pub use base;
        pub fn unit() -> base::Unit { base::Unit }
        const ONE: u8 = crate::inner::deep::ONE;
        pub mod inner {
            pub fn two() -> u8 { crate::ONE + base::one() }
            pub(crate) mod deep { use crate as root; pub const ONE: u8 = root::base::one(); }
        }
        === base 2021
        --- base/src/lib.rs
        extern crate self as me;
        pub struct Unit;
        mod m { impl me::Unit { pub const N: u8 = 10; } }
        pub const fn one() -> u8 { 1 }"#,
    )
    .assert_matches_cargo("app 2 14 1");
}

#[test]
fn a_nearer_name_still_hides_a_crate() {
    Fixture::with_dependency(
        SAME,
        "pub fn f() -> u8 { 1 } pub fn dep() -> u8 { 3 } pub mod all { pub mod dep { pub fn f() -> u8 { 4 } } }",
        r#"mod dep { pub fn f() -> u8 { 2 } }
        mod plain { pub fn g() -> u8 { dep::f() } }
        mod glob { use super::*; pub fn g() -> u8 { dep::f() } }
        mod function { use dep::dep; pub fn g() -> u8 { dep() * dep::f() } }
        mod module { use ::dep::all::*; pub fn g() -> u8 { dep::f() } }
        mod block { pub fn g() -> u8 { (|| { use crate::dep; dep::f() })() * 10 + dep::f() } }
        fn main() {
            print!("{:?}", [::dep::f(), dep::f(), plain::g(), glob::g(), function::g(), module::g(), block::g()])
        }"#,
    )
    .assert_matches_cargo("[1, 2, 1, 2, 3, 4, 21]");
}

#[test]
fn what_was_private_to_a_crate_stays_out_of_reach() {
    Fixture::with_dependency(
        SAME,
        r#"pub struct S;
        impl S { pub(crate) fn a(&self) -> u8 { 0 } }
        mod m {
            impl crate::S { pub(crate) fn b(&self) -> u8 { 0 } }
            mod n { impl crate::S { pub(crate) fn c(&self) -> u8 { 0 } pub(in crate::m) fn d(&self) {} } }
        }
        pub(crate) fn drop(_: u8) { print!("wrong") }
        pub fn own() -> u8 { S.a() + S.b() + S.c() }"#,
        r#"use dep::*;
        trait T { fn a(&self) -> u8 { 1 } fn b(&self) -> u8 { 2 } fn c(&self) -> u8 { 3 } }
        impl T for S {}
        fn main() { drop(0); print!("{:?}", [own(), S.a(), S.b(), S.c()]) }"#,
    )
    .assert_matches_cargo("[0, 1, 2, 3]");
}

#[test]
fn crate_attributes_keep_to_their_crate() {
    Fixture::with_dependency(
        SAME,
        r#"//! A library.
        #![no_std]
        #![crate_name = "dep"]
        #![recursion_limit = "256"]
        #![deny(dead_code)]
        #![allow(overflowing_literals)]
        #[macro_use] extern crate alloc;
        extern crate core as std;
        pub mod m {
            use alloc::vec::Vec;
            pub fn f() -> Vec<u8> { vec![257, std::cmp::max(2, unsafe { core::mem::zeroed() })] }
        }
        pub fn unused() {}
        #[cfg(test)] mod missing;
        pub const TESTING: bool = cfg!(test);"#,
        r#"#![forbid(unsafe_code)]
        #![deny(warnings)]
        mod alloc {}
        fn main() { print!("{:?} {}", dep::m::f(), dep::TESTING) }"#,
    )
    .assert_matches_cargo("[1, 2] false");
}

#[test]
fn only_the_roots_tests_are_kept() {
    let fixture = Fixture::new(
        r#"=== app 2021
        [dev-dependencies]
        dep.path = "dep"
        --- src/lib.rs
        #[cfg(test)] mod tests;
        --- src/tests.rs
        #[test] fn own() { assert!(cfg!(test) && !dep::testing()) }
        === dep 2021
        --- dep/src/lib.rs
        pub fn testing() -> bool { cfg!(test) }
        #[cfg(test)] mod tests { #[test] fn other() { panic!() } }
        #[test] fn bare() { panic!() }"#,
    );
    let bundled = fixture
        .bundle("", |options| options.keep_tests = true)
        .unwrap();
    assert_contains(&fixture.run(&bundled.text, &["--test"]), "1 passed");
}

#[test]
fn a_crate_for_another_platform_is_not_compiled() {
    Fixture::new(
        r#"=== app 2021
        [target.'cfg(target_os = "none")'.dependencies]
        dep.path = "dep"
        --- src/main.rs
        fn main() { #[cfg(target_os = "none")] dep::f(); print!("ran") }
        === dep 2021
        --- dep/src/lib.rs
        compile_error!("not here");"#,
    )
    .assert_matches_cargo("ran");
}

#[test]
fn what_must_stay_a_crate_is_refused_only_if_it_is_used() {
    let library = "#[cfg(fast)] pub fn f() {}";
    let fixture = Fixture::with_dependency(SAME, library, "fn main() { dep::f() }");
    fixture.write(
        "dep/build.rs",
        br#"fn main() { println!("cargo::rustc-cfg=fast") }"#,
    );
    assert_contains(&fixture.refusal(""), "build script");
    fixture.write(
        "dep/Cargo.toml",
        b"package.name = 'dep'\nlib.proc-macro = true",
    );
    fixture.write("src/main.rs", b"fn main() { dep::f!() }");
    assert_contains(&fixture.refusal(""), "procedural macro `f`");
    fixture.write(
        "src/main.rs",
        br#"fn main() { let dep = 1; print!("{dep}") }"#,
    );
    fixture.assert_prints("", "1");
}

#[test]
fn a_cycle_of_crates_is_refused() {
    let fixture = Fixture::with_dependency(SAME, "use dep::f;", "use dep::f;");
    fixture.write(
        "dep/Cargo.toml",
        b"package.name = 'dep'\ndependencies.dep.path = '.'",
    );
    assert_contains(&fixture.refusal(""), "cycle");
}

#[test]
fn type_name_gets_a_warning() {
    let main = r#"fn main() { print!("{}", std::any::type_name::<dep::S>()) }"#;
    let bundled = Fixture::with_dependency(SAME, "pub struct S;", main).bundle("", |_| {});
    assert_contains(&bundled.unwrap().report.warnings.concat(), "`type_name`");
}
