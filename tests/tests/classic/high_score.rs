//! The high score in `data.txt`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::full_games::{assert_quits, test_both_forms};
use crate::game::{Game, SMALL};

test_both_forms!("classic":
    is_created_holding_0,
    is_replaced_as_soon_as_it_is_beaten,
    a_file_of_this_release_opens_whole,
    spaces_line_ends_and_a_bom_are_fine,
    an_empty_file_counts_as_0,
    other_content_is_set_aside,
    a_folder_of_that_name_is_set_aside,
    two_games_share_it,
    play_goes_on_where_no_file_can_be_made,
    a_failed_save_keeps_the_old_file_and_is_tried_again,
);

const NOT_SAVED: &str = " (not saved)";

fn folder_with(data: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("data.txt"), data).unwrap();
    folder
}

fn files(folder: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .map(|(name, path)| (name, fs::read(path).unwrap()))
        .collect()
}

#[track_caller]
fn assert_holds_only(folder: &TempDir, data: &str) {
    assert_eq!(files(folder), [("data.txt".into(), data.into())].into());
}

fn is_created_holding_0(executable: &Path) {
    let folder = tempdir().unwrap();
    Game::start_in(executable, folder.path(), 0);
    assert_holds_only(&folder, "0");
}

fn is_replaced_as_soon_as_it_is_beaten(executable: &Path) {
    let folder = folder_with(b"2\n");
    let old_file = File::open(folder.path().join("data.txt")).unwrap();
    let mut game = Game::start_in(executable, folder.path(), 2);
    for data in ["2\n", "2\n", "3", "4"] {
        game.eat();
        assert_holds_only(&folder, data);
    }
    // Writing in place, which is not atomic, would show through the old handle.
    assert_eq!(read_to_string(old_file).unwrap(), "2\n");
}

fn a_file_of_this_release_opens_whole(executable: &Path) {
    // Version 0.1 writes the digits alone. Later versions must go on reading that.
    let folder = folder_with(b"838");
    Game::start_in(executable, folder.path(), 838);
    assert_holds_only(&folder, "838");

    let folder = tempdir().unwrap();
    let mut game = Game::start_in(executable, folder.path(), 0);
    for _ in 0..10 {
        game.eat();
    }
    assert_quits(&mut game.session, "q");
    assert_holds_only(&folder, "10");
    Game::start_in(executable, folder.path(), 10);
}

fn spaces_line_ends_and_a_bom_are_fine(executable: &Path) {
    for data in [
        "42\n",
        "42\r\n",
        "\n\n  42\t \n\n",
        "\u{feff}42",
        "\u{feff} 42 \r\n",
        "\u{a0}042",
    ] {
        let folder = folder_with(data.as_bytes());
        Game::start_in(executable, folder.path(), 42);
        assert_holds_only(&folder, data);
    }
}

fn an_empty_file_counts_as_0(executable: &Path) {
    let folder = folder_with(b"");
    Game::start_in(executable, folder.path(), 0);
    assert_holds_only(&folder, "0");
}

fn other_content_is_set_aside(executable: &Path) {
    let mut contents: Vec<&[u8]> = vec![
        b"my shopping list\n",
        b"-3",
        b"4.5",
        b"12 34",
        b"7\n8\n",
        b"99999999999999999999999999",
        b"12\xff",
        b"\xff\xfe4\x002\x00",
    ];
    // One folder serves them all, so that a second rescue could destroy the first.
    let folder = tempdir().unwrap();
    for content in &contents {
        fs::write(folder.path().join("data.txt"), content).unwrap();
        Game::start_in(executable, folder.path(), 0);
    }
    let mut files = files(&folder);
    assert_eq!(files.remove("data.txt").unwrap(), b"0");
    assert!(files.keys().all(|name| name.starts_with("data.txt.")));
    let mut kept: Vec<Vec<u8>> = files.into_values().collect();
    kept.sort();
    contents.sort();
    assert_eq!(kept, contents);
}

fn a_folder_of_that_name_is_set_aside(executable: &Path) {
    let folder = tempdir().unwrap();
    let data = folder.path().join("data.txt");
    fs::create_dir(&data).unwrap();
    fs::write(data.join("notes"), "kept").unwrap();
    Game::start_in(executable, folder.path(), 0);
    assert_eq!(fs::read_to_string(data).unwrap(), "0");
    let notes: Vec<String> = (fs::read_dir(&folder).unwrap())
        .filter_map(|entry| fs::read_to_string(entry.unwrap().path().join("notes")).ok())
        .collect();
    assert_eq!(notes, ["kept"]);
}

fn two_games_share_it(executable: &Path) {
    let folder = tempdir().unwrap();
    let mut first = Game::start_in(executable, folder.path(), 0);
    let mut second = Game::start_in(executable, folder.path(), 0);
    for _ in 0..3 {
        first.eat();
    }
    second.high_score = 3;
    second.eat();
    assert_holds_only(&folder, "3");
}

fn play_goes_on_where_no_file_can_be_made(executable: &Path) {
    // Permissions do not stop root, but nobody can write to a folder that is gone.
    let folder = tempdir().unwrap();
    let mut game = Game::prepare(executable, SMALL, folder.path());
    folder.close().unwrap();
    game.warning = NOT_SAVED;
    game.expect_new_snake();
    game.eat();
    game.run_into_wall(game.heading);
    assert!(game.high_score > 0);
    assert_quits(&mut game.session, "q");
}

fn a_failed_save_keeps_the_old_file_and_is_tried_again(executable: &Path) {
    let folder = folder_with(b"0");
    let obstacle = folder.path().join("data.tmp");
    fs::create_dir(&obstacle).unwrap();
    let mut game = Game::start_in(executable, folder.path(), 0);
    while game.head().neighbour(game.toward(game.food)) != game.food {
        game.go(game.toward(game.food));
    }
    game.warning = NOT_SAVED;
    game.eat();
    assert_eq!(fs::read(folder.path().join("data.txt")).unwrap(), b"0");

    fs::remove_dir(obstacle).unwrap();
    game.warning = "";
    game.go(game.toward(game.food));
    assert_holds_only(&folder, &game.score().to_string());
}
