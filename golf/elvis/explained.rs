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
type Field = [Tile; CELLS];

const NOTHING: Tile = "\x1b[49m  ";
const FLOOR: Tile = "\x1b[107m  ";
const BORDER: Tile = "\x1b[45m  ";
const SANDWICH: Tile = "\x1b[43m==";
const PINK_AND_BLACK: Tile = "\x1b[48;5;212m▞▞";
const BLUE_SUEDE_SHOES: Tile = "\x1b[48;5;33mdb";
const FACING_UP: Tile = "\x1b[103m/\\";
const FACING_DOWN: Tile = "\x1b[103m\\/";
const FACING_LEFT: Tile = "\x1b[103m<:";
const FACING_RIGHT: Tile = "\x1b[103m:>";

/// 20 by 15 cells and a border all round.
const WIDTH: usize = 22;
const HEIGHT: usize = 17;
const CELLS: usize = WIDTH * HEIGHT;
/// A cell takes two columns, and the score takes a row.
const MIN_COLUMNS: u16 = 44;
const MIN_ROWS: u16 = 18;

const MIDDLE: Cell = HEIGHT / 2 * WIDTH + WIDTH / 2;
const HIPS: Cell = MIDDLE + 2 * WIDTH;
/// From head to shoes: down, then to the left.
const START: [Cell; 4] = [MIDDLE, MIDDLE + WIDTH, HIPS, HIPS - 1];

/// The screen and the keys are served every tick, and a step takes several.
const TICK: Duration = Duration::from_millis(50);
const FAST_STEP_TICKS: u32 = 5;
const USUAL_STEP_TICKS: u32 = 10;
const ENOUGH_SANDWICHES: usize = 4;

/// Switches to the alternate screen and hides the cursor.
const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN: &str = "\x1b[?1049l\x1b[?25h";
const CLEAR_SCREEN: &str = "\x1b[2J";
const DEFAULT_COLOURS: &str = "\x1b[m";
const BLACK_INK: &str = "\x1b[30m";
const TOP_LEFT: &str = "\x1b[H";
const ERASE_REST_OF_ROW: &str = "\x1b[K";
const HEADLINE: &str = "\x1b[7;8H";
const SUBLINE: &str = "\x1b[9;8H";
const BELL: &str = "\x07";

fn main() {
    if let Ok((MIN_COLUMNS.., MIN_ROWS..)) = size()
        && io::stdout().is_terminal()
        && enable_raw_mode().is_ok()
    {
        print!("{ENTER_SCREEN}{HEADLINE}ELVIS");
        loop {
            let step_ticks: u32 = choose_speed();
            print!("{CLEAR_SCREEN}");
            let score: usize = play_round(step_ticks);
            print!("{CLEAR_SCREEN}{HEADLINE}Game over. Score: {score}. Again?");
        }
    }
    eprintln!("Needs a {MIN_COLUMNS}x{MIN_ROWS} terminal");
    exit(1)
}

/// Offers both speeds, and returns the ticks that a step takes at the chosen one.
fn choose_speed() -> u32 {
    loop {
        println!("{SUBLINE}a: faster  b: usual  q: quit");
        thread::sleep(TICK);
        match next_key() {
            Some(Char('a')) => break FAST_STEP_TICKS,
            Some(Char('b')) => break USUAL_STEP_TICKS,
            _ => {}
        }
    }
}

/// Plays until Elvis crashes, and returns the score.
fn play_round(step_ticks: u32) -> usize {
    let mut field: Field = starting_field();
    let mut elvis: Vec<Cell> = START.to_vec();
    let mut score: usize = 0;
    serve_sandwiches(&mut field);
    loop {
        let head: Cell = elvis[0];
        let last: usize = elvis.len() - 1;
        field[elvis[last]] = BLUE_SUEDE_SHOES;
        let target: Cell = steer(&mut field, head, elvis[1], step_ticks, score);

        // The shoes move first, so the head may follow right behind them.
        let footprint: Cell = elvis.remove(last);
        field[footprint] = FLOOR;
        let eats: bool = field[target] == SANDWICH;
        if !eats && field[target] != FLOOR {
            break;
        }
        elvis.insert(0, target);
        field[target] = field[head];
        field[head] = PINK_AND_BLACK;

        if eats {
            print!("{BELL}");
            score += 1;
            let in_line: Cell = 2 * elvis[last] - elvis[last - 1];
            let tail: Cell = if field[in_line] == FLOOR {
                in_line
            } else {
                footprint
            };
            elvis.push(tail);
            field[tail] = BLUE_SUEDE_SHOES;
            serve_sandwiches(&mut field);
        }
    }
    dissolve(&mut field, score);
    score
}

