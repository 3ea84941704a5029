//! Classic snake, after the turtle snake of "100 Days of Code", day 24.
//!
//! The arrow keys steer; `q`, Esc and Ctrl-C quit. A crash only starts a new snake, and the best
//! score is kept in `data.txt`.

use crossterm::event::{KeyCode::*, *};
use crossterm::terminal::*;
use std::io::{self, IsTerminal};
use std::process::exit;
use std::time::Duration;
use std::{fs, thread};

/// Cells are numbered row by row, walls included, so the cell below is one `width` further on.
type Cell = usize;
/// What a cell holds, as one of the terminal's 256 colours.
type Tile = u8;
type Field = Vec<Tile>;
/// The head comes first.
type Snake = Vec<Cell>;

const FLOOR: Tile = 0;
const GREY_WALL: Tile = 244;
const BLUE_FOOD: Tile = 33;
const LIGHT_GREEN_BODY: Tile = 120;
const DARK_GREEN_HEAD: Tile = 28;

/// A cell is two columns wide, which makes it square.
const BLANK: &str = "  ";
const EYES_AND_MOUTH: &str = ":D";

/// 29 cells and a wall on either side.
const FULL_SIDE: u16 = 31;
/// Room for the top line with its warning.
const MIN_COLUMNS: u16 = 38;
const MIN_ROWS: u16 = 8;

const START_LENGTH: usize = 3;
const STEP: Duration = Duration::from_millis(100);

const DATA_FILE: &str = "data.txt";
const DRAFT_FILE: &str = "data.tmp";
/// Stands for a file that cannot be read as text: not a number, and not empty either.
const UNREADABLE: &str = "?";
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Switches to the alternate screen and hides the cursor.
const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN: &str = "\x1b[?1049l\x1b[?25h";
const DEFAULT_COLOURS: &str = "\x1b[m";
const TOP_LEFT: &str = "\x1b[H";
const ERASE_REST_OF_ROW: &str = "\x1b[K";

fn main() {
    if let Ok((columns @ MIN_COLUMNS.., rows @ MIN_ROWS..)) = size()
        && io::stdout().is_terminal()
        && enable_raw_mode().is_ok()
    {
        print!("{ENTER_SCREEN}");
        // The scores take a row.
        let width: usize = FULL_SIDE.min(columns / 2) as usize;
        let height: usize = FULL_SIDE.min(rows - 1) as usize;
        let mut high_score: usize = 0;
        loop {
            play_round(width, height, &mut high_score);
        }
    }
    eprintln!("Needs a {MIN_COLUMNS}x{MIN_ROWS} terminal");
    exit(1)
}

fn quit() -> ! {
    print!("{LEAVE_SCREEN}");
    _ = disable_raw_mode();
    exit(0)
}

/// Plays one snake, until it crashes or fills the field.
fn play_round(width: usize, height: usize, high_score: &mut usize) {
    let middle: Cell = height / 2 * width + width / 2;
    let mut snake: Snake = vec![middle, middle - 1, middle - 2];
    let mut food: Cell = 0;
    loop {
        let score: usize = snake.len() - START_LENGTH;
        // Looking at the file on every step lets two games share it.
        let saved: Option<usize> = load_high_score();
        *high_score = score.max(*high_score).max(saved.unwrap_or(0));
        let is_saved: bool = saved == Some(*high_score) || save_high_score(*high_score).is_ok();

        let mut field: Field = lay_out(width, height, &snake);
        if !field.contains(&FLOOR) {
            break;
        }
        // Food that is eaten, or not yet placed, moves until it finds a free cell.
        while field[food] != FLOOR {
            food = fastrand::usize(..width * height);
        }
        field[food] = BLUE_FOOD;

        draw(&field, width);
        draw_top_line(score, *high_score, is_saved);
        thread::sleep(STEP);

        let target: Cell = steer(snake[0], snake[1], width);
        if target != food {
            // The tail moves first, so the head may follow right behind it.
            field[snake.pop().unwrap()] = FLOOR;
            if field[target] != FLOOR {
                break;
            }
        }
        snake.insert(0, target);
    }
}

/// A walled field with the snake on it.
fn lay_out(width: usize, height: usize, snake: &Snake) -> Field {
    let mut field: Field = vec![GREY_WALL; width * height];
    for row in 1..height - 1 {
        for column in 1..width - 1 {
            field[row * width + column] = FLOOR;
        }
    }
    for &cell in snake {
        field[cell] = LIGHT_GREEN_BODY;
    }
    field[snake[0]] = DARK_GREEN_HEAD;
    field
}

/// Paints over the last frame. Nothing is cleared, so nothing flickers.
fn draw(field: &Field, width: usize) {
    for (cell, &tile) in field.iter().enumerate() {
        // The terminal counts from 1, and its first row holds the scores.
        let row: usize = cell / width + 2;
        let column: usize = cell % width * 2 + 1;
        let text: &str = if tile == DARK_GREEN_HEAD {
            EYES_AND_MOUTH
        } else {
            BLANK
        };
        print!("\x1b[{row};{column}H\x1b[48;5;{tile}m{text}");
    }
}

/// This line is drawn last, because its line end flushes the frame and cannot scroll.
fn draw_top_line(score: usize, high_score: usize, is_saved: bool) {
    let warning: &str = if is_saved { "" } else { " (not saved)" };
    println!(
        "{DEFAULT_COLOURS}{TOP_LEFT}Score: {score} High Score: {high_score}{warning}{ERASE_REST_OF_ROW}"
    );
}

/// The cell that the head enters next.
///
/// Keys are read only as far as the first turn, so two quick keys make two turns.
fn steer(head: Cell, neck: Cell, width: usize) -> Cell {
    let ahead: Cell = 2 * head - neck;
    let mut target: Cell = ahead;
    while target == ahead
        && let Ok(true) = poll(Duration::ZERO)
        && let Ok(Event::Key(key)) = read()
    {
        // Windows also reports the release of a key.
        if key.is_press() {
            target = match key.code {
                Up => head - width,
                Down => head + width,
                Left => head - 1,
                Right => head + 1,
                Char('c') if key.modifiers != KeyModifiers::CONTROL => ahead,
                Char('c' | 'q') | Esc => quit(),
                _ => ahead,
            };
        }
        if target == neck {
            target = ahead;
        }
    }
    target
}

/// The number in the data file. Other content may matter to someone, so it is set aside.
fn load_high_score() -> Option<usize> {
    let text: String = fs::read_to_string(DATA_FILE).unwrap_or(UNREADABLE.into());
    let saved: Option<usize> = text.replace(BYTE_ORDER_MARK, "").trim().parse().ok();
    if saved.is_none() && !text.is_empty() {
        // A failure loses nothing: a file that cannot be moved cannot be replaced either.
        _ = fs::rename(DATA_FILE, format!("{DATA_FILE}.{}", fastrand::u32(..)));
    }
    saved
}

/// A rename is atomic, so the data file never holds half a number.
fn save_high_score(high_score: usize) -> io::Result<()> {
    fs::write(DRAFT_FILE, high_score.to_string()).and_then(|_| fs::rename(DRAFT_FILE, DATA_FILE))
}
