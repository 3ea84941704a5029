//! Elvis follows its rules, both as explained and as golfed.
#![cfg(target_os = "linux")]

#[path = "../full_games/mod.rs"]
mod full_games;
mod game;

use std::collections::BTreeSet;
use std::path::Path;

use end_to_end::grid::Direction::{self, Down, Left, Right, Up};
use end_to_end::grid::{Cell, Grid};
use end_to_end::player;
use end_to_end::session::Session;

use full_games::*;
use game::{COLUMNS, FAST, GRID, Game, ROWS, SPEED_OFFER, USUAL};

test_both_forms!("elvis":
    needs_a_terminal_with_room,
    the_first_screen_waits_for_a_speed,
    keeps_the_chosen_speed_whatever_is_pressed,
    the_head_faces_a_turn_at_once,
    two_quick_keys_make_two_turns,
    b_pauses_and_resumes,
    meals_score_ring_grow_and_bring_sandwiches,
    sandwiches_differ_from_run_to_run,
    every_border_ends_the_game,
    his_own_body_ends_the_game,
    turning_backward_ends_the_game,
    the_head_may_follow_the_shoes,
    a_restart_is_a_fresh_round,
    a_late_pause_does_not_restart,
    #[ignore = "296 meals take over a minute"]
    a_full_field_plays_on,
    three_keys_quit_from_every_screen,
    survives_a_resize,
);

fn needs_a_terminal_with_room(executable: &Path) {
    assert_needs_terminal(executable, COLUMNS, ROWS);
}

fn the_first_screen_waits_for_a_speed(executable: &Path) {
    let mut session = Session::start(executable, 80, 24);
    session.press(&[IDLE_KEYS, Up.key()].concat());
    for _ in 0..30 {
        let text = session.text();
        assert!(
            text.contains("ELVIS") && text.contains(SPEED_OFFER),
            "{text}"
        );
        assert!(session.step());
    }
}

fn keeps_the_chosen_speed_whatever_is_pressed(executable: &Path) {
    for speed in [FAST, USUAL] {
        let mut game = Game::start(executable, speed);
        for keys in ["", &Up.key().repeat(50), IDLE_KEYS, "a"] {
            game.session.press(keys);
            game.expect_step(Up);
            assert_no_flicker(&game.session);
        }
    }
}

fn the_head_faces_a_turn_at_once(executable: &Path) {
    let mut game = Game::start(executable, USUAL);
    for direction in [Right, Up, Left, Left, Left, Down] {
        game.session.press(direction.key());
        game.tick();
        game.heading = direction;
        game.check_screen("");
        game.expect_step(direction);
    }
}

fn two_quick_keys_make_two_turns(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    let keys = [Right.key(), Right.key(), Down.key()];
    game.session.press(&keys.concat());
    for direction in [Right, Down, Down] {
        game.expect_step(direction);
    }
}

fn b_pauses_and_resumes(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    game.session.press("b");
    game.tick();
    let paused_at = game.session.slept();
    game.session.press(Left.key());
    for _ in 0..30 {
        game.check_screen("Paused");
        game.tick();
    }
    game.session.press("b");
    game.tick();
    game.check_screen("");
    // The step goes on where it stopped, and the key pressed meanwhile is forgotten.
    game.next_step += game.session.slept() - paused_at;
    game.expect_step(Up);
}

fn meals_score_ring_grow_and_bring_sandwiches(executable: &Path) {
    // Plays until every case has come up, in short rounds, since a long snake might get trapped.
    let mut game = Game::start(executable, FAST);
    for _ in 0..100 {
        for _ in 0..8 {
            game.eat();
        }
        assert!(game.session.text().starts_with("Score: 8 "));
        if game.servings == [0, 2, 3].into() && game.cramped_meals > 0 {
            return;
        }
        game.crash(game.heading.opposite());
        game.begin_round(FAST);
    }
    panic!(
        "servings: {:?}, cramped meals: {}",
        game.servings, game.cramped_meals
    );
}