fn starting_field() -> Field {
    let mut field: Field = [BORDER; CELLS];
    for row in 1..HEIGHT - 1 {
        for column in 1..WIDTH - 1 {
            field[row * WIDTH + column] = FLOOR;
        }
    }
    for cell in START {
        field[cell] = PINK_AND_BLACK;
    }
    field[MIDDLE] = FACING_UP;
    field
}

/// Adds two or three sandwiches, as far as there is room, unless enough lie on the field.
fn serve_sandwiches(field: &mut Field) {
    if field.iter().filter(|&&tile| tile == SANDWICH).count() < ENOUGH_SANDWICHES {
        let mut wanted: u8 = fastrand::u8(2..=3);
        for cell in shuffled_cells() {
            if wanted > 0 && field[cell] == FLOOR {
                field[cell] = SANDWICH;
                wanted -= 1;
            }
        }
    }
}

fn shuffled_cells() -> Vec<Cell> {
    let mut cells: Vec<Cell> = (0..CELLS).collect();
    fastrand::shuffle(&mut cells);
    cells
}

/// Shows the field for one step, and returns the cell that the head enters next.
///
/// Keys are read only as far as the first turn, so two quick keys make two turns.
fn steer(field: &mut Field, head: Cell, neck: Cell, step_ticks: u32, score: usize) -> Cell {
    let ahead: Cell = 2 * head - neck;
    let mut target: Cell = ahead;
    let mut paused: bool = false;
    let mut ticks: u32 = 0;
    while ticks < step_ticks {
        show_for_a_tick(field, score, if paused { "Paused" } else { "" });
        while target == ahead
            && let Some(key) = next_key()
        {
            paused ^= key == Char('b');
            (target, field[head]) = match key {
                _ if paused => continue,
                Up => (head - WIDTH, FACING_UP),
                Down => (head + WIDTH, FACING_DOWN),
                Left => (head - 1, FACING_LEFT),
                Right => (head + 1, FACING_RIGHT),
                _ => continue,
            };
        }
        if !paused {
            ticks += 1;
        }
    }
    target
}

/// Takes the field away, a random handful of cells at a time.
fn dissolve(field: &mut Field, score: usize) {
    for handful in shuffled_cells().chunks(WIDTH) {
        for &cell in handful {
            field[cell] = NOTHING;
        }
        show_for_a_tick(field, score, "");
        // A late `b`, meant as a pause, must not answer the next screen.
        while next_key().is_some() {}
    }
}

/// Paints over the last frame. Nothing is cleared, so nothing flickers.
fn show_for_a_tick(field: &Field, score: usize, note: &str) {
    // The terminal counts rows from 1, and the first holds the score.
    for (tiles, row) in field.chunks(WIDTH).zip(2..) {
        print!("\x1b[{row}H{BLACK_INK}{}", tiles.concat());
    }
    // The top line comes last, because its line end flushes the frame and cannot scroll.
    println!("{DEFAULT_COLOURS}{TOP_LEFT}Score: {score}  {note}{ERASE_REST_OF_ROW}");
    thread::sleep(TICK);
}

/// The next key that is waiting. The keys that quit do so here.
fn next_key() -> Option<KeyCode> {
    if let Ok(true) = poll(Duration::ZERO)
        && let Ok(Event::Key(key)) = read()
        && key.is_press()
    {
        let ctrl_c: bool = key.code == Char('c') && key.modifiers == KeyModifiers::CONTROL;
        if ctrl_c || key.code == Char('q') || key.code == Esc {
            quit();
        }
        Some(key.code)
    } else {
        None
    }
}

fn quit() {
    print!("{LEAVE_SCREEN}");
    _ = disable_raw_mode();
    exit(0)
}
