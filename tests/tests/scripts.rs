//! The game scripts work from any folder, and say what is wrong when they cannot.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use end_to_end::games::script;

fn failure_of(name: &str, arguments: &[&str]) -> String {
    let elsewhere = tempfile::tempdir().unwrap();
    let mut command = script(name);
    let output = command
        .args(arguments)
        .current_dir(&elsewhere)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn play_asks_for_a_terminal() {
    assert!(failure_of("play", &[]).starts_with("play: the game needs a terminal"));
}

#[test]
fn an_unknown_game_gets_the_list_of_games() {
    for name in ["play", "golf", "build"] {
        let message = failure_of(name, &["tetris"]);
        assert!(
            message.contains("there is no game 'tetris'; the games are: half-kilo"),
            "{message}"
        );
    }
}
