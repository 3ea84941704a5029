//! A running game of elvis, with every step checked against a model.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use end_to_end::grid::{Cell, Direction, Grid};
use end_to_end::player;
use end_to_end::session::Session;
use vt100::Color;

pub const COLUMNS: u16 = 44;
pub const ROWS: u16 = 18;
pub const GRID: Grid = Grid {
    width: 20,
    height: 15,
    left: 2,
    top: 2,
    columns_per_cell: 2,
};

/// The key that chooses a speed, and the time of a step.
pub type Speed = (&'static str, Duration);
pub const FAST: Speed = ("a", Duration::from_millis(250));
pub const USUAL: Speed = ("b", Duration::from_millis(500));
pub const SPEED_OFFER: &str = "a: faster  b: usual speed";

/// A background colour and the characters on it.
type Look = (Color, &'static str);
const FLOOR: Look = (Color::Idx(54), "  ");
const BORDER: Look = (Color::Idx(3), "  ");
const SANDWICH: Look = (Color::Idx(214), "==");
const PINK_BODY: Look = (Color::Idx(212), "▞▞");
const BLUE_SHOES: Look = (Color::Idx(33), "db");
const BLACK: Color = Color::Idx(0);

fn face(direction: Direction) -> Look {
    let text = match direction {
        Direction::Up => "/\\",
        Direction::Down => "\\/",
        Direction::Left => "<:",
        Direction::Right => ":>",
    };
    (Color::Idx(15), text)
}

pub struct Game {
    pub session: Session,
    /// From head to shoes.
    pub body: Vec<Cell>,
    pub heading: Direction,
    pub sandwiches: Vec<Cell>,
    /// Each number of sandwiches that has appeared at once.
    pub servings: BTreeSet<usize>,
    /// Meals after which the cell in line with the tail was not free.
    pub cramped_meals: usize,
    /// The sum of the game's sleeps at which the next step is due.
    pub next_step: Duration,
    step: Duration,
    meals_in_all_rounds: usize,
}

impl Game {
    pub fn start(executable: &Path, speed: Speed) -> Game {
        let mut game = Game {
            session: Session::start(executable, COLUMNS, ROWS),
            body: Vec::new(),
            heading: Direction::Up,
            sandwiches: Vec::new(),
            servings: BTreeSet::new(),
            cramped_meals: 0,
            next_step: Duration::ZERO,
            step: Duration::ZERO,
            meals_in_all_rounds: 0,
        };
        game.begin_round(speed);
        game
    }

    /// Answers the offer of speeds, and checks the first frame.
    #[track_caller]
    pub fn begin_round(&mut self, (key, step): Speed) {
        self.session.press(key);
        self.tick();
        let start = [(10, 7), (10, 8), (10, 9), (9, 9)];
        self.body = start.map(|(x, y)| Cell { x, y }).to_vec();
        self.heading = Direction::Up;
        self.step = step;
        self.next_step = self.session.slept() + step;
        self.sandwiches.clear();
        self.expect_serving();
        self.check_screen("");
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn score(&self) -> usize {
        self.body.len() - 4
    }

    /// Runs to the next frame. A step takes several.
    #[track_caller]
    pub fn tick(&mut self) {
        assert!(self.session.step(), "it ended:\n{}", self.session.text());
    }

    /// Waits for the next step, and asserts that Elvis moves this way. True if he ate.
    #[track_caller]
    pub fn expect_step(&mut self, direction: Direction) -> bool {
        self.wait_for_step();
        self.heading = direction;
        self.body.insert(0, self.head().neighbour(direction));
        let footprint = self.body.pop().unwrap();
        let ate = self.sandwiches.contains(&self.head());
        if ate {
            self.sandwiches.retain(|&cell| cell != self.body[0]);
            self.meals_in_all_rounds += 1;
            self.grow(footprint);
            self.expect_serving();
        }
        self.check_screen("");
        ate
    }

    /// Presses an arrow key, and asserts that Elvis follows it. True if he ate.
    #[track_caller]
    pub fn go(&mut self, direction: Direction) -> bool {
        self.session.press(direction.key());
        self.expect_step(direction)
    }

    /// One step of the player on its way to the nearest goal. True if he ate.
    #[track_caller]
    pub fn approach(&mut self, goals: &[Cell]) -> bool {
        let (head, heading) = (self.head(), self.heading);
        self.go(player::chase(GRID, head, heading, &self.body, goals))
    }

    #[track_caller]
    pub fn eat(&mut self) {
        while !self.approach(&self.sandwiches.clone()) {}
    }

    /// Presses an arrow key, and asserts that the step is fatal: the field dissolves, bit by bit,
    /// and leaves the score and the offer of a restart.
    #[track_caller]
    pub fn crash(&mut self, direction: Direction) {
        self.session.press(direction.key());
        self.wait_for_step();
        let mut cells_left = vec![self.coloured_cells()];
        while !self.session.text().contains("Game over. Play again?") {
            assert!(cells_left.len() < 40, "it goes on: {cells_left:?}");
            self.tick();
            cells_left.push(self.coloured_cells());
        }
        assert!(cells_left.is_sorted_by(|a, b| a >= b), "{cells_left:?}");
        cells_left.dedup();
        assert!(cells_left.len() >= 8, "too sudden: {cells_left:?}");
        assert_eq!(cells_left.last(), Some(&0));
        assert_eq!(self.top_line(), format!("Score: {}", self.score()));
        assert!(self.session.text().contains(SPEED_OFFER));
    }

    /// Asserts that the screen shows the model, with this note after the score.
    #[track_caller]
    pub fn check_screen(&self, note: &str) {
        let top_line = format!("Score: {}  {note}", self.score());
        assert_eq!(self.top_line(), top_line.trim_end());
        assert_eq!(self.session.bells(), self.meals_in_all_rounds, "bells");
        let screen = self.session.screen();
        assert!(screen.hide_cursor());
        for cell in (-1..=15).flat_map(|y| (-1..=20).map(move |x| Cell { x, y })) {
            let (colour, text) = match self.body.iter().position(|&part| part == cell) {
                Some(0) => face(self.heading),
                Some(index) if index == self.body.len() - 1 => BLUE_SHOES,
                Some(_) => PINK_BODY,
                None if self.sandwiches.contains(&cell) => SANDWICH,
                None if GRID.contains(cell) => FLOOR,
                None => BORDER,
            };
            let look = GRID.look(screen, cell);
            assert_eq!(
                (look.bgcolor(), look.fgcolor(), &*GRID.text(screen, cell)),
                (colour, BLACK, text),
                "at {cell:?}, for {:?} in:\n{}",
                self.body,
                self.session.text()
            );
        }
    }

    #[track_caller]
    fn wait_for_step(&mut self) {
        while self.session.slept() < self.next_step {
            let look = GRID.look(self.session.screen(), self.head());
            assert_eq!(look.bgcolor(), face(self.heading).0, "he stepped early");
            self.tick();
        }
        assert_eq!(self.session.slept(), self.next_step);
        self.next_step += self.step;
    }

    fn is_free(&self, cell: Cell) -> bool {
        GRID.contains(cell) && !self.body.contains(&cell) && !self.sandwiches.contains(&cell)
    }

    fn grow(&mut self, footprint: Cell) {
        let [before, last] = *self.body.last_chunk().unwrap();
        let in_line = Cell {
            x: 2 * last.x - before.x,
            y: 2 * last.y - before.y,
        };
        if self.is_free(in_line) {
            self.body.push(in_line);
        } else {
            self.body.push(footprint);
            self.cramped_meals += 1;
        }
    }

    /// Asserts that the right number of sandwiches has appeared, and takes them into the model.
    #[track_caller]
    fn expect_serving(&mut self) {
        let room = GRID.cells().filter(|&cell| self.is_free(cell)).count();
        let mut served = GRID.find(self.session.screen(), |look| look.bgcolor() == SANDWICH.0);
        served.retain(|cell| !self.sandwiches.contains(cell));
        let allowed = match self.sandwiches.len() {
            ..4 => room.min(2)..=room.min(3),
            _ => 0..=0,
        };
        assert!(allowed.contains(&served.len()), "{}", self.session.text());
        self.servings.insert(served.len());
        self.sandwiches.extend(served);
    }

    fn top_line(&self) -> String {
        let line = self.session.screen().rows(0, COLUMNS).next().unwrap();
        line.trim_end().to_owned()
    }

    /// Counts the border too.
    fn coloured_cells(&self) -> usize {
        let window = Grid::whole_window(COLUMNS, ROWS);
        let is_coloured = |look: &vt100::Cell| look.bgcolor() != Color::Default;
        window.find(self.session.screen(), is_coloured).len() / 2
    }
}
