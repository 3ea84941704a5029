//! `bundle` and `bundle_all`.

use crate::fixture::{Fixture, assert_contains};
use halfkilo::RustVersion;

const SHAPES: &str = r#"=== app 2021
    [dependencies]
    shapes-rs = { version = "1", default-features = false, features = ["square"] }
    units = "1"
    idle = "1"
    [target.'cfg(target_os = "none")'.dependencies]
    units = { version = "1", features = ["inches"] }
    --- src/main.rs
    fn main() {
        let side: units::Length = shapes::side();
        print!("{} {} {}", side.0, shapes::ROUND, units::NAME)
    }
    === vendor/shapes-rs 2018
    license = "MIT"
    [lib]
    name = "shapes"
    [features]
    default = ["circle"]
    circle = []
    square = ["units/metric"]
    [dependencies]
    units = "1"
    --- vendor/shapes-rs/src/lib.rs
    #![no_std]
    pub const ROUND: bool = cfg!(feature = "circle");
    pub fn side() -> units::Length { units::Length(257) }
    #[cfg(loom)] mod models;
    === vendor/units 2015
    [features]
    metric = []
    inches = []
    --- vendor/units/src/lib.rs
    pub struct Length(pub u8);
    #[cfg(all(feature = "metric", not(feature = "inches")))] pub const NAME: &'static str = "m";
    === vendor/idle 2021
    --- vendor/idle/src/lib.rs
    compile_error!("never built");"#;

#[test]
fn a_crate_comes_with_its_dependencies_and_features() {
    let fixture = Fixture::new(SHAPES);
    for name in ["shapes", "shapes-rs"] {
        let bundled = fixture.bundle_with(&[name]).unwrap();
        // The literal overflows, which cargo lets pass in a registry's crate.
        assert_eq!(fixture.run(&bundled.text, &[]), "1 false m");
        assert_eq!(bundled.report.needed_crates, [""; 0]);
        assert_eq!(bundled.report.warnings, [""; 0]);
        let crates = bundled.report.bundled.iter();
        let crates: Vec<_> = crates
            .map(|it| (&*it.name, &*it.version, it.license.as_deref()))
            .collect();
        assert_eq!(
            crates,
            [
                ("shapes-rs", "1.2.3", Some("MIT")),
                ("units", "1.2.3", None)
            ]
        );
    }
    assert!(!fixture.path("Cargo.lock").exists() && !fixture.path("target").exists());
}

#[test]
fn a_reference_that_needs_a_bundled_crate_gets_a_warning() {
    let listing = SHAPES.replace("compile_error!(\"never built\");", "");
    let report = Fixture::new(&listing)
        .bundle_with(&["units"])
        .unwrap()
        .report;
    assert_eq!(report.needed_crates, ["shapes"]);
    assert_contains(
        &report.warnings.concat(),
        "refers to `shapes`, whose own copy",
    );
}

#[test]
fn an_unknown_name_is_refused() {
    let fixture = Fixture::new(SHAPES);
    let refusal = fixture.bundle_with(&["shape"]).unwrap_err().to_string();
    assert_contains(
        &refusal,
        "no such dependency; it has idle, shapes-rs, units",
    );
    let alone = Fixture::new("--- main.rs\nfn main() {}");
    let refusal = alone.bundle("main.rs", |options| {
        options.bundle = vec!["units".to_owned()]
    });
    assert_contains(&refusal.unwrap_err().to_string(), "belongs to no package");
}

const VERSIONS: &str = r#"=== app 2021
    [dependencies]
    word = "1"
    older = { package = "word", version = "0.9" }
    --- src/main.rs
    fn main() { print!("{} {}", word::VERSION, older::VERSION) }
    === vendor/word@0.9.0 2021
    --- vendor/word@0.9.0/src/lib.rs
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");
    === vendor/word@1.0.0 2021
    --- vendor/word@1.0.0/src/lib.rs
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");
    === vendor/word@1.1.0 2021
    rust-version = "1.80"
    --- vendor/word@1.1.0/src/lib.rs
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");"#;

#[test]
fn the_lock_file_chooses_the_versions() {
    let fixture = Fixture::new(VERSIONS);
    fixture.assert_all_bundled_print("1.1.0 0.9.0");
    fixture.command("", env!("CARGO"), "generate-lockfile");
    let lock = std::fs::read_to_string(fixture.path("Cargo.lock")).unwrap();
    fixture.write("Cargo.lock", lock.replace("1.1.0", "1.0.0").as_bytes());
    fixture.assert_all_bundled_print("1.0.0 0.9.0");
}

#[test]
fn versions_suit_the_judge_unless_they_are_locked() {
    let fixture = Fixture::new(VERSIONS);
    let for_judge = || {
        let bundled = fixture.bundle("", |options| {
            options.bundle_all = true;
            options.rust_version = RustVersion::parse("1.70");
        });
        bundled.unwrap()
    };
    assert_eq!(fixture.run(&for_judge().text, &[]), "1.0.0 0.9.0");
    fixture.command("", env!("CARGO"), "generate-lockfile");
    let warnings = for_judge().report.warnings;
    assert_eq!(
        warnings,
        ["Rust 1.70 may not compile `word` 1.1.0, which is for 1.80"]
    );
}

#[test]
fn a_git_crate_is_bundled_with_its_workspace() {
    let library = Fixture::new(
        r#"--- Cargo.toml
        workspace = { members = ["outer", "inner"], package.version = "0.4.0" }
        --- outer/Cargo.toml
        package = { name = "outer", version.workspace = true, edition = "2021" }
        dependencies.inner.path = "../inner"
        --- outer/src/lib.rs
        pub fn text() -> String { format!("{} {}", env!("CARGO_PKG_VERSION"), inner::N) }
        === inner 2021
        --- inner/src/lib.rs
        pub const N: u8 = 5;"#,
    );
    let commit = "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -qm first";
    for arguments in ["init -q", "add .", commit] {
        library.command("", "git", arguments);
    }
    let url = format!("file://{}", library.path("").display());
    let report = Fixture::new(&format!(
        "=== app 2021\n[dependencies]\nouter.git = '{url}'\n--- src/main.rs
        fn main() {{ print!(\"{{}}\", outer::text()) }}"
    ))
    .assert_all_bundled_print("0.4.0 5");
    assert_eq!(report.bundled.len(), 2);
}

#[test]
#[cfg(unix)]
fn a_crate_for_this_platform_holds_only_its_code() {
    let report = Fixture::new(
        r#"=== app 2021
        [target.'cfg(unix)'.dependencies]
        system = "1"
        --- src/main.rs
        fn main() { print!("{}", system::NAME) }
        === vendor/system 2021
        --- vendor/system/src/lib.rs
        macro_rules! cfg_if {
            (if #[cfg($m:meta)] { $($a:item)* } else { $($b:item)* }) => {
                $(#[cfg($m)] $a)* $(#[cfg(not($m))] $b)*
            }
        }
        cfg_if! { if #[cfg(windows)] { mod absent; } else { pub const NAME: &str = "unix"; } }"#,
    )
    .assert_all_bundled_print("unix");
    assert_eq!(report.warnings.len(), 1);
    assert_contains(&report.warnings[0], "only, since it holds `system`");
}
