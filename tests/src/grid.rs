//! A game's field: its cells, and where they lie on the screen.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Direction; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// What a terminal sends for this arrow key.
    pub fn key(self) -> &'static str {
        match self {
            Self::Up => "\x1b[A",
            Self::Down => "\x1b[B",
            Self::Right => "\x1b[C",
            Self::Left => "\x1b[D",
        }
    }

    pub fn opposite(self) -> Direction {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A place in the field, counted from 0 at the top left. It may lie outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub fn neighbour(self, direction: Direction) -> Cell {
        let Cell { x, y } = self;
        match direction {
            Direction::Up => Cell { x, y: y - 1 },
            Direction::Down => Cell { x, y: y + 1 },
            Direction::Left => Cell { x: x - 1, y },
            Direction::Right => Cell { x: x + 1, y },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// In cells, walls left out.
    pub width: u16,
    pub height: u16,
    /// The screen column and row of the top left cell, counted from 0.
    pub left: u16,
    pub top: u16,
    pub columns_per_cell: u16,
}

impl Grid {
    /// A field that fills the window, one column to a cell.
    pub fn whole_window(width: u16, height: u16) -> Grid {
        Grid {
            width,
            height,
            left: 0,
            top: 0,
            columns_per_cell: 1,
        }
    }

    pub fn contains(self, cell: Cell) -> bool {
        (0..self.width.into()).contains(&cell.x) && (0..self.height.into()).contains(&cell.y)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height.into())
            .flat_map(move |y| (0..self.width.into()).map(move |x| Cell { x, y }))
    }

    /// The first screen column of a cell, for its colours.
    pub fn look(self, screen: &vt100::Screen, cell: Cell) -> &vt100::Cell {
        self.column_of(screen, cell, 0)
    }

    /// The characters in all of a cell's columns, with a space for each blank.
    pub fn text(self, screen: &vt100::Screen, cell: Cell) -> String {
        (0..self.columns_per_cell)
            .map(|offset| self.column_of(screen, cell, offset))
            .filter(|column| !column.is_wide_continuation())
            .map(|column| {
                if column.has_contents() {
                    column.contents()
                } else {
                    " "
                }
            })
            .collect()
    }

    /// The cells whose first column passes a test, in reading order.
    pub fn find(self, screen: &vt100::Screen, test: impl Fn(&vt100::Cell) -> bool) -> Vec<Cell> {
        self.cells()
            .filter(|&cell| test(self.look(screen, cell)))
            .collect()
    }

    fn column_of(self, screen: &vt100::Screen, cell: Cell, offset: u16) -> &vt100::Cell {
        let row = i32::from(self.top) + cell.y;
        let column = i32::from(self.left + offset) + cell.x * i32::from(self.columns_per_cell);
        screen
            .cell(row as u16, column as u16)
            .unwrap_or_else(|| panic!("{cell:?} is off the screen"))
    }
}
