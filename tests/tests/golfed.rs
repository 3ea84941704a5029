//! The committed golfed files are the minifier's output, and within their budgets.

use std::fs;

use end_to_end::games::{self, Form};

#[test]
#[cfg(unix)]
fn golfed_files_are_the_minifiers_output() {
    let output = games::script("golf")
        .arg("--check")
        .env_remove("HALFKILO")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let report = String::from_utf8(output.stdout).unwrap();
    for game in games::all() {
        assert!(
            report.contains(&format!("{}: ", game.name)),
            "{} was not checked",
            game.name
        );
    }
}

#[test]
fn golfed_sources_are_within_budget() {
    for game in games::all()
        .into_iter()
        .filter(|game| game.budget_is_on_source)
    {
        let size = fs::metadata(games::source(&game.name, Form::Golfed))
            .unwrap()
            .len();
        assert!(
            size <= game.budget,
            "{} has {size} bytes, for a budget of {}",
            game.name,
            game.budget
        );
    }
}

#[test]
fn the_half_kilo_snake_is_shorter_than_the_original() {
    let golfed = fs::read(games::source("half-kilo", Form::Golfed)).unwrap();
    assert!(golfed.len() < 510, "it has {} bytes", golfed.len());
}

#[test]
fn the_readme_shows_the_current_half_kilo_snake() {
    let golfed = fs::read_to_string(games::source("half-kilo", Form::Golfed)).unwrap();
    let readme = fs::read_to_string(games::root().join("README.md")).unwrap();
    let block = format!("```rust\n{}\n```\n", golfed.replace('\x1b', "␛"));
    assert!(
        readme.contains(&block),
        "README.md is out of date; run scripts/golf"
    );
}
