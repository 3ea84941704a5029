//! Classic follows its rules, both as explained and as golfed.
#![cfg(target_os = "linux")]

#[path = "../full_games/mod.rs"]
mod full_games;
mod game;
mod high_score;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use end_to_end::grid::Direction::{self, Down, Left, Right, Up};
use end_to_end::player;

use full_games::*;
use game::{Game, SMALL, Window};

test_both_forms!("classic":
    the_field_is_29_square_or_what_fits,
    needs_a_terminal_with_room,
    steps_every_100_ms_whatever_is_pressed,
    other_keys_and_the_opposite_key_do_nothing,
    two_quick_keys_make_two_turns,
    key_releases_do_nothing,
    eating_adds_a_segment_and_a_point,
    food_differs_from_run_to_run,
    every_wall_starts_a_new_snake,
    its_own_body_starts_a_new_snake,
    the_head_may_follow_the_tail,
    a_full_field_starts_a_new_snake,
    three_keys_quit,
    survives_a_resize,
);

fn the_field_is_29_square_or_what_fits(executable: &Path) {
    for (size, field) in [
        ((120, 50), (29, 29)),
        ((62, 32), (29, 29)),
        ((61, 31), (28, 28)),
        ((80, 24), (29, 21)),
        ((38, 8), (17, 5)),
    ] {
        let mut game = Game::start(executable, Window { size, field });
        game.expect_step(Right);
        assert_no_flicker(&game.session);
    }
}

fn needs_a_terminal_with_room(executable: &Path) {
    assert_needs_terminal(executable, 38, 8);
}

fn steps_every_100_ms_whatever_is_pressed(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    for keys in ["", &Right.key().repeat(50), IDLE_KEYS] {
        let before = game.session.slept();
        game.session.press(keys);
        game.expect_step(Right);
        assert_eq!(game.session.slept() - before, Duration::from_millis(100));
    }
}

fn other_keys_and_the_opposite_key_do_nothing(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    for direction in [Right, Up, Left, Down] {
        // None of them may hold up the turn that follows.
        game.session.press(IDLE_KEYS);
        game.session.press(game.heading.opposite().key());
        game.session.press(game.heading.key());
        game.go(direction);
        game.session.press(direction.opposite().key());
        game.expect_step(direction);
        game.expect_step(direction);
    }
}

fn two_quick_keys_make_two_turns(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    game.session.press(&[Up.key(), Left.key()].concat());
    for direction in [Up, Left, Left] {
        game.expect_step(direction);
    }
}

/// crossterm reports releases on Windows, and on Linux for these sequences of kitty's protocol.
fn key_releases_do_nothing(executable: &Path) {
    let (up, q, ctrl_c) = ("\x1b[1;1:3A", "\x1b[113;1:3u", "\x1b[99;5:3u");
    let mut game = Game::start(executable, SMALL);
    game.session.press(&[up, q, ctrl_c].concat());
    game.expect_step(Right);
    // Nor does one hold up the press behind it.
    game.session.press(up);
    game.go(Down);
}

fn eating_adds_a_segment_and_a_point(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    for _ in 0..5 {
        game.eat();
    }
    assert!(game.session.text().starts_with("Score: 5 High Score: 5\n"));
}

fn food_differs_from_run_to_run(executable: &Path) {
    let places: BTreeSet<_> = (0..8)
        .map(|_| Game::start(executable, SMALL).food)
        .collect();
    assert!(places.len() > 2, "{places:?}");
}

fn every_wall_starts_a_new_snake(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    for direction in Direction::ALL {
        if direction == Left {
            game.go(Up);
        }
        game.run_into_wall(direction);
        game.expect_step(Right);
    }
}

/// A game in which the snake has eaten so often, or more, and has come back to the middle.
fn fed_and_in_the_middle(executable: &Path, meals: usize) -> Game {
    let mut game = Game::start(executable, SMALL);
    let middle = game.head();
    for _ in 0..meals {
        game.eat();
    }
    while game.head() != middle {
        game.go(game.toward(middle));
    }
    game
}

fn its_own_body_starts_a_new_snake(executable: &Path) {
    let mut game = fed_and_in_the_middle(executable, 2);
    while !would_bite(&game.body, clockwise(game.heading)) {
        game.go(clockwise(game.heading));
    }
    let top_line = format!("Score: 0 High Score: {}\n", game.score());
    game.crash(clockwise(game.heading));
    assert!(game.session.text().starts_with(&top_line));
}

fn the_head_may_follow_the_tail(executable: &Path) {
    // Only a snake of exactly four fits the circle, and food may get in its way.
    let mut game = (0..50)
        .map(|_| fed_and_in_the_middle(executable, 1))
        .filter(|game| game.body.len() == 4)
        .find_map(|mut game| {
            (0..3)
                .all(|_| !game.go(clockwise(game.heading)))
                .then_some(game)
        })
        .expect("a snake that stays four long");
    for _ in 0..4 {
        let turn = clockwise(game.heading);
        assert_eq!(game.head().neighbour(turn), game.body[3]);
        game.go(turn);
    }
}

fn a_full_field_starts_a_new_snake(executable: &Path) {
    // The tour needs an even number of rows.
    let (size, field) = ((38, 9), (17, 6));
    let mut game = Game::start(executable, Window { size, field });
    let cells = game.grid.cells().count();
    // The snake starts on a row that the tour sweeps the other way.
    game.go(Down);
    loop {
        let direction = player::tour(game.grid, game.head());
        if game.body.len() == cells - 1 && game.head().neighbour(direction) == game.food {
            game.high_score = cells - 3;
            game.crash(direction);
            break;
        }
        game.go(direction);
    }
    game.expect_step(Right);
}

fn three_keys_quit(executable: &Path) {
    for key in QUIT_KEYS {
        let mut game = Game::start(executable, SMALL);
        game.expect_step(Right);
        assert_quits(&mut game.session, key);
    }
}

fn survives_a_resize(executable: &Path) {
    let mut game = Game::start(executable, SMALL);
    game.session.resize(10, 4);
    assert!(game.session.step());
    game.session.resize(SMALL.size.0, SMALL.size.1);
    // The snake runs on to the wall, and the next one is drawn in full.
    for _ in game.head().x + 2..game.grid.width.into() {
        assert!(game.session.step());
    }
    let text = game.session.text();
    let high_score = text.lines().next().unwrap().rsplit(' ').next().unwrap();
    game.high_score = high_score.parse().unwrap();
    game.expect_new_snake();
}
