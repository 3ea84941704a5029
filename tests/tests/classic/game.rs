//! A running game of classic, with every frame checked against a model.

use std::path::Path;
use std::process::Command;

use end_to_end::grid::{Cell, Direction, Grid};
use end_to_end::player;
use end_to_end::session::Session;
use tempfile::{TempDir, tempdir};
use vt100::Color;

const BLACK: Color = Color::Idx(0);
const GREY: Color = Color::Idx(244);
const BLUE: Color = Color::Idx(33);
const LIGHT_GREEN: Color = Color::Idx(120);
const DARK_GREEN: Color = Color::Idx(28);

/// A terminal's size, and the field that must appear in it. All are columns, then rows.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: (u16, u16),
    pub field: (u16, u16),
}

/// Most tests play here, where frames are quick.
pub const SMALL: Window = Window {
    size: (40, 14),
    field: (18, 11),
};

pub struct Game {
    pub session: Session,
    pub grid: Grid,
    /// Head first.
    pub body: Vec<Cell>,
    pub heading: Direction,
    pub food: Cell,
    pub high_score: usize,
    /// What must follow the scores on the top line.
    pub warning: &'static str,
    _own_folder: Option<TempDir>,
}

impl Game {
    /// Runs to the first frame, in an empty folder.
    pub fn start(executable: &Path, window: Window) -> Game {
        let folder = tempdir().unwrap();
        let mut game = Game::prepare(executable, window, folder.path());
        game._own_folder = Some(folder);
        game.expect_new_snake();
        game
    }

    /// Runs to the first frame, which must show this high score.
    #[track_caller]
    pub fn start_in(executable: &Path, folder: &Path, high_score: usize) -> Game {
        let mut game = Game::prepare(executable, SMALL, folder);
        game.high_score = high_score;
        game.expect_new_snake();
        game
    }

    /// A game that has not run yet.
    pub fn prepare(executable: &Path, window: Window, folder: &Path) -> Game {
        let mut command = Command::new(executable);
        command.current_dir(folder);
        Game {
            session: Session::prepare(command, window.size.0, window.size.1),
            grid: Grid {
                width: window.field.0,
                height: window.field.1,
                left: 2,
                top: 2,
                columns_per_cell: 2,
            },
            body: Vec::new(),
            heading: Direction::Right,
            food: Cell { x: 0, y: 0 },
            high_score: 0,
            warning: "",
            _own_folder: None,
        }
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn score(&self) -> usize {
        self.body.len() - 3
    }

    /// Steps, and asserts that a snake of three lies in the middle.
    #[track_caller]
    pub fn expect_new_snake(&mut self) {
        assert!(self.session.step(), "it ended:\n{}", self.session.text());
        let (x, y) = (self.grid.width as i32 / 2, self.grid.height as i32 / 2);
        self.body = (0..3).map(|back| Cell { x: x - back, y }).collect();
        self.heading = Direction::Right;
        self.find_food();
        self.check_screen();
    }

    /// Steps with no key, and asserts that the snake moves this way. True if it ate.
    #[track_caller]
    pub fn expect_step(&mut self, direction: Direction) -> bool {
        assert!(self.session.step(), "it ended:\n{}", self.session.text());
        self.heading = direction;
        self.body.insert(0, self.head().neighbour(direction));
        let ate = self.head() == self.food;
        if ate {
            self.high_score = self.high_score.max(self.score());
            self.find_food();
        } else {
            self.body.pop();
        }
        self.check_screen();
        ate
    }

    /// Presses an arrow key, and asserts that the snake follows it. True if it ate.
    #[track_caller]
    pub fn go(&mut self, direction: Direction) -> bool {
        self.session.press(direction.key());
        self.expect_step(direction)
    }

    /// Presses an arrow key, and asserts that the step is fatal.
    #[track_caller]
    pub fn crash(&mut self, direction: Direction) {
        self.session.press(direction.key());
        self.expect_new_snake();
    }

    /// The player's next step on its way to a cell.
    pub fn toward(&self, goal: Cell) -> Direction {
        player::chase(self.grid, self.head(), self.heading, &self.body, &[goal])
    }

    #[track_caller]
    pub fn eat(&mut self) {
        while !self.go(self.toward(self.food)) {}
    }

    /// Goes straight on, and asserts that the last cell is playable and the wall is not.
    #[track_caller]
    pub fn run_into_wall(&mut self, direction: Direction) {
        while self.grid.contains(self.head().neighbour(direction)) {
            self.go(direction);
        }
        self.crash(direction);
    }

    #[track_caller]
    fn find_food(&mut self) {
        let screen = self.session.screen();
        let blue = self.grid.find(screen, |look| look.bgcolor() == BLUE);
        assert_eq!(blue.len(), 1, "food in:\n{}", self.session.text());
        self.food = blue[0];
    }

    #[track_caller]
    fn check_screen(&self) {
        let screen = self.session.screen();
        let (score, high_score) = (self.score(), self.high_score);
        assert_eq!(
            screen.rows(0, u16::MAX).next().unwrap(),
            format!("Score: {score} High Score: {high_score}{}", self.warning)
        );
        let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
        for (row, column) in (1..rows).flat_map(|row| (0..columns).map(move |x| (row, x))) {
            let cell = Cell {
                x: column as i32 / 2 - 1,
                y: row as i32 - 2,
            };
            let expected = match cell {
                _ if cell == self.head() => DARK_GREEN,
                _ if self.body.contains(&cell) => LIGHT_GREEN,
                _ if cell == self.food => BLUE,
                _ if self.grid.contains(cell) => BLACK,
                Cell { x, y } if x <= self.grid.width.into() && y <= self.grid.height.into() => {
                    GREY
                }
                _ => Color::Default,
            };
            let found = screen.cell(row, column).unwrap().bgcolor();
            assert_eq!(found, expected, "at {cell:?}, for {:?}", self.body);
        }
        assert_eq!(self.grid.text(screen, self.head()), ":D");
        assert!(screen.hide_cursor());
    }
}
