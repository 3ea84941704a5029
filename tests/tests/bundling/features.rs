use crate::fixture::{Fixture, assert_contains};

#[test]
fn features_are_resolved_as_cargo_does() {
    Fixture::new(
        r#"=== app 2021
        [features]
        default = ["own", "dep/forwarded", "absent?/x"]
        own = ["dep:middle"]
        off = []
        [dependencies]
        dep = { path = "dep", default-features = false, features = ["asked"] }
        middle = { path = "middle", optional = true }
        absent = { path = "absent", optional = true }
        --- src/main.rs
        fn main() {
            middle::f();
            print!("{:?} {:?}", dep::ON, [cfg!(feature = "own"), cfg!(feature = "off"), cfg!(feature = "middle")])
        }
        === middle 2021
        [dependencies]
        dep = { path = "../dep", default-features = false, features = ["unified"] }
        --- middle/src/lib.rs
        pub fn f() {}
        === absent 2021
        [features]
        x = []
        --- absent/src/lib.rs
        === dep 2021
        [features]
        default = ["unwanted"]
        unwanted = []
        asked = ["implied"]
        implied = []
        forwarded = []
        unified = []
        --- dep/src/lib.rs
        pub const ON: [bool; 4] = [
            cfg!(feature = "unwanted"), cfg!(feature = "implied"), cfg!(feature = "forwarded"), cfg!(feature = "unified"),
        ];"#,
    )
    .assert_matches_cargo("[false, true, true, true] [true, false, false]");
}

#[test]
fn a_feature_is_settled_wherever_it_stands() {
    Fixture::new(
        r#"=== app 2021
        [features]
        default = ["on"]
        on = []
        off = []
        --- src/main.rs
        #[cfg(feature = "off")] mod missing;
        mod gated;
        #[cfg_attr(feature = "on", cfg_attr(feature = "on", path = "chosen.rs"))] mod m;
        #[cfg_attr(feature = "on", derive(Debug), allow(unused))]
        struct S<#[cfg(feature = "off")] const N: usize> { #[cfg(feature = "off")] a: Missing<u8, u8>, b: u8 }
        #[cfg(feature = "off")] impl<const N: usize> Missing<{ N }> for S {}
        #[cfg(feature = "off")] const A: S = S { b: 0 };
        #[cfg(all(feature = "on", not(target_os = "none")))] const A: u8 = 1;
        macro_rules! when { ($condition:meta, $item:item) => { #[cfg($condition)] $item } }
        when!(feature = "on", const B: u8 = 2;);
        when!(not(feature = "on"), const B: u8 = 0;);
        macro_rules! with { ($attribute:meta, $item:item) => { #[$attribute] $item } }
        with!(cfg(feature = "on"), const F: u8 = 7;);
        macro_rules! inside { () => {{ #[cfg(feature = "on")] let c = 3; c }} }
        fn d() -> u8 { #[cfg(feature = "on")] { 4 } #[cfg(not(feature = "on"))] { 0 } }
        fn main() {
            let e = match 0 { #[cfg(feature = "off")] 0 => 0, _ => 5 };
            #[cfg(feature = "off")] print!("off");
            print!("{:?} {:?}", S { b: 0 }, [A, B, inside!(), d(), e, m::N, F]);
        }
        --- src/gated.rs
        #![cfg(feature = "off")]
        mod missing;
        --- src/chosen.rs
        pub const N: u8 = 6;"#,
    )
    .assert_matches_cargo("S { b: 0 } [1, 2, 3, 4, 5, 6, 7]");
}

#[test]
fn an_exported_macro_sees_the_features_of_its_caller() {
    let listing = r#"=== app 2021
        [features]
        default = ["local"]
        local = []
        [dependencies]
        dep.path = "dep"
        --- src/main.rs
        fn main() { print!("{}", dep::is_local!()) }
        === dep 2021
        --- dep/src/lib.rs
        #[macro_export] macro_rules! is_local { () => { cfg!(feature = "local") } }"#;
    Fixture::new(listing).assert_matches_cargo("true");
    let disputed = Fixture::new(&format!("{listing}\npub const OWN: bool = is_local!();"));
    assert_contains(&disputed.refusal(""), "differs between the crates");
}

#[test]
fn a_lone_file_keeps_its_cfg() {
    let fixture = Fixture::new("--- main.rs\nfn main() { print!(\"{}\", cfg!(feature = \"x\")) }");
    let bundled = fixture.bundle("main.rs", |_| {}).unwrap();
    assert_eq!(fixture.run(&bundled.text, &["--cfg=feature=\"x\""]), "true");
}

#[test]
fn a_statement_becomes_the_tail_where_the_tail_is_off() {
    Fixture::new(
        r#"=== app 2021
        --- src/main.rs
        fn is_zero(number: u8) -> bool {
            #[cfg(feature = "exact")] number.check();
            #[cfg(not(feature = "exact"))] match number { 0 => true, _ => false }
            #[cfg(feature = "exact")] number.is_zero()
        }
        fn main() { print!("{} {}", is_zero(0), is_zero(1)) }"#,
    )
    .assert_matches_cargo("true false");
}
