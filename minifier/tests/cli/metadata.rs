//! Options in `[package.metadata.halfkilo]` and `[workspace.metadata.halfkilo]`.

use crate::{Folder, assert_holds};

const SOURCE: &str = "fn one() { two() }\nfn two() { one() }\nfn main() { one(); }\n";

/// A workspace with one member, `task`.
fn workspace(shared: &str, own: &str) -> Folder {
    let root = format!("[workspace]\nmembers = ['task']\n[workspace.metadata.halfkilo]\n{shared}");
    let member = "[package]\nname = 'task'\nedition = '2021'\n[package.metadata.halfkilo]\n";
    Folder::new()
        .with("Cargo.toml", &root)
        .with("task/Cargo.toml", &format!("{member}{own}"))
        .with("task/src/main.rs", SOURCE)
}

#[test]
fn a_key_does_what_its_flag_does() {
    for (keys, flags) in [
        ("level = 0", "-O0"),
        ("readable = true", "--readable"),
        ("keep = ['one', 'two']", "--keep one,two"),
        ("skip = 'names'", "--skip names"),
    ] {
        let plain = workspace("", "");
        let expected = plain.run(&format!("task {flags}")).text();
        assert_ne!(expected, plain.run("task").text());
        for folder in [workspace(keys, ""), workspace("", keys)] {
            for path in ["task", "task/Cargo.toml", "task/src/main.rs"] {
                assert_eq!(folder.run(path).text(), expected, "{keys} for {path}");
            }
        }
    }
}

#[test]
fn a_flag_wins_over_the_package_and_the_package_over_the_workspace() {
    let folder = workspace(
        "readable = true\nkeep = ['one']\nbudget = 1",
        "readable = false\nkeep = ['two']",
    );
    assert_holds(&folder.run("task").failure(1), "over the budget");
    let kept = |flags: &str| {
        let text = folder.run(&format!("task {flags}")).text();
        ["one", "two"].map(|name| text.contains(name))
    };
    assert_eq!(kept("--budget 99"), [false, true]);
    assert_eq!(kept("--budget 99 --keep one"), [true, false]);
    assert_eq!(kept("--no-metadata"), [false, false]);
}

#[test]
fn a_flag_that_has_its_default_value_wins_too() {
    let folder = workspace("", "level = 0\nlib = true");
    assert!(!folder.run("task -O1 --bin task").text().contains("two"));
}

#[test]
fn a_path_starts_at_its_manifest() {
    let folder = workspace("", "output = 'submit.rs'");
    assert_eq!(folder.run("task").text(), "");
    assert_eq!(
        folder.read("task/submit.rs"),
        folder.run("task -o -").text()
    );
}

#[test]
fn a_bad_key_is_named_with_its_table() {
    for (keys, part) in [
        ("levle = 2", "unknown key `levle`"),
        ("keep_tests = true", "keep-tests"),
        ("level = 7", "`level` has an invalid value '7'"),
        ("check = 'yes'", "`check` takes true or false"),
        ("rust-version = 1.70", "`rust-version` takes a string"),
        ("budget = [1, 2]", "`budget` takes"),
    ] {
        for (folder, table) in [
            (workspace(keys, ""), "[workspace.metadata.halfkilo]"),
            (workspace("", keys), "[package.metadata.halfkilo]"),
        ] {
            let message = folder.run("task -O0").failure(1);
            assert_holds(&message, part);
            assert_holds(&message, table);
        }
    }
    let run = workspace("", "levle = 2").run("task --json");
    assert_holds(&run.stdout, r#""kind":"manifest""#);
}
