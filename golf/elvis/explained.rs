//! Elvis, a snake after the MakeCode Arcade game of that name: he eats sandwiches, and ends in
//! blue suede shoes.
//!
//! The arrow keys turn his head and `b` pauses; `q`, Esc and Ctrl-C quit.

use crossterm::event::{KeyCode::*, *};
use crossterm::terminal::*;
use std::io::{self, IsTerminal};
use std::process::exit;
use std::thread;
use std::time::Duration;

/// Cells are numbered row by row, border included, so the cell below is one `WIDTH` further on.
type Cell = usize;
/// What a cell holds, as the terminal shows it: a background colour and a square of two columns.
type Tile = &'static str;
type Field = Vec<Tile>;

const NOTHING: Tile = "\x1b[49m  ";
const FLOOR: Tile = "\x1b[48;5;54m  ";
const BORDER: Tile = "\x1b[43m  ";
const SANDWICH: Tile = "\x1b[48;5;214m==";
const PINK_AND_BLACK: Tile = "\x1b[48;5;212m▞▞";
const BLUE_SUEDE_SHOES: Tile = "\x1b[48;5;33mdb";
const FACING_UP: Tile = "\x1b[107m/\\";
const FACING_DOWN: Tile = "\x1b[107m\\/";
const FACING_LEFT: Tile = "\x1b[107m<:";
const FACING_RIGHT: Tile = "\x1b[107m:>";

/// 20 by 15 cells and a border all round.
const WIDTH: usize = 22;
const HEIGHT: usize = 17;
/// A cell takes two columns, and the score takes a row.
const MIN_COLUMNS: u16 = 44;
const MIN_ROWS: u16 = 18;

const MIDDLE: Cell = HEIGHT / 2 * WIDTH + WIDTH / 2;
const HIPS: Cell = MIDDLE + 2 * WIDTH;

/// The screen and the keys are served every tick, and a step takes several.
const TICK: Duration = Duration::from_millis(50);
const FAST_STEP_TICKS: i32 = 5;
const USUAL_STEP_TICKS: i32 = 10;
const DISSOLVE_TICKS: u8 = 16;
const ENOUGH_SANDWICHES: usize = 4;

/// Switches to the alternate screen and hides the cursor.
const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN: &str = "\x1b[?1049l\x1b[?25h";
const DEFAULT_COLOURS: &str = "\x1b[m";
const BLACK_INK: &str = "\x1b[30m";
const TOP_LEFT: &str = "\x1b[H";
const ERASE_REST_OF_ROW: &str = "\x1b[K";
/// Three lines in the middle of the field, the first in bold pink.
const HEADLINE: &str = "\x1b[7;8H\x1b[1;95m";
const OFFER_LINE: &str = "\x1b[9;8H\x1b[m";
const HELP_LINE: &str = "\x1b[11;8H";
const BELL: &str = "\x07";

fn main() {
    if let Ok((MIN_COLUMNS.., MIN_ROWS..)) = size()
        && io::stdout().is_terminal()
        && enable_raw_mode().is_ok()
    {
        print!("{ENTER_SCREEN}{HEADLINE}ELVIS");
        let mut score: usize = 0;
        loop {
            let step_ticks: i32 = choose_speed(score);
            score = play_round(step_ticks);
            print!("{HEADLINE}Game over. Play again?");
        }
    }
    eprintln!("Needs a {MIN_COLUMNS}x{MIN_ROWS} terminal");
    exit(1)
}

/// Offers both speeds, and returns the ticks that a step takes at the chosen one.
fn choose_speed(last_score: usize) -> i32 {
    loop {
        print!("{OFFER_LINE}a: faster  b: usual speed{HELP_LINE}Arrows steer, b pauses, q quits");
        show_for_a_tick(&[], last_score, "");
        match next_key() {
            Char('a') => break FAST_STEP_TICKS,
            Char('b') => break USUAL_STEP_TICKS,
            _ => {}
        }
    }
}