fn sandwiches_differ_from_run_to_run(executable: &Path) {
    let start = |_| Game::start(executable, FAST).sandwiches;
    let layouts: BTreeSet<_> = (0..5).map(start).collect();
    assert!(layouts.len() > 2, "{layouts:?}");
}

fn every_border_ends_the_game(executable: &Path) {
    for direction in Direction::ALL {
        let mut game = Game::start(executable, FAST);
        if direction == Down {
            game.go(Right);
        }
        while GRID.contains(game.head().neighbour(direction)) {
            game.go(direction);
        }
        game.crash(direction);
    }
}

/// The player's tour needs an even number of rows, so this is its mirror image in the diagonal.
fn tour(head: Cell) -> Direction {
    let mirrored = Grid::whole_window(GRID.height, GRID.width);
    let (x, y) = (head.y, head.x);
    match player::tour(mirrored, Cell { x, y }) {
        Up => Left,
        Left => Up,
        Down => Right,
        Right => Down,
    }
}

fn his_own_body_ends_the_game(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    game.eat();
    let middle = Cell { x: 10, y: 7 };
    while game.head() != middle {
        game.approach(&[middle]);
    }
    while !would_bite(&game.body, clockwise(game.heading)) {
        game.go(clockwise(game.heading));
    }
    game.crash(clockwise(game.heading));
}

fn turning_backward_ends_the_game(executable: &Path) {
    for steps in [&[][..], &[Left], &[Right], &[Right, Down]] {
        let mut game = Game::start(executable, FAST);
        for &direction in steps {
            game.go(direction);
        }
        game.crash(game.heading.opposite());
    }
}

fn the_head_may_follow_the_shoes(executable: &Path) {
    // Only a snake of exactly four fits the circle, and a sandwich may lie in its way.
    let mut game = (0..50)
        .map(|_| Game::start(executable, FAST))
        .find_map(|mut game| (!game.go(Right) && !game.go(Down)).then_some(game))
        .expect("a start with no sandwich in the way");
    for direction in [Left, Up, Right, Down] {
        assert_eq!(game.head().neighbour(direction), game.body[3]);
        game.go(direction);
    }
}

fn a_restart_is_a_fresh_round(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    game.eat();
    game.crash(game.heading.opposite());
    game.begin_round(USUAL);
    game.expect_step(Up);
}

fn a_late_pause_does_not_restart(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    game.session.press(&[Down.key(), "b"].concat());
    for _ in 0..40 {
        game.tick();
    }
    assert!(game.session.text().contains("Game over"));
}

fn a_full_field_plays_on(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    // He starts in a column that the tour sweeps the other way.
    game.go(Right);
    while game.body.len() < GRID.cells().count() {
        game.go(tour(game.head()));
    }
    for _ in 0..3 {
        game.go(tour(game.head()));
    }
    game.crash(game.heading.opposite());
}

fn three_keys_quit_from_every_screen(executable: &Path) {
    // The keys that lead to a screen, and the frames that it takes to get there.
    let first_screen = ("", 0);
    let playing = ("a", 2);
    let paused = ("ab", 3);
    let dissolving = ("a\x1b[B", 10);
    let game_over = ("a\x1b[B", 40);
    for (keys, frames) in [first_screen, playing, paused, dissolving, game_over] {
        for quit_key in QUIT_KEYS {
            let mut session = Session::start(executable, COLUMNS, ROWS);
            session.press(keys);
            for _ in 0..frames {
                assert!(session.step());
            }
            assert_quits(&mut session, quit_key);
        }
    }
}

fn survives_a_resize(executable: &Path) {
    let mut game = Game::start(executable, FAST);
    game.session.resize(10, 4);
    game.tick();
    game.session.resize(COLUMNS, ROWS);
    game.tick();
    game.expect_step(Up);
}
