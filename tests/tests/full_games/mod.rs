//! What the tests of classic and elvis share.

use std::fs;
use std::path::Path;
use std::process::Command;

use end_to_end::grid::{Cell, Direction};
use end_to_end::session::{CTRL_C, ESC, Session};
use tempfile::tempdir;

pub const QUIT_KEYS: [&str; 3] = ["q", ESC, CTRL_C];
/// Letters, Enter, Tab, Delete, Home and F1.
pub const IDLE_KEYS: &str = "cx \r\t\x1b[3~\x1b[H\x1bOP";

/// Makes two tests of each function that takes an executable: one explained, one golfed.
macro_rules! test_both_forms {
    ($game:literal: $($(#[$attribute:meta])* $rule:ident),+ $(,)?) => {
        $(mod $rule {
            use end_to_end::games::{Form, build};

            #[test]
            $(#[$attribute])*
            fn explained() {
                super::$rule(&build($game, Form::Explained));
            }

            #[test]
            $(#[$attribute])*
            fn golfed() {
                super::$rule(&build($game, Form::Golfed));
            }
        })+
    };
}
pub(crate) use test_both_forms;

/// Asserts that the game asks for a window of this size if it has less, or no terminal at all.
pub fn assert_needs_terminal(executable: &Path, columns: u16, rows: u16) {
    let message = format!("Needs a {columns}x{rows} terminal");
    let folder = tempdir().unwrap();
    let in_folder = |program: &Path| {
        let mut command = Command::new(program);
        command.current_dir(&folder);
        command
    };
    let assert_refuses = |command, columns, rows| {
        let mut session = Session::prepare(command, columns, rows);
        session.finish_within(1);
        session.assert_exited_cleanly(1);
        assert_eq!(session.text().trim(), message);
    };
    assert_refuses(in_folder(executable), columns - 1, rows);
    assert_refuses(in_folder(executable), columns, rows - 1);

    let mut redirected = in_folder(Path::new("sh"));
    redirected.args(["-c", "exec \"$0\" >/dev/null"]);
    redirected.arg(executable);
    assert_refuses(redirected, columns, rows);

    let piped = in_folder(executable).output().unwrap();
    assert_eq!(piped.status.code(), Some(1));
    assert_eq!(piped.stdout, b"");
    assert_eq!(String::from_utf8_lossy(&piped.stderr).trim(), message);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "files left");
}

/// Presses a key, and asserts that the game leaves and gives the shell its screen back.
#[track_caller]
pub fn assert_quits(session: &mut Session, key: &str) {
    session.press(key);
    session.finish_within(1);
    session.assert_exited_cleanly(0);
    assert_eq!(session.text(), "");
}

/// Asserts that the last frame erased nothing but the end of the top line, and did not scroll.
#[track_caller]
pub fn assert_no_flicker(session: &Session) {
    let frame = String::from_utf8_lossy(session.output());
    assert!(!frame.contains('J'), "the frame clears the screen");
    assert!(frame.matches('K').count() <= 1, "the frame clears rows");
    assert!(!session.has_scrolled());
}

/// The turn that winds a snake into its tightest circle.
pub fn clockwise(heading: Direction) -> Direction {
    match heading {
        Direction::Up => Direction::Right,
        Direction::Right => Direction::Down,
        Direction::Down => Direction::Left,
        Direction::Left => Direction::Up,
    }
}

/// Whether a snake, head first, would bite itself. Its last segment moves away in time.
pub fn would_bite(body: &[Cell], direction: Direction) -> bool {
    body[..body.len() - 1].contains(&body[0].neighbour(direction))
}