/// Plays until Elvis crashes, and returns the score.
fn play_round(step_ticks: i32) -> usize {
    // From head to shoes: down, then to the left.
    let mut elvis: Vec<Cell> = vec![MIDDLE, MIDDLE + WIDTH, HIPS, HIPS - 1];
    let mut score: usize = 0;
    // The round starts as after a meal, so that sandwiches are served.
    let mut ate: bool = true;
    let mut field: Field = empty_field();
    loop {
        let last: usize = elvis.len() - 1;
        for &cell in &elvis {
            field[cell] = PINK_AND_BLACK;
        }
        field[elvis[last]] = BLUE_SUEDE_SHOES;
        if ate {
            serve_sandwiches(&mut field);
        }
        let head: Cell = elvis[0];
        let ahead: Cell = 2 * head - elvis[1];
        let target: Cell = steer(&mut field, head, ahead, step_ticks, score);

        // The shoes move first, so the head may follow right behind them.
        let footprint: Cell = elvis.remove(last);
        field[footprint] = FLOOR;
        elvis.insert(0, target);
        ate = field[target] == SANDWICH;
        if ate {
            print!("{BELL}");
            score += 1;
            let in_line: Cell = 2 * elvis[last] - elvis[last - 1];
            elvis.push(if field[in_line] == FLOOR {
                in_line
            } else {
                footprint
            });
        } else if field[target] != FLOOR {
            break;
        }
    }
    dissolve(&mut field, score);
    score
}

fn empty_field() -> Field {
    let mut field: Field = vec![BORDER; WIDTH * HEIGHT];
    for row in 1..HEIGHT - 1 {
        for column in 1..WIDTH - 1 {
            field[row * WIDTH + column] = FLOOR;
        }
    }
    field
}

/// Adds two or three sandwiches, as far as there is room, unless enough lie on the field.
fn serve_sandwiches(field: &mut Field) {
    if field.iter().filter(|tile| **tile == SANDWICH).count() < ENOUGH_SANDWICHES {
        let free_tiles = field.iter_mut().filter(|tile| **tile == FLOOR);
        for tile in fastrand::choose_multiple(free_tiles, fastrand::usize(2..=3)) {
            *tile = SANDWICH;
        }
    }
}

/// Shows the field for one step, and returns the cell that the head enters next.
///
/// Keys are read only as far as the first turn, so two quick keys make two turns.
fn steer(field: &mut Field, head: Cell, ahead: Cell, step_ticks: i32, score: usize) -> Cell {
    let mut target: Cell = ahead;
    for _ in 0..step_ticks {
        field[head] = face(head, target);
        show_for_a_tick(field, score, "");
        while target == ahead {
            match next_key() {
                Up => target = head - WIDTH,
                Down => target = head + WIDTH,
                Left => target = head - 1,
                Right => target = head + 1,
                Char('b') => pause(score),
                Null => break,
                _ => {}
            }
        }
    }
    target
}

/// The head, as it looks at a neighbouring cell.
fn face(head: Cell, target: Cell) -> Tile {
    if target == head - 1 {
        FACING_LEFT
    } else if target == head + 1 {
        FACING_RIGHT
    } else if target < head {
        FACING_UP
    } else {
        FACING_DOWN
    }
}

fn pause(score: usize) {
    while next_key() != Char('b') {
        show_for_a_tick(&[], score, "Paused");
    }
}

/// Takes the field away, a few random cells at a time. The last tick takes all that are left.
fn dissolve(field: &mut Field, score: usize) {
    for tick in 0..DISSOLVE_TICKS {
        for tile in field.iter_mut() {
            // Of the ticks that are left, pick one for this tile to go in.
            if fastrand::u8(tick..DISSOLVE_TICKS) == tick {
                *tile = NOTHING;
            }
        }
        show_for_a_tick(field, score, "");
        // A late `b`, meant as a pause, must not answer the next screen.
        next_key();
    }
}

/// Paints over the last frame. Nothing is cleared, so nothing flickers, and with no tiles only the
/// top line changes.
fn show_for_a_tick(field: &[&str], score: usize, note: &str) {
    // The terminal counts rows from 1, and the first holds the score.
    for (tiles, row) in field.chunks(WIDTH).zip(2..) {
        print!("\x1b[{row}H{BLACK_INK}{}", tiles.concat());
    }
    // The top line comes last, because its line end flushes the frame and cannot scroll.
    println!("{DEFAULT_COLOURS}{TOP_LEFT}Score: {score}  {note}{ERASE_REST_OF_ROW}");
    thread::sleep(TICK);
}

/// The next key that is waiting, or else `Null`. The keys that quit do so here.
fn next_key() -> KeyCode {
    if let Ok(true) = poll(Duration::ZERO)
        && let Ok(Event::Key(key)) = read()
        && key.is_press()
    {
        match (key.code, key.modifiers) {
            (Char('q') | Esc, _) | (Char('c'), KeyModifiers::CONTROL) => quit(),
            _ => key.code,
        }
    } else {
        Null
    }
}

fn quit() -> ! {
    print!("{LEAVE_SCREEN}");
    _ = disable_raw_mode();
    exit(0)
}
